package io.fabtest.diagnosis.evidence;

/**
 * How far a worker had come.
 *
 * @param awaiting what it was waiting for, such as "a receive completion"
 * @param size the size of the transfers under way, in bytes
 */
public record Activity(
    String awaiting,
    long size,
    long sendsPosted,
    long sendsCompleted,
    long receivesPosted,
    long receivesCompleted) {}

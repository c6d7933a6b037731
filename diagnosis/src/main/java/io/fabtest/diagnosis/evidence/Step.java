package io.fabtest.diagnosis.evidence;

/** A stage that a worker began, such as "connect" or "4k x 1000", and when, from its start. */
public record Step(String name, long atMillis) {}

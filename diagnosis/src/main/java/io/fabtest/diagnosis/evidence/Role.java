package io.fabtest.diagnosis.evidence;

/** Which end of a test a worker plays. A one-process test has only a server. */
public enum Role {
  SERVER,
  CLIENT
}

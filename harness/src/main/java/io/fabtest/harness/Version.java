package io.fabtest.harness;

import java.util.Objects;

/** This release of fabtest. */
public final class Version {
  public static final String CURRENT =
      Objects.requireNonNullElse(
          Version.class.getPackage().getImplementationVersion(), "development");

  private Version() {}
}

package io.fabtest.cli;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Assumptions;

/** Skips a test that this machine cannot run, loudly: {@code ./check} ends with the reasons. */
final class Skip {
  /** The exit code with which a script says that it cannot work here. */
  static final int EXIT_CODE = 77;

  static void unless(boolean possible, String reason) {
    if (possible) {
      return;
    }
    String line = reason.strip() + "\n";
    System.err.print("SKIPPED: " + line);
    try {
      Files.writeString(Fabtest.CHECKOUT.resolve("cli/target/skipped.txt"), line, CREATE, APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Assumptions.abort(reason);
  }

  private Skip() {}
}

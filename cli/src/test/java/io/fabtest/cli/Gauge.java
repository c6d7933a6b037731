package io.fabtest.cli;

import io.fabtest.diagnosis.evidence.Side;
import io.fabtest.diagnosis.evidence.Step;
import io.fabtest.harness.option.Options;
import io.fabtest.harness.worker.FabricTest;
import io.fabtest.harness.worker.Session;
import io.fabtest.harness.worker.TestSource;
import io.fabtest.harness.worker.TestSpec;
import io.fabtest.ofi.EndpointType;
import io.fabtest.ofi.Fi;
import io.fabtest.ofi.Hints;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A test for {@code --tests-jar} that reports what its worker holds between cases, as steps. */
public final class Gauge implements TestSource, FabricTest {

  enum Reading {
    PID,
    DESCRIPTORS,
    THREADS,
    RESIDENT_KIB;

    long of(Side side) {
      return side.steps().stream()
          .map(Step::name)
          .filter(step -> step.startsWith(name()))
          .mapToLong(step -> Long.parseLong(step.replaceAll("\\D", "")))
          .findFirst()
          .orElseThrow();
    }
  }

  @Override
  public List<FabricTest> tests() {
    return List.of(this);
  }

  @Override
  public TestSpec spec() {
    return TestSpec.of("gauge", TestSpec.Group.FUNCTIONAL, "Reports what a worker holds.")
        .endpoints(EndpointType.RDM);
  }

  @Override
  public Hints needs(Hints hints, Options options) {
    return hints.caps(Fi.MSG);
  }

  @Override
  public void run(Session session) {
    try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
      session.step(Reading.PID + " " + ProcessHandle.current().pid());
      session.step(Reading.DESCRIPTORS + " " + descriptors.count());
      for (String line : Files.readAllLines(Path.of("/proc/self/status"))) {
        if (line.startsWith("VmRSS:")) {
          session.step(Reading.RESIDENT_KIB + " " + line);
        } else if (line.startsWith("Threads:")) {
          session.step(Reading.THREADS + " " + line);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

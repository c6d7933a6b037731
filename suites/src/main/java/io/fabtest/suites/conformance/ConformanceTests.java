package io.fabtest.suites.conformance;

import io.fabtest.harness.worker.FabricTest;
import io.fabtest.harness.worker.TestSource;
import java.util.List;

/** The tests of the catalog that fabtests does not have. */
public final class ConformanceTests implements TestSource {

  @Override
  public List<FabricTest> tests() {
    return List.of(new ApiMatrix(), new ErrorPaths(), new ConnectStorm());
  }
}

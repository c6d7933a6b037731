package io.fabtest.suites.functional;

import io.fabtest.harness.worker.FabricTest;
import io.fabtest.harness.worker.TestSource;
import io.fabtest.harness.worker.TestSpec;
import java.util.List;

/** The functional tests of the catalog. */
public final class FunctionalTests implements TestSource {

  @Override
  public List<FabricTest> tests() {
    return List.of(new CmData(), new CqData());
  }

  static TestSpec spec(String name, String summary) {
    return TestSpec.of(name, TestSpec.Group.FUNCTIONAL, summary);
  }
}

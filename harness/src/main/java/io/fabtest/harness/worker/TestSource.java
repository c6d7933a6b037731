package io.fabtest.harness.worker;

import java.util.List;

/** Adds tests to the catalog. Name the class in {@code META-INF/services}. */
public interface TestSource {

  List<FabricTest> tests();
}

package com.example;

import io.fabtest.suites.junit.FabricSuite;

/** Runs the cases that the -Dfabtest.* properties choose. */
class FabricSuiteTest extends FabricSuite {}

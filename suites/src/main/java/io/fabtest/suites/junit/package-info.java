/** The catalog as JUnit 5 tests. JUnit itself comes from the project that runs them. */
@NullMarked
package io.fabtest.suites.junit;

import org.jspecify.annotations.NullMarked;

/**
 * One side of a test: the process that loads libfabric, and the context that tests are written
 * against.
 */
@NullMarked
package io.fabtest.harness.worker;

import org.jspecify.annotations.NullMarked;

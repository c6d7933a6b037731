/** Tests that run in one process, with no peer. */
@NullMarked
package io.fabtest.suites.unit;

import org.jspecify.annotations.NullMarked;

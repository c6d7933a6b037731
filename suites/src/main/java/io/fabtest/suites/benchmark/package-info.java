/** Tests that measure. Sizes, counts and units are fabtests'. */
@NullMarked
package io.fabtest.suites.benchmark;

import org.jspecify.annotations.NullMarked;

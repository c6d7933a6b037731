/** Tests of one feature between two sides. */
@NullMarked
package io.fabtest.suites.functional;

import org.jspecify.annotations.NullMarked;

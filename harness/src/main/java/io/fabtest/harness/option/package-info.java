/** The options of a test, under fabtests' flags. */
@NullMarked
package io.fabtest.harness.option;

import org.jspecify.annotations.NullMarked;

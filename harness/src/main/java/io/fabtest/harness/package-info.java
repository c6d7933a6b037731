/** Plans cases, starts and watches workers, and records results. */
@NullMarked
package io.fabtest.harness;

import org.jspecify.annotations.NullMarked;

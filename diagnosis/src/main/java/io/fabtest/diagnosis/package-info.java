/** Turns evidence about a failure into findings. */
@NullMarked
package io.fabtest.diagnosis;

import org.jspecify.annotations.NullMarked;

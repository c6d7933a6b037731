/** Turns flags and providers.yaml into a list of cases. */
@NullMarked
package io.fabtest.harness.plan;

import org.jspecify.annotations.NullMarked;

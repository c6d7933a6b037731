/** What a run found, as results.json stores it. */
@NullMarked
package io.fabtest.harness.result;

import org.jspecify.annotations.NullMarked;

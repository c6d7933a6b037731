/**
 * The supervisor: starts workers, watches them, and judges what they report. It never loads
 * libfabric.
 */
@NullMarked
package io.fabtest.harness.run;

import org.jspecify.annotations.NullMarked;

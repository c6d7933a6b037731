/**
 * What the supervisor and its workers say to each other. Internal: it changes with every release.
 */
@NullMarked
package io.fabtest.harness.wire;

import org.jspecify.annotations.NullMarked;

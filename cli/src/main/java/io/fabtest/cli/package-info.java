/** The fabtest command: flags in, exit code out. */
@NullMarked
package io.fabtest.cli;

import org.jspecify.annotations.NullMarked;

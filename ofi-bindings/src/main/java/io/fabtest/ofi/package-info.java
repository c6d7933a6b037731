/**
 * libfabric as closeable Java objects, starting from {@link io.fabtest.ofi.Libfabric#load()}.
 * Closing an object first closes whatever depends on it, and using a closed one throws {@link
 * java.lang.IllegalStateException}. An object is for one thread at a time.
 */
@NullMarked
package io.fabtest.ofi;

import org.jspecify.annotations.NullMarked;

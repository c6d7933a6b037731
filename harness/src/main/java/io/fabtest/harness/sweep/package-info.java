/** Tests many hosts in pairs, and works out which host, NIC or pair is bad. */
@NullMarked
package io.fabtest.harness.sweep;

import org.jspecify.annotations.NullMarked;

/** Tests of what the API promises that fabtests does not have. */
@NullMarked
package io.fabtest.suites.conformance;

import org.jspecify.annotations.NullMarked;

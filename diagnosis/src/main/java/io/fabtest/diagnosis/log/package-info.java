/** Finds known faults in the logs of RDMA programs. */
@NullMarked
package io.fabtest.diagnosis.log;

import org.jspecify.annotations.NullMarked;

/** Facts about a host, read from sysfs and procfs. */
@NullMarked
package io.fabtest.diagnosis.host;

import org.jspecify.annotations.NullMarked;

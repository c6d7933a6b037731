/** What was recorded about a case, before anyone judged it. */
@NullMarked
package io.fabtest.diagnosis.evidence;

import org.jspecify.annotations.NullMarked;

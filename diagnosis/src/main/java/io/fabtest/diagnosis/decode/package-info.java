/** What error numbers mean, by provider, queue and event. */
@NullMarked
package io.fabtest.diagnosis.decode;

import org.jspecify.annotations.NullMarked;

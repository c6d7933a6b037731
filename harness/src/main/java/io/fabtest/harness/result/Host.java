package io.fabtest.harness.result;

import io.fabtest.diagnosis.evidence.Library;
import io.fabtest.diagnosis.host.HostFacts;
import org.jspecify.annotations.Nullable;

/** A host that took part in a run, as its first worker found it. */
public record Host(String name, String java, @Nullable Library library, HostFacts facts) {}

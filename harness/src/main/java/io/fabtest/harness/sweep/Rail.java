package io.fabtest.harness.sweep;

import java.util.Map;

/**
 * NICs that should reach each other, one a host.
 *
 * @param name what most hosts call theirs
 * @param nics each member's device; empty where the worker chooses
 */
record Rail(String name, Map<String, String> nics) {}

package io.fabtest.diagnosis.evidence;

import java.util.List;

/**
 * A loaded libfabric.
 *
 * @param version its major and minor release, such as "1.17"
 * @param providers the providers built into it, whether or not they can run on this host
 */
public record Library(String path, String version, List<String> providers) {}

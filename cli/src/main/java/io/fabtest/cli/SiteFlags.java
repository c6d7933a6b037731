package io.fabtest.cli;

import io.fabtest.harness.run.Launcher;
import io.fabtest.harness.run.Seat;
import io.fabtest.harness.run.Site;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say where workers run. */
final class SiteFlags {
  @Option(
      names = "--server",
      paramLabel = "HOST",
      description = "The server's host; this one by default.")
  private @Nullable String server;

  @Option(
      names = "--client",
      paramLabel = "HOST",
      description = "The client's host; this one by default.")
  private @Nullable String client;

  @Option(
      names = "--launcher",
      paramLabel = "PREFIX",
      description =
          "How to reach a host, such as 'kubectl exec -i {host} --'. By default FABTEST_LAUNCHER, or else ssh.")
  private @Nullable String launcher = System.getenv("FABTEST_LAUNCHER");

  @Option(
      names = "--remote-fabtest",
      paramLabel = "PATH",
      description = "The fabtest command on named hosts; this installation's by default.")
  private @Nullable String remoteFabtest;

  @Option(names = "--env", paramLabel = "K=V", description = "A variable for both workers.")
  private Map<String, String> env = new LinkedHashMap<>();

  @Option(names = "--server-env", paramLabel = "K=V", description = "A variable for the server.")
  private Map<String, String> serverEnv = new LinkedHashMap<>();

  @Option(names = "--client-env", paramLabel = "K=V", description = "A variable for the client.")
  private Map<String, String> clientEnv = new LinkedHashMap<>();

  @Option(
      names = "--libfabric",
      paramLabel = "FILE",
      description = "The libfabric.so.1 that workers load.")
  private @Nullable Path libfabric;

  @Option(names = "--tests-jar", paramLabel = "FILE", description = "A jar with tests of your own.")
  private List<Path> testJars = new ArrayList<>();

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "Longest time without progress; 10 by default.")
  private int timeout = Site.DEFAULT_TIMEOUT_SECONDS;

  Site site() {
    return new Site(
        seat(server, serverEnv),
        seat(client, clientEnv),
        libfabric,
        remoteFabtest,
        testJars,
        timeout);
  }

  private Seat seat(@Nullable String host, Map<String, String> own) {
    Map<String, String> all = new LinkedHashMap<>(env);
    all.putAll(own);
    return new Seat(
        host, launcher == null || launcher.isBlank() ? Launcher.SSH : new Launcher(launcher), all);
  }
}

package io.fabtest.harness.run;

import io.fabtest.diagnosis.evidence.Role;
import io.fabtest.harness.UsageException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Where and how the cases of a run are carried out.
 *
 * @param libfabric the library that workers load instead of their system's
 * @param remoteFabtest the fabtest command on named hosts, if it is not at this installation's path
 * @param timeoutSeconds the longest time without progress
 */
public record Site(
    Seat server,
    Seat client,
    @Nullable Path libfabric,
    @Nullable String remoteFabtest,
    List<Path> testJars,
    int timeoutSeconds) {

  public static final int DEFAULT_TIMEOUT_SECONDS = 10;
  public static final Site HERE =
      new Site(Seat.HERE, Seat.HERE, null, null, List.of(), DEFAULT_TIMEOUT_SECONDS);

  public Site {
    if (timeoutSeconds < 1) {
      throw new UsageException("--timeout " + timeoutSeconds + ": expected 1 second or more");
    }
  }

  public Seat seat(Role role) {
    return role == Role.SERVER ? server : client;
  }

  public boolean isOneHost() {
    return Objects.equals(server.host(), client.host());
  }

  /** The flags that choose this site again. */
  List<String> words() {
    List<String> words = new ArrayList<>();
    add(words, "--server", server.host());
    add(words, "--client", client.host());
    boolean launched = server.host() != null || client.host() != null;
    add(
        words,
        "--launcher",
        launched && !server.launcher().equals(Launcher.SSH) ? server.launcher().spelling() : null);
    boolean same = server.env().equals(client.env());
    new TreeMap<>(server.env())
        .forEach((name, value) -> add(words, same ? "--env" : "--server-env", name + "=" + value));
    if (!same) {
      new TreeMap<>(client.env())
          .forEach((name, value) -> add(words, "--client-env", name + "=" + value));
    }
    add(words, "--libfabric", libfabric);
    add(words, "--remote-fabtest", remoteFabtest);
    testJars.forEach(jar -> add(words, "--tests-jar", jar));
    add(words, "--timeout", timeoutSeconds == DEFAULT_TIMEOUT_SECONDS ? null : timeoutSeconds);
    return words;
  }

  private static void add(List<String> words, String flag, @Nullable Object value) {
    if (value != null) {
      words.addAll(List.of(flag, value.toString()));
    }
  }
}

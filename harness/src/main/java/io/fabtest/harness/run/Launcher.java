package io.fabtest.harness.run;

import io.fabtest.harness.UsageException;
import io.fabtest.harness.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A command prefix that runs a program on a host. The only program it is ever given is {@code sh},
 * with the script on standard input, so it does not matter whether it passes through a shell.
 */
public record Launcher(String prefix) {
  /** BatchMode fails at once where ssh would ask for a password or about an unknown key. */
  public static final Launcher SSH = new Launcher("ssh -T -o BatchMode=yes {host}");

  private static final String HOST = "{host}";
  private static final Pattern HOST_NAME = Pattern.compile("[\\w:][\\w.@:%/+-]{0,252}");

  public Launcher {
    if (!prefix.contains(HOST)) {
      throw new UsageException(
          "the launcher '" + prefix + "' has no " + HOST + " in it, as in 'ssh " + HOST + "'");
    }
  }

  /** Refuses a name that a launcher could take for an option, or a shell for a command. */
  public static String checkedHost(String host) {
    if (!HOST_NAME.matcher(host).matches()) {
      throw new UsageException(
          "'"
              + host
              + "' is not a host name: use letters, digits and . _ - @ : % / +, and no leading dash");
    }
    return host;
  }

  List<String> shellOn(String host) {
    List<String> command = new ArrayList<>();
    Words.split(prefix).forEach(word -> command.add(word.replace(HOST, checkedHost(host))));
    command.add("sh");
    return command;
  }
}

package io.fabtest.harness.option;

import io.fabtest.harness.UsageException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** Reads {@link Flag}s, from the command line and from the cases of a suite alike. */
public final class FlagParser {
  private final CommandLine parser =
      new CommandLine(addTo(CommandSpec.create()))
          .setExpandAtFiles(false)
          .setOverwrittenOptionsAllowed(true);

  /** Gives a command every flag. */
  public static CommandSpec addTo(CommandSpec command) {
    for (Flag flag : Flag.values()) {
      OptionSpec.Builder option = OptionSpec.builder(flag.spelling).description(flag.help);
      if (flag.syntax != Syntax.SWITCH) {
        option.type(String.class).paramLabel(flag.label);
      }
      command.addOption(option.build());
    }
    return command;
  }

  /** The flags that such a command was given. */
  public static Options optionsOf(ParseResult parsed) {
    Map<Flag, String> given = new EnumMap<>(Flag.class);
    for (Flag flag : Flag.values()) {
      OptionSpec option = parsed.matchedOption(flag.spelling);
      if (option != null) {
        given.put(flag, String.valueOf(option.<Object>getValue()));
      }
    }
    return new Options(given);
  }

  public Options parse(List<String> words) {
    try {
      return optionsOf(parser.parseArgs(words.toArray(String[]::new)));
    } catch (ParameterException wrong) {
      throw new UsageException(String.valueOf(wrong.getMessage()), wrong);
    }
  }
}

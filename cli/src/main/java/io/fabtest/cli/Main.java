package io.fabtest.cli;

import io.fabtest.harness.UsageException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The entry point. */
@Command(name = "fabtest", mixinStandardHelpOptions = true)
public final class Main {

  public static void main(String[] args) {
    System.exit(commandLine().execute(args));
  }

  static CommandLine commandLine() {
    Map<String, Supplier<Object>> commands = new LinkedHashMap<>();
    commands.put("explain", ExplainCommand::new);
    commands.put("report", ReportCommand::new);
    commands.put("compare", CompareCommand::new);

    CommandLine cli = new CommandLine(new Main());
    commands.forEach((name, command) -> cli.addSubcommand(name, command.get()));
    return cli.setExecutionExceptionHandler(
        (error, command, parsed) -> {
          if (!(error instanceof UsageException)) {
            throw error;
          }
          command.getErr().println("fabtest: " + error.getMessage());
          return ExitCode.USAGE;
        });
  }
}

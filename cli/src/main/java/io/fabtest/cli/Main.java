package io.fabtest.cli;

import io.fabtest.harness.UsageException;
import io.fabtest.harness.Version;
import io.fabtest.harness.Words;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** The entry point. */
@Command(
    name = "fabtest",
    mixinStandardHelpOptions = true,
    description = "Tests an RDMA fabric through libfabric. It never hangs, and a failure says why.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  fabtest run",
      "  fabtest run -p \"verbs;ofi_rxm\" --server node1 --client node2",
      "  fabtest explain job.log",
      "",
      "'fabtest COMMAND --help' describes a command."
    },
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:Something ran and nothing failed",
      "1:A case failed, doctor found an error, or compare found a regression",
      "2:Wrong flags, configuration or input file",
      "3:A provider that was asked for could not run at all"
    })
public final class Main {
  private static final Map<String, Supplier<Object>> COMMANDS = commands();

  public static void main(String[] args) {
    String first = args.length == 0 ? "" : args[0];
    // Reading a command's annotations takes time, so only the one that is named is set up.
    CommandLine cli =
        commandLine(COMMANDS.containsKey(first) ? Map.of(first, COMMANDS.get(first)) : COMMANDS);
    System.exit(cli.execute(args.length == 0 ? new String[] {"--help"} : args));
  }

  static CommandLine commandLine() {
    return commandLine(COMMANDS);
  }

  private static Map<String, Supplier<Object>> commands() {
    Map<String, Supplier<Object>> commands = new LinkedHashMap<>();
    commands.put("run", RunCommand::spec);
    commands.put("list", ListCommand::new);
    commands.put("info", InfoCommand::new);
    commands.put("doctor", DoctorCommand::new);
    commands.put("explain", ExplainCommand::new);
    commands.put("sweep", SweepCommand::spec);
    commands.put("report", ReportCommand::new);
    commands.put("compare", CompareCommand::new);
    return commands;
  }

  private static CommandLine commandLine(Map<String, Supplier<Object>> commands) {
    CommandLine cli = new CommandLine(new Main());
    cli.getCommandSpec().version("fabtest " + Version.CURRENT);
    commands.forEach((name, command) -> cli.addSubcommand(name, command.get()));
    return cli.setExpandAtFiles(false)
        .setOverwrittenOptionsAllowed(true)
        .setParameterExceptionHandler(Main::wrongFlags)
        .setExecutionExceptionHandler(Main::wrongInput);
  }

  private static int wrongFlags(ParameterException error, String[] args) {
    CommandLine command = error.getCommandLine();
    boolean unknownCommand = command.getParent() == null && !args[0].startsWith("-");
    command
        .getErr()
        .printf(
            "fabtest: %s%s See '%s --help'.%n",
            unknownCommand
                ? "there is no command or test named '" + args[0] + "'."
                : error.getMessage() + ".",
            unknownCommand ? Words.suggestion(args[0], COMMANDS.keySet()) : "",
            command.getCommandSpec().qualifiedName());
    return ExitCode.USAGE;
  }

  private static int wrongInput(Exception error, CommandLine command, ParseResult parsed)
      throws Exception {
    if (!(error instanceof UsageException)) {
      throw error;
    }
    command.getErr().println("fabtest: " + error.getMessage());
    return ExitCode.USAGE;
  }
}

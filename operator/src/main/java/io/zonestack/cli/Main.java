package io.zonestack.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.admission.SecondInstallException;
import io.zonestack.install.Installation;
import io.zonestack.kube.UnknownStateException;
import io.zonestack.plan.BadInputException;
import io.zonestack.validation.Durations;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code zonestack} program. */
@Command(
    name = "zonestack",
    description = "Runs Grafana Loki and other replicated services across availability zones.",
    version = "zonestack " + Installation.VERSION,
    synopsisSubcommandLabel = "COMMAND",
    footerHeading = "%nExamples:%n",
    footer = {
      "  zonestack install | kubectl apply --server-side -f -",
      "  zonestack render -f stack.yaml",
      "  zonestack diff -f stack.yaml",
      "  zonestack wait logs -n obs --timeout 10m",
      "  source <(zonestack completion)",
      "",
      "The launcher also starts the gateway: zonestack gateway --config FILE",
      "",
      "Exit codes: 0 fine; 1 failed, unhealthy or different; 2 bad input, or could",
      "not tell; 3 timed out."
    })
public final class Main {
  private static final List<Class<? extends Subcommand>> COMMANDS =
      List.of(
          RenderCommand.class,
          ConvertCommand.class,
          DiffCommand.class,
          InstallCommand.class,
          RecoverCommand.class,
          RunCommand.class,
          StatusCommand.class,
          WaitCommand.class,
          ZonesCommand.class);

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  boolean version;

  private Main() {}

  public static void main(String[] arguments) {
    PrintWriter out = new PrintWriter(System.out, true, UTF_8);
    System.exit(execute(out, new PrintWriter(System.err, true, UTF_8), arguments));
  }

  /** Runs one command, which prints through picocli's writers, and returns its exit code. */
  public static int execute(PrintWriter out, PrintWriter err, String... arguments) {
    CommandLine line = new CommandLine(new Main());
    // picocli inspects each command that is added, which is slow, so add only the one that runs.
    String asked = arguments.length == 0 ? "" : arguments[0];
    COMMANDS.stream()
        .filter(command -> command.getAnnotation(Command.class).name().equals(asked))
        .forEach(line::addSubcommand);
    if (line.getSubcommands().isEmpty()) {
      COMMANDS.forEach(line::addSubcommand);
      line.addSubcommand(CompletionCommand.class);
      line.addSubcommand(VersionCommand.class);
      line.addSubcommand(HelpCommand.class);
    }
    try {
      int exitCode =
          line.setOut(out)
              .setErr(err)
              .setExpandAtFiles(false)
              .setCaseInsensitiveEnumValuesAllowed(true)
              .setOverwrittenOptionsAllowed(true)
              .registerConverter(Duration.class, Main::duration)
              .setParameterExceptionHandler((failure, unused) -> reportUsageError(failure))
              .setExecutionExceptionHandler((failure, failed, unused) -> report(failure, err))
              .execute(arguments.length == 0 ? new String[] {"--help"} : arguments);
      if (out.checkError()) {
        err.println(
            "error: cannot write the output, so it is incomplete; check for a full disk or a closed pipe");
        return Subcommand.BAD_INPUT;
      }
      return exitCode;
    } catch (Error e) {
      // The JVM would exit with 1, which scripts take for "different" or "unhealthy".
      return report(e, err);
    } finally {
      out.flush();
      err.flush();
    }
  }

  private static Duration duration(String text) {
    String refusal = "'" + text + "' is no duration; write it like 90s, 5m or 1h30m";
    return Durations.parse(text).orElseThrow(() -> new TypeConversionException(refusal));
  }

  private static int reportUsageError(ParameterException failure) {
    CommandLine line = failure.getCommandLine();
    line.getErr().println("error: " + failure.getMessage());
    UnmatchedArgumentException.printSuggestions(failure, line.getErr());
    line.getErr().println("See '" + line.getCommandSpec().qualifiedName() + " --help'.");
    return Subcommand.BAD_INPUT;
  }

  /** Explains an expected failure in one line. Any other is a bug, and gets its stack trace. */
  private static int report(Throwable failure, PrintWriter err) {
    if (failure instanceof KubernetesClientException refusal) {
      err.println("error: " + ClusterOptions.explain(refusal));
    } else if (failure instanceof BadInputException
        || failure instanceof SecondInstallException
        || failure instanceof UnknownStateException) {
      err.println("error: " + failure.getMessage());
    } else {
      err.printf(
          "error: this is a bug in zonestack %s; please report it with this stack trace:%n",
          Installation.VERSION);
      failure.printStackTrace(err);
    }
    return failure instanceof SecondInstallException ? Subcommand.FAILED : Subcommand.BAD_INPUT;
  }
}

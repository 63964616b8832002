package io.zonestack.cli;

import io.zonestack.plan.BadInputException;
import io.zonestack.plan.Text;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code zonestack help}. picocli's own has a {@code -h} that clashes with the inherited one. */
@Command(name = "help", description = "Prints a command's help.", footer = "  zonestack help wait")
final class HelpCommand extends Subcommand implements Runnable {
  @Parameters(arity = "0..1", paramLabel = "COMMAND", description = "Default: the list of all.")
  private @Nullable String name;

  @Override
  public void run() {
    CommandLine root = spec.root().commandLine();
    CommandLine command = name == null ? root : root.getSubcommands().get(name);
    if (command == null) {
      throw new BadInputException(
          "there is no command " + Text.quote(String.valueOf(name)) + "; see 'zonestack help'");
    }
    command.usage(out());
  }
}

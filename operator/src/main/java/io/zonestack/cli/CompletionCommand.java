package io.zonestack.cli;

import io.zonestack.plan.BadInputException;
import io.zonestack.plan.Text;
import java.util.List;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code zonestack completion}: prints the shell's completion script. */
@Command(
    name = "completion",
    description = "Prints the completion script for bash and zsh.",
    footerHeading = "%nExample:%n",
    footer = "  source <(zonestack completion)")
final class CompletionCommand extends Subcommand implements Runnable {

  @Parameters(
      arity = "0..1",
      paramLabel = "bash|zsh",
      defaultValue = "bash",
      description = "The shell; one script serves both.")
  private String shell;

  @Override
  public void run() {
    if (!List.of("bash", "zsh").contains(shell)) {
      throw new BadInputException(
          "there is no completion for " + Text.quote(shell) + "; use bash or zsh");
    }
    out().print(AutoComplete.bash("zonestack", spec.root().commandLine()));
  }
}

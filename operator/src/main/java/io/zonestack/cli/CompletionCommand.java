package io.zonestack.cli;

import io.zonestack.plan.Text;
import java.util.List;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code zonestack completion}: prints the shell's completion script. */
@Command(
    name = "completion",
    description = "Prints the completion script for bash and zsh.",
    footerHeading = "%nExample:%n",
    footer = "  source <(zonestack completion)")
final class CompletionCommand implements Runnable {
  @Spec private CommandSpec command;

  @Parameters(
      arity = "0..1",
      paramLabel = "bash|zsh",
      defaultValue = "bash",
      description = "The shell; one script serves both.")
  private String shell;

  @Override
  public void run() {
    if (!List.of("bash", "zsh").contains(shell)) {
      throw new CliException(
          "there is no completion for " + Text.quote(shell) + "; use bash or zsh");
    }
    String script = AutoComplete.bash("zonestack", command.root().commandLine());
    command.commandLine().getOut().print(script);
  }
}

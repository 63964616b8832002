package io.zonestack.cli;

import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code zonestack convert}: prints the ZoneStack for a LokiStack. */
@Command(
    name = "convert",
    description = "Turns a LokiStack into a ZoneStack, and names what it leaves out on stderr.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  zonestack convert -f lokistack.yaml > stack.yaml",
      "  kubectl get lokistack logs -o yaml | zonestack convert -f -"
    })
final class ConvertCommand implements Runnable {
  @Spec private CommandSpec command;
  @Mixin private StackFiles files;

  @Override
  public void run() {
    List<StackFiles.PlannedStack> stacks = files.read(command.commandLine().getErr());
    files.print(
        stacks.stream().map(StackFiles.PlannedStack::document).toList(),
        true,
        command.commandLine().getOut());
  }
}

package io.zonestack.cli;

import picocli.CommandLine;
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
    CommandLine line = command.commandLine();
    var documents = files.read(line.getErr()).stream().map(StackFiles.PlannedStack::document);
    files.print(documents.toList(), true, line.getOut());
  }
}

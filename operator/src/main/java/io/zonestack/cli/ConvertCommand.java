package io.zonestack.cli;

import io.zonestack.plan.Environment;
import picocli.CommandLine.Command;

/** {@code zonestack convert}: prints the ZoneStack for a LokiStack. */
@Command(
    name = "convert",
    description = "Turns a LokiStack into a ZoneStack, and names what it leaves out on stderr.",
    footer = {
      "  zonestack convert -f lokistack.yaml > stack.yaml",
      "  kubectl get lokistack logs -o yaml | zonestack convert -f -"
    })
final class ConvertCommand extends StackFilesCommand {
  @Override
  public void run() {
    print(read(Environment.offline()).stream().map(PlannedStack::document).toList(), true);
  }
}

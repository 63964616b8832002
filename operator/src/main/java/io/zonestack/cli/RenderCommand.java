package io.zonestack.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.render.Renderer;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code zonestack render}: prints a stack's objects, and talks to no cluster. */
@Command(
    name = "render",
    description = "Checks a ZoneStack or LokiStack and prints its objects, with no cluster.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  zonestack render -f stack.yaml",
      "  zonestack render -f stack.yaml -o json | jq -r '.items[].metadata.name'",
      "  kubectl get lokistack logs -o yaml | zonestack render -f -"
    })
final class RenderCommand implements Runnable {
  @Spec private CommandSpec command;
  @Mixin private StackFiles files;

  @Override
  public void run() {
    List<ObjectNode> objects = new ArrayList<>();
    for (StackFiles.PlannedStack stack : files.read(command.commandLine().getErr())) {
      objects.addAll(Renderer.trees(stack.plan()));
    }
    files.print(objects, false, command.commandLine().getOut());
  }
}

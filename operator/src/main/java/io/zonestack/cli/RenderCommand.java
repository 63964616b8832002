package io.zonestack.cli;

import io.zonestack.render.Renderer;
import picocli.CommandLine.Command;

/** {@code zonestack render}: prints a stack's objects, and talks to no cluster. */
@Command(
    name = "render",
    description = "Checks a ZoneStack or LokiStack and prints its objects, with no cluster.",
    footer = {
      "  zonestack render -f stack.yaml",
      "  zonestack render -f stack.yaml -o json | jq -r '.items[].metadata.name'",
      "  kubectl get lokistack logs -o yaml | zonestack render -f -"
    })
final class RenderCommand extends StackFilesCommand {
  @Override
  public void run() {
    print(read().stream().flatMap(stack -> Renderer.trees(stack.plan()).stream()).toList(), false);
  }
}

package io.zonestack.cli;

import io.zonestack.plan.Environment;
import io.zonestack.render.Renderer;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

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
  @Option(
      names = "--gateway-image",
      paramLabel = "IMAGE",
      description =
          "The image of gateways that name none: zonestack's own. Default: ${DEFAULT-VALUE}.")
  private String gatewayImage = Environment.DEFAULT_GATEWAY_IMAGE;

  @Override
  public void run() {
    FlagValues.checkImage("--gateway-image", gatewayImage);
    Environment environment = Environment.builder().gatewayImage(gatewayImage).build();
    List<PlannedStack> stacks = read(environment, null, /* withRules= */ false).stacks();
    print(stacks.stream().flatMap(stack -> Renderer.trees(stack.plan()).stream()).toList(), false);
  }
}

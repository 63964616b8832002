package io.zonestack.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.plan.BadInputException;
import io.zonestack.plan.Environment;
import io.zonestack.plan.Plan;
import io.zonestack.render.Renderer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
    print(render(stacks), false);
  }

  /** Refuses two stacks that would write the same object, as the operator does. */
  private static List<ObjectNode> render(List<PlannedStack> stacks) {
    List<ObjectNode> objects = new ArrayList<>();
    Map<List<Object>, String> owners = new HashMap<>();
    for (PlannedStack stack : stacks) {
      String name = stack.plan().name();
      for (ObjectNode object : Renderer.trees(stack.plan())) {
        String kind = object.path("kind").asText();
        String owner =
            isNamedAccount(object, stack.plan())
                ? null
                : owners.putIfAbsent(List.of(kind, Key.of(object)), name);
        if (owner != null) {
          throw new BadInputException(
              "ZoneStack/%s: its %s %s is also one of the stack %s; change metadata.name or template.gateway.serviceAliases of either"
                  .formatted(name, kind, Key.of(object).name(), owner));
        }
        objects.add(object);
      }
    }
    return objects;
  }

  /** Stacks may share a ServiceAccount that their specs name. */
  private static boolean isNamedAccount(ObjectNode object, Plan plan) {
    return object.path("kind").asText().equals(Kind.SERVICE_ACCOUNT.kind())
        && Key.of(object).name().equals(plan.account().name())
        && !plan.account().hasDefaultName(plan.name());
  }
}

package io.zonestack.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.plan.Environment;
import io.zonestack.plan.Problem;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code zonestack convert}: prints our resources for those of the Loki operator. */
@Command(
    name = "convert",
    description =
        "Turns a LokiStack, its RulerConfig and its rules into a ZoneStack and rules, and names on stderr what differs.",
    footer = {
      "  zonestack convert -f lokistack.yaml -f rules.yaml --name logs2 > stack.yaml",
      "  kubectl get lokistack logs -o yaml | zonestack convert -f -"
    })
final class ConvertCommand extends StackFilesCommand {
  @Option(
      names = "--name",
      paramLabel = "NAME",
      description =
          "Another name for the stack, to run it beside the old one. Its compactor is then suspended.")
  private @Nullable String name;

  @Override
  public void run() {
    Input input = read(Environment.offline(), name, /* withRules= */ true);
    List<ObjectNode> objects = new ArrayList<>();
    input.stacks().forEach(stack -> objects.add(stack.document()));
    objects.addAll(input.rules());
    print(objects, true);
  }

  /** The operator turns internal TLS on for a new stack with tenants, unless its spec decides. */
  @Override
  boolean applies(Problem warning, ObjectNode stack) {
    return !warning.path().equals("spec.internalTLS")
        || stack.at("/spec/internalTLS").hasNonNull("enabled");
  }
}

package io.zonestack.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.ZoneStack;
import io.zonestack.install.Installation;
import io.zonestack.plan.BadInputException;
import io.zonestack.plan.Environment;
import io.zonestack.plan.LokiStacks;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Planned;
import io.zonestack.plan.Planner;
import io.zonestack.plan.Text;
import io.zonestack.render.Output;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that turns stacks in files into other manifests. */
abstract class StackFilesCommand extends Subcommand implements Runnable {
  /** A ZoneStack as it was read or converted, and its plan. */
  record PlannedStack(ObjectNode document, Plan plan) {}

  /** The values of {@code -o} for commands that print manifests. */
  enum ManifestFormat {
    YAML,
    JSON;

    /** Returns YAML documents, or one JSON List. */
    String write(List<ObjectNode> objects) {
      return this == YAML ? Output.yaml(objects) : Output.json(Output.list(objects));
    }
  }

  /** There is a limit because the objects of all stacks are held in memory at once. */
  private static final int MAX_STACKS = 200;

  @Mixin private InputOptions input;

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NS",
      description = "The namespace of stacks that name none.")
  private @Nullable String namespace;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "yaml|json",
      description = "The output format. Default: yaml.")
  private ManifestFormat format = ManifestFormat.YAML;

  /** Reads and plans every stack, and fails with all problems if any of them has one. */
  List<PlannedStack> read(Environment environment) {
    PrintWriter err = spec.commandLine().getErr();
    List<PlannedStack> stacks = new ArrayList<>();
    List<String> problems = new ArrayList<>();
    List<String> others = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    for (ObjectNode given : input.read()) {
      String label = label(given);
      if (!isStack(given)) {
        others.add(label);
        continue;
      }
      if (stacks.size() == MAX_STACKS) {
        throw new BadInputException(
            "the input holds more than " + MAX_STACKS + " stacks; split it");
      }
      ObjectNode document = inNamespace(LokiStacks.is(given) ? convert(given, err) : given);
      Planned planned = Planner.plan(document, environment);
      planned.warnings().forEach(warning -> err.println("warning: " + label + ": " + warning));
      planned.problems().forEach(problem -> problems.add(label + ": " + problem));
      Plan plan = planned.plan();
      if (plan != null && !seen.add(plan.namespace() + "/" + plan.name())) {
        problems.add(label + ": metadata.name: is in the input twice; keep one");
      } else if (plan != null) {
        stacks.add(new PlannedStack(document, plan));
      }
    }
    if (!problems.isEmpty()) {
      throw new BadInputException(String.join("\nerror: ", problems));
    }
    if (stacks.isEmpty()) {
      throw new BadInputException(
          "the input holds no object of kind ZoneStack or LokiStack; "
              + (others.isEmpty() ? "it is empty" : "it starts with " + others.get(0)));
    }
    others.forEach(label -> err.println("note: " + label + ": left out, as it is not a stack"));
    return stacks;
  }

  /** Prints YAML documents, or a JSON List. With {@code bare}, a single object gets no List. */
  void print(List<ObjectNode> objects, boolean bare) {
    boolean single = bare && objects.size() == 1 && format == ManifestFormat.JSON;
    out().print(single ? Output.json(objects.get(0)) : format.write(objects));
  }

  /** An unknown kind of our own group counts as a misspelt stack, so that it is refused. */
  private static boolean isStack(ObjectNode document) {
    String kind = document.path("kind").asText();
    return LokiStacks.is(document)
        || kind.equalsIgnoreCase(ZoneStack.KIND)
        || (document.path("apiVersion").asText().startsWith("zonestack.io/")
            && !Installation.KINDS.contains(kind));
  }

  private static ObjectNode convert(ObjectNode lokiStack, PrintWriter err) {
    LokiStacks.Converted converted = LokiStacks.convert(lokiStack);
    converted.notes().forEach(note -> err.println("note: " + label(lokiStack) + ": " + note));
    return converted.stack();
  }

  private ObjectNode inNamespace(ObjectNode document) {
    if (namespace != null && document.get("metadata") instanceof ObjectNode metadata) {
      String own = metadata.path("namespace").asText("");
      if (!own.isEmpty() && !own.equals(namespace)) {
        throw new BadInputException(
            "-n: %s is in the namespace %s; pass that one, or none"
                .formatted(label(document), Text.quote(own)));
      }
      metadata.put("namespace", namespace);
    }
    return document;
  }

  private static String label(ObjectNode document) {
    String label =
        document.path("kind").asText("object")
            + "/"
            + document.path("metadata").path("name").asText("unnamed");
    return label.matches("[-\\w./]{1,100}") ? label : Text.quote(label);
  }
}

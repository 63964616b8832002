package io.zonestack.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.ZoneStack;
import io.zonestack.install.Installation;
import io.zonestack.plan.BadInputException;
import io.zonestack.plan.Conversion;
import io.zonestack.plan.Environment;
import io.zonestack.plan.LokiStacks;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Planned;
import io.zonestack.plan.Problem;
import io.zonestack.plan.RulerConfigs;
import io.zonestack.plan.Text;
import io.zonestack.render.Output;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that turns stacks in files into other manifests. */
abstract class StackFilesCommand extends Subcommand implements Runnable {
  /** A ZoneStack as it was read or converted, and its plan. */
  record PlannedStack(ObjectNode document, Plan plan) {}

  /** The stacks of the input, and its converted rules. */
  record Input(List<PlannedStack> stacks, List<ObjectNode> rules) {}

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

  /**
   * Reads and plans every stack, and fails with all problems if any of them has one.
   *
   * @param newName another name for the one LokiStack, or null
   * @param withRules whether the Loki operator's rules are converted, rather than left out
   */
  Input read(Environment environment, @Nullable String newName, boolean withRules) {
    List<ObjectNode> documents = input.read();
    List<ObjectNode> given = documents.stream().filter(StackFilesCommand::isStack).toList();
    if (given.size() > MAX_STACKS) {
      throw new BadInputException("the input holds more than " + MAX_STACKS + " stacks; split it");
    }
    given.forEach(this::setNamespace);
    List<ObjectNode> old = given.stream().filter(LokiStacks::is).toList();
    if (newName != null && old.size() != 1) {
      throw new BadInputException("--name: needs one LokiStack, but the input holds " + old.size());
    }
    LocalDate today = LocalDate.now(ZoneOffset.UTC);
    List<PlannedStack> stacks =
        plan(
            documents,
            environment,
            stack -> noted(stack, Conversion.ofStack(stack, documents, newName, today)));
    List<ObjectNode> rules = new ArrayList<>();
    List<ObjectNode> others = new ArrayList<>();
    for (ObjectNode document : documents) {
      if (withRules && Conversion.isRule(document)) {
        if (document.at("/metadata/namespace").asText("").isEmpty()) {
          setNamespace(document);
        }
        Conversion.ConvertedRule converted = Conversion.ofRule(document);
        converted.notes().forEach(note -> report("note", document, note));
        rules.add(converted.rule());
      } else if (!isStack(document)
          && old.stream().noneMatch(stack -> Conversion.isRulerConfigOf(stack, document))) {
        others.add(document);
      }
    }
    if (stacks.isEmpty() && rules.isEmpty()) {
      throw new BadInputException(
          "the input holds no object of kind ZoneStack or LokiStack; "
              + (others.isEmpty() ? "it is empty" : "it starts with " + label(others.get(0))));
    }
    for (ObjectNode other : others) {
      String why =
          RulerConfigs.is(other) ? "no LokiStack has its name and namespace" : "it is not a stack";
      report("note", other, "left out, as " + why);
    }
    return new Input(stacks, rules);
  }

  private List<PlannedStack> plan(
      List<ObjectNode> documents, Environment environment, UnaryOperator<ObjectNode> convert) {
    List<PlannedStack> stacks = new ArrayList<>();
    List<String> problems = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    for (ObjectNode stack : documents.stream().filter(StackFilesCommand::isStack).toList()) {
      ObjectNode document = LokiStacks.is(stack) ? convert.apply(stack) : stack;
      Planned planned = TokenSecrets.plan(document, environment, documents);
      planned.warnings().stream()
          .filter(warning -> applies(warning, document))
          .forEach(warning -> report("warning", stack, warning));
      planned.problems().forEach(problem -> problems.add(label(stack) + ": " + problem));
      Plan plan = planned.plan();
      if (plan != null && !seen.add(plan.namespace() + "/" + plan.name())) {
        problems.add(label(stack) + ": metadata.name: is in the input twice; keep one");
      } else if (plan != null) {
        stacks.add(new PlannedStack(document, plan));
      }
    }
    if (!problems.isEmpty()) {
      throw new BadInputException(String.join("\nerror: ", problems));
    }
    return stacks;
  }

  /** Whether a warning about a stack holds for what this command prints. */
  boolean applies(Problem warning, ObjectNode stack) {
    return true;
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

  /** Prints the notes of a conversion, and returns its result. */
  private ObjectNode noted(ObjectNode given, LokiStacks.Converted converted) {
    converted.notes().forEach(note -> report("note", given, note));
    return converted.stack();
  }

  private void report(String level, ObjectNode about, Object message) {
    spec.commandLine().getErr().println(level + ": " + label(about) + ": " + message);
  }

  private void setNamespace(ObjectNode document) {
    if (namespace != null && document.get("metadata") instanceof ObjectNode metadata) {
      String own = metadata.path("namespace").asText("");
      if (!own.isEmpty() && !own.equals(namespace)) {
        throw new BadInputException(
            "-n: %s is in the namespace %s; pass that one, or none"
                .formatted(label(document), Text.quote(own)));
      }
      metadata.put("namespace", namespace);
    }
  }

  private static String label(ObjectNode document) {
    String label =
        document.path("kind").asText("object")
            + "/"
            + document.path("metadata").path("name").asText("unnamed");
    return label.matches("[-\\w./]{1,100}") ? label : Text.quote(label);
  }
}

package io.zonestack.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.ZoneStack;
import io.zonestack.plan.LokiStacks.Converted;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Converts the Loki operator's resources together, so that the new stack behaves as the old one
 * did. Each difference that remains gets a note.
 */
public final class Conversion {
  /** One of our rules, and what it does not carry over. */
  public record ConvertedRule(ObjectNode rule, List<Problem> notes) {}

  private static final String GROUP = "loki.grafana.com/";
  private static final String NO_VALIDATION = GROUP + "disable-tenant-validation";
  private static final String LOGGING = "openshift-logging";

  private final ObjectNode spec;
  private final String oldName;
  private final String namespace;
  private final List<Problem> notes;

  private Conversion(ObjectNode spec, JsonNode metadata, List<Problem> notes) {
    this.spec = spec;
    this.oldName = metadata.path("name").asText("");
    this.namespace = metadata.path("namespace").asText("");
    this.notes = notes;
  }

  /**
   * Converts a LokiStack, with what the other documents say about it.
   *
   * @param documents the whole input, in which its RulerConfig and its rules are looked for
   * @param newName the name of a stack that is to run beside the old one, or null to keep the name
   * @param today decides which storage schema is in effect
   */
  public static Converted ofStack(
      ObjectNode lokiStack, List<ObjectNode> documents, @Nullable String newName, LocalDate today) {
    Converted fields = LokiStacks.convert(lokiStack);
    ObjectNode stack = fields.stack();
    List<Problem> notes = new ArrayList<>(fields.notes());
    if (stack.get("spec") instanceof ObjectNode spec) {
      var conversion = new Conversion(spec, stack.path("metadata"), notes);
      if (newName != null) {
        Trees.at(stack, "metadata").put("name", newName);
        conversion.suspendCompactor();
        conversion.disableIngress();
      }
      conversion.keepAccount(stack.at("/metadata/name").asText());
      conversion.keepCredentialMode(lokiStack.at("/status/storage/credentialMode").asText());
      conversion.keepLabels();
      conversion.keepOtlpLabels();
      conversion.keepStructuredMetadata(today);
      conversion.noteOtherSettings();
      documents.stream()
          .filter(document -> isRulerConfigOf(lokiStack, document))
          .findFirst()
          .ifPresent(conversion::addRuler);
      conversion.allowNamespaces(documents.stream().filter(Conversion::isRule).toList());
    }
    return new Converted(stack, List.copyOf(notes));
  }

  /** Whether a document is an AlertingRule or a RecordingRule of the Loki operator. */
  public static boolean isRule(ObjectNode document) {
    return document.path("apiVersion").asText().startsWith(GROUP)
        && List.of("AlertingRule", "RecordingRule").contains(document.path("kind").asText());
  }

  /** Converts a rule into our kind of the same name, which has the same fields. */
  public static ConvertedRule ofRule(ObjectNode given) {
    ObjectNode rule = Trees.object().put("apiVersion", ZoneStack.API_VERSION);
    rule.set("kind", given.get("kind"));
    rule.set("metadata", LokiStacks.metadata(given.path("metadata")));
    rule.set("spec", given.has("spec") ? given.get("spec").deepCopy() : Trees.object());
    if (!given.at("/metadata/annotations").has(NO_VALIDATION)) {
      return new ConvertedRule(rule, List.of());
    }
    String note =
        "%s is left out, as nothing here honours it: an application rule reads only its own namespace, and rules.tenantNamespaces decides who may name a tenant";
    return new ConvertedRule(
        rule, List.of(new Problem("metadata.annotations", note.formatted(NO_VALIDATION))));
  }

  /** The Loki operator gives a stack the RulerConfig that has its name and namespace. */
  public static boolean isRulerConfigOf(ObjectNode lokiStack, ObjectNode document) {
    String own = lokiStack.at("/metadata/namespace").asText("");
    String other = document.at("/metadata/namespace").asText("");
    return RulerConfigs.is(document)
        && document.at("/metadata/name").equals(lokiStack.at("/metadata/name"))
        && (own.isEmpty() || other.isEmpty() || own.equals(other));
  }

  private void suspendCompactor() {
    setUnlessGiven("template.compactor", "suspended", true);
    note(
        "spec.template.compactor.suspended",
        "set, as only one compactor may work on a bucket; unset it once the old one is gone");
  }

  /** Neither stack's Ingress has a host, so both would claim the same requests. */
  private void disableIngress() {
    if (spec.get("tenants") instanceof ObjectNode tenants
        && !tenants.path("disableIngress").asBoolean()) {
      tenants.put("disableIngress", true);
      note(
          "spec.tenants.disableIngress",
          "set, as a second Ingress would compete with the old one; remove it when clients from outside move");
    }
  }

  /** The Loki operator infers the mode from the Secret and the cluster, and shows it in status. */
  private void keepCredentialMode(String inferred) {
    if (inferred.startsWith("token")
        && setUnlessGiven("storage.secret", "credentialMode", inferred)) {
      note("spec.storage.secret.credentialMode", "taken from the LokiStack's status");
    }
  }

  /** With the Loki operator, one tenant's {@code otlp} ends Loki's own labels for all tenants. */
  private void keepOtlpLabels() {
    String key = "default_resource_attributes_as_index_labels";
    if (spec.at("/limits/tenants").valueStream().anyMatch(tenant -> tenant.hasNonNull("otlp"))
        && setUnlessGiven("config.distributor.otlp_config", key, List.of())) {
      note(
          "spec.config.distributor.otlp_config." + key,
          "set as the Loki operator sets it, so tenants without otlp gain no stream label");
    }
  }

  /** A cloud's trust, and OpenShift's grants, name the account. */
  private void keepAccount(String stack) {
    if (oldName.equals("default") || oldName.endsWith("-gateway")) {
      note(
          "spec.serviceAccount.name",
          "cannot stay %s, which is reserved; grant the new account what the old one had"
              .formatted(Text.quote(oldName)));
    } else if (!oldName.isEmpty() && setUnlessGiven("serviceAccount", "name", oldName)) {
      note(
          "spec.serviceAccount.name",
          "set to the LokiStack's account; while that exists, share it first: kubectl annotate serviceaccount %s%s zonestack.io/allowed-stacks=%s"
              .formatted(
                  word(oldName), namespace.isEmpty() ? "" : " -n " + word(namespace), word(stack)));
    }
  }

  /** Loki's defaults would add a label to every stream, and so make each of them a new one. */
  private void keepLabels() {
    keepLimit("discover_service_name", List.of(), "streams gain no label service_name");
    if (spec.at("/tenants/mode").asText().startsWith("openshift-")) {
      keepLimit("discover_log_levels", false, "lines gain no detected_level");
    }
  }

  /** The Loki operator looks at the date for this setting, and rendering here does not. */
  private void keepStructuredMetadata(LocalDate today) {
    List<String> versions =
        spec.at("/storage/schemas")
            .valueStream()
            .filter(
                schema -> schema.path("effectiveDate").asText().compareTo(today.toString()) <= 0)
            .sorted(Comparator.comparing(schema -> schema.path("effectiveDate").asText()))
            .map(schema -> schema.path("version").asText())
            .toList();
    if (Set.copyOf(versions).size() > 1 && versions.get(versions.size() - 1).equals("v13")) {
      keepLimit("allow_structured_metadata", true, "structured metadata and OTLP stay on");
    }
  }

  private void keepLimit(String key, Object value, String effect) {
    if (setUnlessGiven("config.limits_config", key, value)) {
      note("spec.config.limits_config." + key, "set as the Loki operator sets it, so " + effect);
    }
  }

  private void noteOtherSettings() {
    boolean global = spec.at("/limits/global").hasNonNull("retention");
    if (global
        || spec.at("/limits/tenants").valueStream().anyMatch(t -> t.hasNonNull("retention"))) {
      note(
          "spec.limits",
          "retention is applied %s, not every 2 hours, and deletes a chunk 2 hours later, not 4"
              .formatted(global ? "every 15 minutes" : "daily"));
      note(
          "spec.config.limits_config.deletion_mode",
          "is disabled here, so requests to delete lines are refused, and pending ones hide no line; set it to filter-and-delete if you use them");
    }
    note(
        "spec.config",
        "idle chunks, ring tokens, cache sizes, query parallelism and compaction are tuned differently; docs/migrating.md has each old value");
  }

  private void addRuler(ObjectNode rulerConfig) {
    RulerConfigs.Converted converted = RulerConfigs.convert(rulerConfig);
    spec.set("ruler", converted.ruler());
    notes.addAll(converted.notes());
  }

  /** The Loki operator lets every selected namespace name every tenant. Here each needs leave. */
  private void allowNamespaces(List<ObjectNode> rules) {
    if (!(spec.get("rules") instanceof ObjectNode section)
        || !section.path("enabled").asBoolean()
        || !section.hasNonNull("namespaceSelector")) {
      return;
    }
    note(
        "spec.rules.namespaceSelector",
        "works only for a stack in one of the operator's --token-review-namespaces");
    Map<String, Set<String>> byTenant = new TreeMap<>();
    for (ObjectNode rule : rules) {
      String home = rule.at("/metadata/namespace").asText("");
      String tenant = rule.at("/spec/tenantID").asText("");
      if (!home.isEmpty() && !home.equals(namespace) && !tenant.isEmpty()) {
        byTenant.computeIfAbsent(tenant, any -> new TreeSet<>()).add(home);
      }
    }
    ObjectNode allowed = Trees.object();
    byTenant.forEach((tenant, namespaces) -> allowed.set(tenant, selectorOf(namespaces)));
    if (spec.at("/tenants/mode").asText().equals(LOGGING)) {
      // Any namespace may have application rules, since each reads only its own namespace's lines.
      allowed.putObject("application");
    }
    if (!allowed.isEmpty() && section.putIfAbsent("tenantNamespaces", allowed) == null) {
      note(
          "spec.rules.tenantNamespaces",
          "filled from the rules in the input; a rule of another namespace is refused until that is listed for its tenant");
    }
  }

  private static ObjectNode selectorOf(Set<String> namespaces) {
    ObjectNode selector = Trees.object();
    ArrayNode values =
        selector
            .putArray("matchExpressions")
            .addObject()
            .put("key", "kubernetes.io/metadata.name")
            .put("operator", "In")
            .putArray("values");
    namespaces.forEach(values::add);
    return selector;
  }

  /** Leaves alone a value, or a parent of the wrong type, for the planner to judge. */
  private boolean setUnlessGiven(String path, String key, Object value) {
    JsonNode parent = spec;
    for (String step : path.split("\\.")) {
      parent = parent.path(step);
      if (!parent.isObject() && !parent.isMissingNode() && !parent.isNull()) {
        return false;
      }
    }
    return Trees.at(spec, path).putIfAbsent(key, Trees.mapper().valueToTree(value)) == null;
  }

  /** A name for a command that the user will paste. The planner refuses one of any other form. */
  private static String word(String name) {
    return name.matches("[-a-z0-9.]{1,253}") ? name : "NAME";
  }

  private void note(String path, String message) {
    notes.add(new Problem(path, message));
  }
}

package io.zonestack.stack.model;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.zonestack.api.Keys;
import io.zonestack.kube.Json;
import io.zonestack.kube.Kind;
import io.zonestack.plan.Environment;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Planner;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Builds the snapshots that the pure decisions of the stack packages take. */
public final class StackFixtures {
  public static final String UID = "stack-uid";
  public static final Instant NOW = Instant.parse("2025-06-01T12:00:00Z");
  private static final YAMLMapper YAML = new YAMLMapper();

  private final Map<ResourceRef, ResourceFingerprint> objects = new HashMap<>();
  private final List<StatefulSet> sets = new ArrayList<>();
  private final List<Pod> pods = new ArrayList<>();
  private final List<PersistentVolumeClaim> claims = new ArrayList<>();

  public static ObjectNode tree(String yaml) {
    try {
      return (ObjectNode) YAML.readTree(yaml);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static StackDocument stack(String yaml, String status) {
    ObjectNode tree = tree(yaml).set("status", tree(status));
    tree.withObject("/metadata").put("namespace", "obs").put("uid", UID).put("generation", 1);
    return StackDocument.of(tree);
  }

  public static Plan plan(String yaml) {
    return requireNonNull(Planner.plan(tree(yaml), Environment.offline(NOW)).plan());
  }

  /** Adds a StatefulSet that the stack controls, with more of its metadata and spec as YAML. */
  public StackFixtures set(String name, String component, String annotations, String spec) {
    ObjectNode set = object(Kind.STATEFUL_SET, name, component);
    set.withObject("/metadata").set("annotations", tree(annotations));
    set.set("spec", tree("{replicas: 1, template: {metadata: {}, spec: {}}}").setAll(tree(spec)));
    sets.add(Json.as(set, StatefulSet.class));
    return this;
  }

  public StackFixtures configMap(String name, String component) {
    object(Kind.CONFIG_MAP, name, component);
    return this;
  }

  public StackFixtures account(String name) {
    object(Kind.SERVICE_ACCOUNT, name, "");
    return this;
  }

  public StackFixtures pod(String name, String spec) {
    pods.add(Json.as(tree("{metadata: {name: %s}, spec: %s}".formatted(name, spec)), Pod.class));
    return this;
  }

  /** Adds a bound claim of 10Gi. {@code owners} is its list of owner references. */
  public StackFixtures claim(String name, String owners) {
    String claim =
        """
        {metadata: {name: %s, ownerReferences: %s}, status: {phase: Bound},
         spec: {volumeName: v, resources: {requests: {storage: 10Gi}}}}""";
    claims.add(Json.as(tree(claim.formatted(name, owners)), PersistentVolumeClaim.class));
    return this;
  }

  public ObservedState observed() {
    return new ObservedState(objects, sets, List.of(), pods, claims);
  }

  private ObjectNode object(Kind kind, String name, String component) {
    ObjectNode object =
        tree(
            "metadata: {name: %s, uid: %s-uid, generation: 1, ownerReferences: [{uid: %s, controller: true}]}"
                .formatted(name, name, UID));
    object.withObject("/metadata/labels").put(Keys.COMPONENT, component);
    objects.put(new ResourceRef(kind, name), ResourceFingerprint.of(object));
    return object;
  }
}

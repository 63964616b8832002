package io.zonestack.stack.apply.drift;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.ArrayList;
import java.util.List;

/**
 * The fields of a workload that Kubernetes lets nobody change. They keep their live values, so that
 * the rest of a change still applies.
 */
public final class ImmutableFields {
  private static final String CLAIMS = "volumeClaimTemplates";

  private ImmutableFields() {}

  /** Copies those fields from the live object to {@code next}, and describes each lost change. */
  public static List<String> keepLive(ObjectNode next, ObjectNode live) {
    String kind = next.path("kind").asText();
    if (!kind.equals("StatefulSet") && !kind.equals("Deployment")) {
      return List.of();
    }
    ObjectNode spec = next.withObjectProperty("spec");
    JsonNode liveSpec = live.path("spec");
    String subject = kind + " " + live.path("metadata").path("name").asText();
    List<String> refused = new ArrayList<>();
    for (String field : List.of("selector", "serviceName", "podManagementPolicy")) {
      if (spec.has(field) && !spec.path(field).equals(liveSpec.path(field))) {
        refused.add(
            "%s: spec.%s cannot change from %s to %s; delete the %s with --cascade=orphan to have it made anew"
                .formatted(subject, field, liveSpec.path(field), spec.path(field), kind));
        spec.set(field, liveSpec.get(field));
      }
    }
    if (liveSpec.path("selector").path("matchLabels") instanceof ObjectNode selected) {
      spec.withObject("/template/metadata/labels").setAll(selected);
    }
    if (spec.has(CLAIMS) && liveSpec.has(CLAIMS)) {
      for (JsonNode claim : spec.path(CLAIMS)) {
        for (JsonNode old : liveSpec.path(CLAIMS)) {
          if (name(old).equals(name(claim))) {
            compareClaims(subject + ", volume " + name(claim), old, claim, refused);
          }
        }
      }
      spec.set(CLAIMS, liveSpec.path(CLAIMS).deepCopy());
    }
    return refused;
  }

  /** The size that a claim template asks for. */
  public static Quantity size(JsonNode claim) {
    return new Quantity(claim.at("/spec/resources/requests/storage").asText("0"));
  }

  /** A greater size is not refused, because the claims themselves are expanded instead. */
  private static void compareClaims(
      String subject, JsonNode live, JsonNode next, List<String> refused) {
    String before = storageClass(live);
    String after = storageClass(next);
    if (!before.equals(after)) {
      refused.add(
          "%s: the storage class cannot change from %s to %s; restore spec.storageClassName or, if none of its claims is bound, delete the StatefulSet and then its claims"
              .formatted(subject, before, after));
    }
    if (size(next).compareTo(size(live)) < 0) {
      refused.add(
          "%s: a volume cannot shrink from %s to %s; restore storageSize"
              .formatted(subject, size(live), size(next)));
    }
  }

  private static String storageClass(JsonNode claim) {
    String name = claim.at("/spec/storageClassName").asText("the default");
    return name.isEmpty() ? "no class" : name;
  }

  private static String name(JsonNode claim) {
    return claim.path("metadata").path("name").asText();
  }
}

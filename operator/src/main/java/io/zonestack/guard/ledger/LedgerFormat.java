package io.zonestack.guard.ledger;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.guard.model.Hold;
import io.zonestack.guard.model.Ledger;
import io.zonestack.guard.model.Loss;
import io.zonestack.guard.model.Reservation;
import io.zonestack.guard.model.Reservation.Purpose;
import io.zonestack.kube.Json;
import io.zonestack.topology.PodName;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The ledger as JSON. Releases share one ledger during an upgrade and after a rollback, so each
 * must read what the others write.
 *
 * <p>This reader accepts unknown fields, purposes and hold reasons, and the writer keeps them. The
 * reader of 0.1.0 does not: an unknown {@code purpose} or {@code reason} makes it refuse everything
 * in the group. So <b>those two fields take no new values</b>. Store a new value in a new field,
 * and put the nearest old value in the old one. That old value must be safe alone, because 0.1.0
 * drops the new field when it rewrites the ledger.
 */
public final class LedgerFormat {
  private static final int VERSION = 1;

  private LedgerFormat() {}

  /**
   * Writes a ledger over the text that it was read from, keeping what this release does not know.
   *
   * @param previous a text that {@link #read} accepts, or null to start afresh
   */
  public static String write(Ledger ledger, @Nullable String previous) {
    ObjectNode root = previous == null ? Json.object().put("version", VERSION) : parse(previous);
    var entries = new ArrayList<>(root.path("reservations").valueStream().toList());
    ArrayNode reservations = root.putArray("reservations");
    for (Reservation reserved : ledger.reservations()) {
      ObjectNode entry = takeEntryOf(reserved, entries);
      if (reserved.purpose() != Purpose.UNRECOGNIZED) {
        entry
            .put("pod", reserved.pod().toString())
            .put("uid", reserved.uid())
            .put("zone", reserved.zone())
            .put("purpose", reserved.purpose().name())
            .put("resourceVersion", reserved.resourceVersion())
            .put("since", reserved.since().toString())
            .put("until", reserved.until().toString())
            .put("repeated", reserved.repeated());
      }
      reservations.add(entry);
    }
    new TreeMap<>(ledger.zones()).forEach(root.putObject("zones")::put);
    new TreeMap<>(ledger.ran()).forEach(root.putObject("ran")::put);
    ObjectNode unrecorded = root.putObject("unrecorded");
    new TreeMap<>(ledger.unrecorded()).forEach((key, time) -> unrecorded.put(key, time.toString()));
    root.remove(List.of("claims", "losses", "syncedAt"));
    Optional.ofNullable(ledger.syncedAt()).ifPresent(time -> root.put("syncedAt", time.toString()));
    new TreeMap<>(ledger.claims())
        .forEach((pod, uid) -> root.withObjectProperty("claims").put(pod, uid));
    for (Loss loss : ledger.losses()) {
      root.withArrayProperty("losses")
          .addObject()
          .put("pod", loss.pod())
          .put("zone", loss.zone())
          .put("claim", loss.claim())
          .put("since", loss.since().toString())
          .put("flushed", Objects.toString(loss.flushed(), null))
          .put("hurried", loss.hurried());
    }
    Hold hold = ledger.downscaleHold();
    if (hold == null) {
      root.remove("downscaleHold");
    } else if (hold.reason() == Hold.Reason.CANARY) {
      throw new IllegalArgumentException("the canary holds no downscale");
    } else if (!hold.equals(hold(root))) {
      ObjectNode node = root.putObject("downscaleHold").put("reason", hold.reason().name());
      node.put("evidence", hold.evidence()).put("next", hold.next());
      if (hold.until() != null) {
        node.put("until", hold.until().toString());
      }
    }
    return root.toString();
  }

  /** Removes and returns the stored entry that a reservation continues, or else a new one. */
  private static ObjectNode takeEntryOf(Reservation reserved, List<JsonNode> entries) {
    for (int i = 0; i < entries.size(); i++) {
      Reservation old = reservation(entries.get(i));
      if (old.isSamePodAndAction(reserved)
          && old.uid().equals(reserved.uid())
          && old.since().equals(reserved.since())) {
        return (ObjectNode) entries.remove(i);
      }
    }
    return Json.object();
  }

  /**
   * Reads a stored ledger.
   *
   * @throws IllegalArgumentException if the text is damaged or has another version
   */
  public static Ledger read(String text) {
    ObjectNode root = parse(text);
    try {
      return new Ledger(
          root.path("reservations").valueStream().map(LedgerFormat::reservation).toList(),
          map(root.path("zones"), JsonNode::asText),
          map(root.path("ran"), node -> node.asBoolean(true)),
          map(root.path("unrecorded"), node -> Instant.parse(node.asText())),
          hold(root),
          map(root.path("claims"), JsonNode::asText),
          root.path("losses").valueStream().map(LedgerFormat::loss).toList(),
          root.has("syncedAt") ? Instant.parse(text(root, "syncedAt")) : null);
    } catch (DateTimeException e) {
      throw new IllegalArgumentException("it holds a malformed time", e);
    }
  }

  private static ObjectNode parse(String text) {
    try {
      JsonNode root = Json.MAPPER.readTree(text);
      if (root.path("version").asInt() != VERSION) {
        throw new IllegalArgumentException("its version is not " + VERSION);
      }
      if (!root.path("reservations").isArray()) {
        throw new IllegalArgumentException("it has no list of reservations");
      }
      return (ObjectNode) root;
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException("it is not JSON", e);
    }
  }

  private static Reservation reservation(JsonNode node) {
    return new Reservation(
        PodName.parse(text(node, "pod"))
            .orElseThrow(() -> new IllegalArgumentException("it holds a malformed pod name")),
        text(node, "uid"),
        text(node, "zone"),
        constant(text(node, "purpose"), Purpose.UNRECOGNIZED),
        text(node, "resourceVersion"),
        Instant.parse(text(node, "since")),
        Instant.parse(text(node, "until")),
        node.path("repeated").asBoolean());
  }

  private static Loss loss(JsonNode node) {
    return new Loss(
        text(node, "pod"),
        text(node, "zone"),
        text(node, "claim"),
        Instant.parse(text(node, "since")),
        node.hasNonNull("flushed") ? Instant.parse(text(node, "flushed")) : null,
        node.path("hurried").asBoolean());
  }

  private static @Nullable Hold hold(JsonNode root) {
    JsonNode node = root.get("downscaleHold");
    if (node == null) {
      return null;
    }
    return new Hold(
        constant(text(node, "reason"), Hold.Reason.UNKNOWN),
        text(node, "evidence"),
        text(node, "next"),
        node.has("until") ? Instant.parse(text(node, "until")) : null);
  }

  private static <E extends Enum<E>> E constant(String name, E fallback) {
    return EnumSet.allOf(fallback.getDeclaringClass()).stream()
        .filter(value -> value.name().equals(name))
        .findFirst()
        .orElse(fallback);
  }

  private static String text(JsonNode node, String field) {
    if (!node.path(field).isTextual()) {
      throw new IllegalArgumentException("an entry has no " + field);
    }
    return node.path(field).asText();
  }

  private static <V> Map<String, V> map(JsonNode node, Function<JsonNode, V> value) {
    var map = new HashMap<String, V>();
    node.forEachEntry((key, child) -> map.put(key, value.apply(child)));
    return map;
  }
}

package io.zonestack.guard.model;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.topology.PodName;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** The ledger as JSON. Every release reads every earlier version. */
public final class LedgerFormat {
  private static final int VERSION = 1;
  private static final ObjectMapper JSON = new ObjectMapper();

  private LedgerFormat() {}

  public static String write(Ledger ledger) {
    ObjectNode root = JSON.createObjectNode().put("version", VERSION);
    ArrayNode reservations = root.putArray("reservations");
    for (Reservation held : ledger.reservations()) {
      reservations
          .addObject()
          .put("pod", held.pod().toString())
          .put("uid", held.uid())
          .put("zone", held.zone())
          .put("purpose", held.purpose().name())
          .put("resourceVersion", held.version())
          .put("since", held.since().toString())
          .put("until", held.until().toString())
          .put("repeated", held.repeated());
    }
    ObjectNode zones = root.putObject("zones");
    new TreeMap<>(ledger.zones()).forEach(zones::put);
    ObjectNode ran = root.putObject("ran");
    new TreeMap<>(ledger.ran()).forEach(ran::put);
    ObjectNode unrecorded = root.putObject("unrecorded");
    new TreeMap<>(ledger.unrecorded()).forEach((key, time) -> unrecorded.put(key, time.toString()));
    Hold hold = ledger.downscaleHold();
    if (hold != null) {
      ObjectNode node = root.putObject("downscaleHold");
      node.put("reason", hold.reason().name())
          .put("evidence", hold.evidence())
          .put("next", hold.next());
      if (hold.until() != null) {
        node.put("until", hold.until().toString());
      }
    }
    return root.toString();
  }

  /**
   * Reads what {@link #write} wrote.
   *
   * @throws IllegalArgumentException when the text is damaged or comes from a later release
   */
  public static Ledger read(String text) {
    try {
      JsonNode root = JSON.readTree(text);
      if (root.path("version").asInt() != VERSION) {
        throw new IllegalArgumentException("its version is not " + VERSION);
      }
      if (!root.path("reservations").isArray()) {
        throw new IllegalArgumentException("it has no list of reservations");
      }
      var reservations = new ArrayList<Reservation>();
      root.path("reservations").forEach(node -> reservations.add(reservation(node)));
      return new Ledger(
          reservations,
          map(root.path("zones"), JsonNode::asText),
          map(root.path("ran"), node -> node.asBoolean(true)),
          map(root.path("unrecorded"), node -> Instant.parse(node.asText())),
          root.has("downscaleHold") ? hold(root.path("downscaleHold")) : null);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException("it is not JSON", e);
    } catch (DateTimeException e) {
      throw new IllegalArgumentException("it holds a malformed time", e);
    }
  }

  private static Reservation reservation(JsonNode node) {
    return new Reservation(
        PodName.parse(text(node, "pod"))
            .orElseThrow(() -> new IllegalArgumentException("it holds a malformed pod name")),
        text(node, "uid"),
        text(node, "zone"),
        constant(Reservation.Purpose.values(), node, "purpose"),
        text(node, "resourceVersion"),
        Instant.parse(text(node, "since")),
        Instant.parse(text(node, "until")),
        node.path("repeated").asBoolean());
  }

  private static Hold hold(JsonNode node) {
    return new Hold(
        constant(Hold.Reason.values(), node, "reason"),
        text(node, "evidence"),
        text(node, "next"),
        node.has("until") ? Instant.parse(text(node, "until")) : null);
  }

  private static <E extends Enum<E>> E constant(E[] known, JsonNode node, String field) {
    return Arrays.stream(known)
        .filter(value -> value.name().equals(text(node, field)))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("it holds an unknown " + field));
  }

  private static String text(JsonNode node, String field) {
    if (!node.path(field).isTextual()) {
      throw new IllegalArgumentException("an entry has no " + field);
    }
    return node.path(field).asText();
  }

  private static <V> Map<String, V> map(JsonNode node, Function<JsonNode, V> value) {
    var map = new HashMap<String, V>();
    node.properties().forEach(entry -> map.put(entry.getKey(), value.apply(entry.getValue())));
    return map;
  }
}

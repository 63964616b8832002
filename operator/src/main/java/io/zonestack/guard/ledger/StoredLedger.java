package io.zonestack.guard.ledger;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.zonestack.guard.model.GroupId;
import io.zonestack.guard.model.GuardedSet;
import io.zonestack.guard.model.Ledger;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.UnknownStateException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A group's ledger as a ConfigMap.
 *
 * <p>While the ledger is in use, the same write gives it a finalizer. A deletion then waits until
 * the last reservation has ended, and so cannot let a second zone go down.
 *
 * @param damage why it cannot be read, in which case {@code ledger} is empty
 */
record StoredLedger(GroupId group, Ledger ledger, @Nullable String damage, boolean deleting) {
  static final String LABEL = "zonestack.io/ledger";
  private static final String GROUP = "zonestack.io/group";
  private static final String FINALIZER = "zonestack.io/reservations";
  private static final String DATA = "ledger.json";
  private static final Pattern NAME = Pattern.compile("[a-z0-9]([-a-z0-9]*[a-z0-9])?");

  static Key key(GroupId group) {
    String name = group.name();
    if (!NAME.matcher(name).matches()) {
      // A label value may hold characters that a name may not. The dot keeps the two forms apart.
      name = "x." + HexFormat.of().formatHex(name.getBytes(StandardCharsets.UTF_8));
    }
    return new Key(group.namespace(), "zonestack-ledger-" + group.type().word() + "-" + name);
  }

  /** Empty for a ConfigMap that has our label but is no group's ledger. */
  static Optional<StoredLedger> of(JsonNode object) {
    String name = object.at("/metadata/annotations").path(GROUP).asText();
    Key key = Key.of(object);
    return Arrays.stream(GroupId.Type.values())
        .map(kind -> new GroupId(key.namespace(), kind, name))
        .filter(group -> key(group).equals(key))
        .findFirst()
        .map(group -> of(group, object));
  }

  static StoredLedger of(GroupId group, JsonNode object) {
    boolean deleting = object.path("metadata").has("deletionTimestamp");
    try {
      return new StoredLedger(
          group, LedgerFormat.read(object.path("data").path(DATA).asText()), null, deleting);
    } catch (IllegalArgumentException e) {
      String damage =
          "the ledger in ConfigMap %s cannot be read, as %s: delete it to start a new one"
              .formatted(key(group), e.getMessage());
      return new StoredLedger(group, Ledger.EMPTY, damage, deleting);
    }
  }

  Ledger orThrow() {
    if (damage != null) {
      throw new UnknownStateException(damage);
    }
    return ledger;
  }

  /** Puts the ledger into the ConfigMap as it was read, keeping its resource version. */
  static ObjectNode write(ObjectNode object, GroupId group, Ledger ledger) {
    ObjectNode metadata = object.withObjectProperty("metadata");
    metadata.withObjectProperty("labels").put(LABEL, group.type().word());
    metadata.withObjectProperty("annotations").put(GROUP, group.name());
    ArrayNode finalizers = metadata.withArrayProperty("finalizers");
    finalizers.removeIf(finalizer -> finalizer.asText().equals(FINALIZER));
    if (ledger.inUse()) {
      finalizers.add(FINALIZER);
    }
    ObjectNode data = object.withObjectProperty("data");
    String previous = of(group, object).damage() == null ? data.path(DATA).asText() : null;
    data.put(DATA, LedgerFormat.write(ledger, previous));
    return object;
  }

  /** Makes the sets own the ConfigMap, so that it is deleted with the last of them. */
  static ObjectNode own(ObjectNode object, List<GuardedSet> sets) {
    if (!sets.isEmpty()) {
      ArrayNode owners = object.withObjectProperty("metadata").putArray("ownerReferences");
      for (GuardedSet set : sets) {
        owners.add(
            Json.tree(
                new OwnerReferenceBuilder()
                    .withApiVersion(Kind.STATEFUL_SET.apiVersion())
                    .withKind(Kind.STATEFUL_SET.kind())
                    .withName(set.name())
                    .withUid(set.uid())
                    .build()));
      }
    }
    return object;
  }
}

package io.zonestack.guard.ledger;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.guard.model.GroupId;
import io.zonestack.guard.model.GuardedSet;
import io.zonestack.guard.model.Ledger;
import io.zonestack.guard.model.LedgerFormat;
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
 * <p>While it is in use it carries a finalizer, set in the same write. Deleting it then waits until
 * the last reservation has ended, and so opens no hole.
 *
 * @param damage why it cannot be read; {@code ledger} is empty then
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
      // A label's value may hold what an object's name may not. No plain name has a dot.
      name = "x." + HexFormat.of().formatHex(name.getBytes(StandardCharsets.UTF_8));
    }
    return new Key(group.namespace(), "zonestack-ledger-" + group.kind().word() + "-" + name);
  }

  /** Empty for a ConfigMap that has our label but is no group's ledger. */
  static Optional<StoredLedger> of(JsonNode object) {
    JsonNode metadata = object.path("metadata");
    Key key = Key.of(object);
    return Arrays.stream(GroupId.Kind.values())
        .map(
            kind ->
                new GroupId(
                    key.namespace(), kind, metadata.path("annotations").path(GROUP).asText()))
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
          "the ledger in ConfigMap "
              + key(group)
              + " cannot be read, as "
              + e.getMessage()
              + ": delete it to start a new one";
      return new StoredLedger(group, Ledger.EMPTY, damage, deleting);
    }
  }

  Ledger orThrow() {
    if (damage != null) {
      throw new UnknownStateException(damage);
    }
    return ledger;
  }

  /** Puts the ledger into the ConfigMap as it was read, whose resource version stays. */
  static ObjectNode write(ObjectNode object, GroupId group, Ledger ledger) {
    ObjectNode metadata = object.withObjectProperty("metadata");
    metadata.withObjectProperty("labels").put(LABEL, group.kind().word());
    metadata.withObjectProperty("annotations").put(GROUP, group.name());
    ArrayNode finalizers = metadata.withArrayProperty("finalizers");
    finalizers.removeIf(finalizer -> finalizer.asText().equals(FINALIZER));
    if (ledger.inUse()) {
      finalizers.add(FINALIZER);
    }
    object.withObjectProperty("data").put(DATA, LedgerFormat.write(ledger));
    return object;
  }

  /** Makes the ledger go with the last of its sets. */
  static ObjectNode own(ObjectNode object, List<GuardedSet> sets) {
    if (!sets.isEmpty()) {
      ArrayNode owners = object.withObjectProperty("metadata").putArray("ownerReferences");
      for (GuardedSet set : sets) {
        owners
            .addObject()
            .put("apiVersion", Kind.STATEFUL_SET.apiVersion())
            .put("kind", Kind.STATEFUL_SET.kind())
            .put("name", set.name())
            .put("uid", set.uid());
      }
    }
    return object;
  }
}

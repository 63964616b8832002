package io.zonestack.api;

/**
 * The CRD's rules about zones, in CEL. They refuse only what the operator would refuse too.
 *
 * <p>Each rule passes an update that leaves its fields as they were. Kubernetes 1.30 does not do
 * that for a write of the status, so a stack that was stored before the rule would never get one.
 *
 * <p>The API server estimates the cost of {@code a == b} from the longest strings that a request
 * can hold, which is over its budget in a loop. So the rules say {@code a in [b]}.
 */
final class ZoneRules {
  private static final String EXEMPT_SPEC =
      "self.?managementState.orValue('') == 'Unmanaged'"
          + " || !has(self.replication) || !has(self.replication.zones)";
  private static final String SAME_ZONES =
      "self.replication.zones == oldSelf.?replication.?zones.orValue([])";
  private static final String UNLESS_EXEMPT = EXEMPT_SPEC + " || " + SAME_ZONES + " || ";
  private static final String FACTOR =
      "self.replication.?factor.orValue(self.size == '1x.demo' ? 1 : 3)";
  private static final String OLD_FACTOR =
      "oldSelf.?replication.?factor.orValue(oldSelf.?size.orValue('') == '1x.demo' ? 1 : 3)";

  static final String ENOUGH_VALUES =
      EXEMPT_SPEC
          + (" || " + SAME_ZONES + " && " + FACTOR + " == " + OLD_FACTOR)
          + " || self.replication.zones.all(z, !has(z.values) || size(z.values) == 0"
          + (" || size(z.values) >= " + FACTOR + ")");

  static final String DISTINCT_VALUES =
      UNLESS_EXEMPT
          + "self.replication.zones.all(z, !has(z.values)"
          + " || z.values.all(a, z.values.exists_one(b, a in [b])))";

  static final String DISTINCT_KEYS =
      UNLESS_EXEMPT
          + "self.replication.zones.all(a,"
          + " self.replication.zones.exists_one(b, a.topologyKey in [b.topologyKey]))";

  static final String ONE_PINNED_KEY =
      UNLESS_EXEMPT
          + "size(self.replication.zones.filter(z, has(z.values) && size(z.values) > 0)) <= 1";

  /** Until an ingester has run, the operator lets a key or a value be corrected. */
  private static final String UNLESS_EXEMPT_OR_IDLE =
      "self.spec.?managementState.orValue('') == 'Unmanaged'"
          + " || !self.?status.?applied.?layout.hasValue() || !has(self.status.components)"
          + " || !self.status.components.exists(c, c.name == 'ingester' && c.ready > 0) || ";

  private static final String HAS_ZONES =
      "has(self.spec.replication) && has(self.spec.replication.zones)";
  private static final String HAD_ZONES =
      "has(oldSelf.spec.replication) && has(oldSelf.spec.replication.zones)";

  /** The applied keys pass too, so that an edit which only the operator refused can be undone. */
  static final String SAME_KEYS =
      UNLESS_EXEMPT_OR_IDLE
          + ("(" + HAS_ZONES + " ? self.spec.replication.zones.map(z, z.topologyKey) : []) in [")
          + (HAD_ZONES + " ? oldSelf.spec.replication.zones.map(z, z.topologyKey) : [],")
          + " self.status.applied.?topologyKeys.orValue([])]";

  private static final String ANY_VALUES =
      ".spec.replication.zones.exists(z, has(z.values) && size(z.values) > 0)";

  /** During a move from spread to pinned, only the operator knows whether it can be taken back. */
  static final String STAYS_PINNED =
      UNLESS_EXEMPT_OR_IDLE
          + "self.status.applied.layout != 'Pinned' || has(self.status.transition)"
          + (" || " + HAS_ZONES + " && self" + ANY_VALUES)
          + (" || !(" + HAD_ZONES + " && oldSelf" + ANY_VALUES + ")");

  private ZoneRules() {}
}

package io.zonestack.guard.model;

import java.util.List;

/**
 * The action may go ahead once {@code ledger} has been stored by compare-and-set.
 *
 * @param pods the pods to act on: to delete in a rollout, to prepare in a downscale
 */
public record Allow(Ledger ledger, List<PodSnapshot> pods) implements Decision {}

package io.zonestack.guard.model;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the guards need to know of a StatefulSet.
 *
 * @param group the group that it is in, if its namespace is guarded
 * @param updateRevision null until the StatefulSet controller has seen the latest spec
 * @param zoned whether its pods get a zone annotation
 * @param templateZone the zone annotation of its pod template, if it has one
 * @param podLabels the labels that its selector requires of a pod
 * @param templateLabels all labels of its pod template
 * @param minReady how long a pod must have been ready to count as up
 * @param claimTemplates the names of its volume claim templates
 */
public record GuardedSet(
    GroupId group,
    String name,
    String uid,
    String resourceVersion,
    OrdinalRange ordinals,
    boolean onDelete,
    @Nullable String updateRevision,
    @Nullable String currentRevision,
    boolean zoned,
    @Nullable String templateZone,
    Map<String, String> podLabels,
    Map<String, String> templateLabels,
    Duration minReady,
    List<String> claimTemplates,
    DisruptionPolicy policy) {}

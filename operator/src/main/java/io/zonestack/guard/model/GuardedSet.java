package io.zonestack.guard.model;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the guards need of a StatefulSet.
 *
 * @param version its resource version
 * @param updateRevision null while the StatefulSet controller has not seen the latest spec
 * @param zoned whether its pods get a zone annotation
 * @param templateZone the zone that stands in its pod template, if one does
 * @param podLabels the labels that its selector asks of a pod
 * @param claims the names of its volume claim templates
 */
public record GuardedSet(
    String name,
    String uid,
    String version,
    Ordinals ordinals,
    boolean onDelete,
    @Nullable String updateRevision,
    @Nullable String currentRevision,
    boolean zoned,
    @Nullable String templateZone,
    Map<String, String> podLabels,
    List<String> claims,
    DisruptionPolicy settings) {}

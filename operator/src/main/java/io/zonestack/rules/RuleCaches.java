package io.zonestack.rules;

import io.zonestack.kube.Kind;
import io.zonestack.kube.ListSelector;
import io.zonestack.kube.UnknownStateException;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.kube.watch.Cache;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The rule resources in the operator's scope, and the labels of their namespaces. */
final class RuleCaches {
  private static final List<Kind> KINDS = List.of(Kind.ALERTING_RULE, Kind.RECORDING_RULE);
  private static final String METADATA =
      "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1";

  private final OperatorContext context;
  final List<Cache<RuleResource>> caches;

  RuleCaches(OperatorContext context) {
    this.context = context;
    caches =
        KINDS.stream()
            .map(
                kind ->
                    context
                        .watches()
                        .open(
                            ListSelector.of(kind).metadataOnly(),
                            object -> RuleResource.of(kind, object)))
            .toList();
  }

  List<RuleResource> all() {
    return caches.stream().flatMap(cache -> cache.list().stream()).toList();
  }

  Optional<RuleResource> get(RuleResource.Id id) {
    return caches.get(KINDS.indexOf(id.kind())).get(id.key());
  }

  /** Is empty while the cache of namespaces lags behind that of rules. */
  Optional<Map<String, String>> namespaceLabels(RuleResource rule) {
    return context.namespaces().get("", rule.namespace());
  }

  /**
   * The files of a namespace's resources, from the API server itself. Only this shows that a
   * resource is gone, because a cache also lacks it when its list has failed.
   */
  Set<String> liveFiles(String namespace) {
    Set<String> files = new HashSet<>();
    for (Kind kind : context.scope().covers(namespace) ? KINDS : List.<Kind>of()) {
      try {
        context
            .rest()
            .readList(
                kind.path(namespace),
                METADATA,
                item -> files.add(RuleResource.of(kind, item).file()));
      } catch (IOException e) {
        throw new UnknownStateException("cannot list " + kind.plural() + " in " + namespace);
      }
    }
    return files;
  }
}

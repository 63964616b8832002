package io.zonestack.bench;

/** The API paths of the kinds that the benchmark reads and writes. */
enum Resource {
  POD("api/v1", "pods"),
  NODE("api/v1", "nodes"),
  SECRET("api/v1", "secrets"),
  CONFIG_MAP("api/v1", "configmaps"),
  STATEFUL_SET("apis/apps/v1", "statefulsets"),
  DEPLOYMENT("apis/apps/v1", "deployments"),
  STACK("apis/zonestack.io/v1", "zonestacks"),
  ALERTING_RULE("apis/zonestack.io/v1", "alertingrules");

  private final String prefix;
  private final String plural;

  Resource(String prefix, String plural) {
    this.prefix = prefix;
    this.plural = plural;
  }

  /** The path of the collection in a namespace, or in all namespaces if that is empty. */
  String path(String namespace) {
    return prefix + (namespace.isEmpty() ? "" : "/namespaces/" + namespace) + "/" + plural;
  }

  String path(ObjectKey key) {
    return path(key.namespace()) + "/" + key.name();
  }
}

package io.zonestack.rules;

/**
 * Where a resource's groups are stored in Loki, and on what terms.
 *
 * @param tenant the tenant's id
 * @param confined whether the rules are held to the logs of their own namespace
 */
record Placement(String file, String tenant, boolean confined) {
  /** The Kubernetes namespace of the resource. */
  String namespace() {
    return RuleResource.namespaceOf(file);
  }
}

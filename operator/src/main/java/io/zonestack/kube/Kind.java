package io.zonestack.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.net.URLEncoder;
import java.util.Set;

/** A Kubernetes kind, with what is needed to build its REST paths. */
public record Kind(String apiVersion, String kind, String plural, boolean namespaced) {
  public static final Kind POD = new Kind("v1", "Pod", "pods", true);
  public static final Kind NODE = new Kind("v1", "Node", "nodes", false);
  public static final Kind NAMESPACE = new Kind("v1", "Namespace", "namespaces", false);
  public static final Kind EVENT = new Kind("v1", "Event", "events", true);
  public static final Kind SECRET = new Kind("v1", "Secret", "secrets", true);
  public static final Kind CONFIG_MAP = new Kind("v1", "ConfigMap", "configmaps", true);
  public static final Kind SERVICE = new Kind("v1", "Service", "services", true);
  public static final Kind SERVICE_ACCOUNT =
      new Kind("v1", "ServiceAccount", "serviceaccounts", true);
  public static final Kind PVC =
      new Kind("v1", "PersistentVolumeClaim", "persistentvolumeclaims", true);
  public static final Kind PV = new Kind("v1", "PersistentVolume", "persistentvolumes", false);
  public static final Kind DEPLOYMENT = new Kind("apps/v1", "Deployment", "deployments", true);
  public static final Kind STATEFUL_SET = new Kind("apps/v1", "StatefulSet", "statefulsets", true);
  public static final Kind PDB =
      new Kind("policy/v1", "PodDisruptionBudget", "poddisruptionbudgets", true);
  public static final Kind HPA =
      new Kind("autoscaling/v2", "HorizontalPodAutoscaler", "horizontalpodautoscalers", true);
  public static final Kind LEASE = new Kind("coordination.k8s.io/v1", "Lease", "leases", true);
  public static final Kind CLUSTER_ROLE =
      new Kind("rbac.authorization.k8s.io/v1", "ClusterRole", "clusterroles", false);
  public static final Kind CLUSTER_ROLE_BINDING =
      new Kind("rbac.authorization.k8s.io/v1", "ClusterRoleBinding", "clusterrolebindings", false);
  public static final Kind INGRESS = new Kind("networking.k8s.io/v1", "Ingress", "ingresses", true);
  public static final Kind NETWORK_POLICY =
      new Kind("networking.k8s.io/v1", "NetworkPolicy", "networkpolicies", true);
  public static final Kind ROUTE = new Kind("route.openshift.io/v1", "Route", "routes", true);
  public static final Kind CLUSTER_PROXY =
      new Kind("config.openshift.io/v1", "Proxy", "proxies", false);
  public static final Kind POD_MONITOR =
      new Kind("monitoring.coreos.com/v1", "PodMonitor", "podmonitors", true);
  public static final Kind PROMETHEUS_RULE =
      new Kind("monitoring.coreos.com/v1", "PrometheusRule", "prometheusrules", true);
  public static final Kind ALERTING_RULE =
      new Kind("zonestack.io/v1", "AlertingRule", "alertingrules", true);
  public static final Kind RECORDING_RULE =
      new Kind("zonestack.io/v1", "RecordingRule", "recordingrules", true);
  public static final Kind STACK = new Kind("zonestack.io/v1", "ZoneStack", "zonestacks", true);
  public static final Kind ZONE_AUTOSCALER =
      new Kind("zonestack.io/v1", "ZoneAutoscaler", "zoneautoscalers", true);

  /**
   * Whether most stacks do without this kind. The roles of an earlier release do not grant it, and
   * a cluster may not serve it, so failing to list it must stop nothing else.
   */
  public boolean isOptional() {
    return Set.of(
            INGRESS,
            NETWORK_POLICY,
            ROUTE,
            POD_MONITOR,
            PROMETHEUS_RULE,
            ALERTING_RULE,
            RECORDING_RULE)
        .contains(this);
  }

  /** Whether a CRD defines this kind. Kubernetes' own groups have no dot, or end in k8s.io. */
  public boolean isCustomResource() {
    return apiVersion.contains(".") && !apiVersion.contains(".k8s.io/");
  }

  /** The path that lists this kind in a namespace. An empty namespace means all namespaces. */
  public String path(String namespace) {
    return (apiVersion.contains("/") ? "apis/" : "api/")
        + apiVersion
        + (namespaced && !namespace.isEmpty() ? "/namespaces/" + segment(namespace) : "")
        + "/"
        + plural;
  }

  public String path(Key key) {
    return path(key.namespace()) + "/" + segment(key.name());
  }

  /** Returns a new object that has only its apiVersion, kind, namespace and name. */
  public ObjectNode skeleton(Key key) {
    ObjectNode object = Json.object().put("apiVersion", apiVersion).put("kind", kind);
    ObjectNode metadata = object.putObject("metadata").put("name", key.name());
    if (namespaced) {
      metadata.put("namespace", key.namespace());
    }
    return object;
  }

  /** Escapes a name. Users and webhook callers choose names, and none may lead to another path. */
  private static String segment(String name) {
    if (name.isEmpty() || name.equals(".") || name.equals("..") || name.contains("/")) {
      throw new IllegalArgumentException("not an object's name: \"" + name + "\"");
    }
    return URLEncoder.encode(name, UTF_8).replace("+", "%20");
  }
}

package io.zonestack.install;

import io.fabric8.kubernetes.api.model.rbac.PolicyRule;
import io.fabric8.kubernetes.api.model.rbac.PolicyRuleBuilder;
import io.zonestack.stack.GatewayAuthorizer;
import java.util.List;

/** Every right that the operator holds, grouped by where it applies. */
public final class Permissions {
  private static final String CORE = "";
  private static final String APPS = "apps";
  private static final String RBAC = "rbac.authorization.k8s.io";
  private static final String OURS = "zonestack.io";
  private static final String RULES = "alertingrules recordingrules";
  private static final String READ = "get list watch";
  private static final String MANAGE = READ + " create patch delete";

  private Permissions() {}

  /** Rights on objects that have no namespace. */
  public static List<PolicyRule> cluster() {
    String configurations = "mutatingwebhookconfigurations validatingwebhookconfigurations";
    return List.of(
        rule(CORE, "namespaces nodes", READ),
        // A volume says whether it ties its pod to a zone.
        rule(CORE, "persistentvolumes", "get"),
        // Stacks in the OpenShift modes inherit the cluster's proxy.
        named(rule("config.openshift.io", "proxies", "get"), "cluster"),
        // Server-side apply names its object, so even creation can be limited to one name.
        named(rule("admissionregistration.k8s.io", configurations, MANAGE), Installation.NAME),
        named(rule(RBAC, "clusterrolebindings", "get create patch delete"), GatewayAuthorizer.NAME),
        named(rule(RBAC, "clusterroles", "get bind"), GatewayAuthorizer.NAME),
        // A stack's status says whether its gateway may review tokens, whoever has granted that.
        rule("authorization.k8s.io", "subjectaccessreviews", "create"));
  }

  /** What a gateway in one of the OpenShift modes needs. */
  static List<PolicyRule> gateway() {
    return List.of(
        rule("authentication.k8s.io", "tokenreviews", "create"),
        rule("authorization.k8s.io", "subjectaccessreviews", "create"));
  }

  /** The right to read the UID of the ClusterRole that owns the webhook configurations. */
  static PolicyRule readClusterRoles() {
    return rule(RBAC, "clusterroles", "get");
  }

  /** The right to find that ClusterRole under OLM, which generates its name and labels it. */
  public static PolicyRule findClusterRoles() {
    return rule(RBAC, "clusterroles", "get list");
  }

  /** Rights in each watched namespace. */
  public static List<PolicyRule> watched() {
    return List.of(
        rule(CORE, "pods", READ + " patch delete"),
        // A stack's status quotes Loki's own error about the object store.
        rule(CORE, "pods/log", "get"),
        rule(CORE, "events", "create"),
        // Without list and watch, no Secret is ever read but those that a resource names.
        // The writes are for those that a stack owns: its certificates, and its gateway's files.
        rule(CORE, "secrets", "get create update delete"),
        rule("networking.k8s.io", "ingresses networkpolicies", MANAGE),
        rule("route.openshift.io", "routes", MANAGE),
        rule("monitoring.coreos.com", "podmonitors prometheusrules", MANAGE),
        rule(CORE, "configmaps", MANAGE + " update"),
        rule(CORE, "serviceaccounts services", MANAGE),
        rule(CORE, "persistentvolumeclaims", READ + " patch"),
        rule(APPS, "deployments statefulsets", MANAGE),
        rule(APPS, "statefulsets/status", "patch"),
        rule(APPS, "replicasets", READ + " patch"),
        rule(APPS, "deployments/scale replicasets/scale statefulsets/scale", "get patch"),
        rule("policy", "poddisruptionbudgets", MANAGE),
        rule("autoscaling", "horizontalpodautoscalers", MANAGE),
        rule("rollout-operator.grafana.com", "zoneawarepoddisruptionbudgets", "list watch"),
        rule(OURS, "zonestacks", READ),
        rule(OURS, RULES, READ),
        rule(OURS, "alertingrules/status recordingrules/status", "patch"),
        rule(OURS, "zoneautoscalers", MANAGE),
        rule(OURS, "zoneautoscalers/status zonestacks/status", "patch"),
        // Some clusters, such as OpenShift, require this to set blockOwnerDeletion on a child.
        rule(OURS, "zonestacks/finalizers", "update"));
  }

  /** Rights in the operator's own namespace: its Lease, its certificate and its image. */
  static List<PolicyRule> home() {
    String coordination = "coordination.k8s.io";
    return List.of(
        // Gateways run the image of the operator's own pod.
        rule(CORE, "pods", "get"),
        rule(coordination, "leases", "create"),
        named(rule(coordination, "leases", READ + " update"), Installation.NAME),
        rule(CORE, "secrets", "create"),
        named(rule(CORE, "secrets", READ + " update"), "zonestack-webhook-tls"));
  }

  /** What Kubernetes' {@code view} role gains. */
  static List<PolicyRule> view() {
    return List.of(rule(OURS, RULES + " zoneautoscalers zonestacks", READ));
  }

  /** What Kubernetes' {@code edit} and {@code admin} roles gain. They cannot write status. */
  static List<PolicyRule> edit() {
    return List.of(
        rule(OURS, RULES + " zoneautoscalers zonestacks", MANAGE + " update deletecollection"),
        rule(OURS, "zonestacks/scale", "get update patch"));
  }

  static PolicyRule named(PolicyRule rule, String name) {
    return rule.edit().withResourceNames(name).build();
  }

  private static PolicyRule rule(String group, String resources, String verbs) {
    return new PolicyRuleBuilder()
        .withApiGroups(group)
        .withResources(resources.split(" "))
        .withVerbs(verbs.split(" "))
        .build();
  }
}

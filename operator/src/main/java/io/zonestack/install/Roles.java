package io.zonestack.install;

import static io.zonestack.install.Installation.NAME;
import static io.zonestack.install.Installation.metadata;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ServiceAccountBuilder;
import io.fabric8.kubernetes.api.model.rbac.ClusterRole;
import io.fabric8.kubernetes.api.model.rbac.ClusterRoleBindingBuilder;
import io.fabric8.kubernetes.api.model.rbac.ClusterRoleBuilder;
import io.fabric8.kubernetes.api.model.rbac.PolicyRule;
import io.fabric8.kubernetes.api.model.rbac.RoleBindingBuilder;
import io.fabric8.kubernetes.api.model.rbac.RoleBuilder;
import io.fabric8.kubernetes.api.model.rbac.RoleRef;
import io.fabric8.kubernetes.api.model.rbac.Subject;
import io.zonestack.stack.GatewayAuthorizer;
import java.util.ArrayList;
import java.util.List;

/** The operator's service account, the roles that hold its {@link Permissions}, and bindings. */
final class Roles {
  private static final String RBAC = "rbac.authorization.k8s.io";
  private static final String WORKLOADS = NAME + "-workloads";

  private Roles() {}

  static List<HasMetadata> objects(InstallSettings settings) {
    String home = settings.namespace();
    Subject account = new Subject(null, "ServiceAccount", NAME, home);
    List<PolicyRule> cluster = new ArrayList<>(Permissions.cluster());
    cluster.add(Permissions.named(Permissions.readClusterRoles(), NAME));

    List<HasMetadata> objects = new ArrayList<>();
    objects.add(new ServiceAccountBuilder().withMetadata(metadata(NAME, home)).build());
    objects.add(clusterRole(NAME, cluster));
    objects.add(bindEverywhere(NAME, account));
    objects.add(clusterRole(WORKLOADS, Permissions.watched()));
    if (settings.watchNamespaces().isEmpty()) {
      objects.add(bindEverywhere(WORKLOADS, account));
    }
    for (String namespace : settings.watchNamespaces()) {
      objects.add(bindIn(namespace, new RoleRef(RBAC, "ClusterRole", WORKLOADS), account));
    }
    objects.add(
        new RoleBuilder().withMetadata(metadata(NAME, home)).withRules(Permissions.home()).build());
    objects.add(bindIn(home, new RoleRef(RBAC, "Role", NAME), account));
    objects.add(clusterRole(GatewayAuthorizer.NAME, Permissions.gateway()));
    objects.add(aggregated("view", Permissions.view()));
    objects.add(aggregated("edit", Permissions.edit()));
    return objects;
  }

  private static ClusterRole clusterRole(String name, List<PolicyRule> rules) {
    return new ClusterRoleBuilder().withMetadata(metadata(name, null)).withRules(rules).build();
  }

  private static HasMetadata aggregated(String builtIn, List<PolicyRule> rules) {
    ClusterRole role = clusterRole(NAME + "-" + builtIn, rules);
    role.getMetadata().getLabels().put(RBAC + "/aggregate-to-" + builtIn, "true");
    return role;
  }

  private static HasMetadata bindEverywhere(String role, Subject account) {
    return new ClusterRoleBindingBuilder()
        .withMetadata(metadata(bindingName(role, account), null))
        .withRoleRef(new RoleRef(RBAC, "ClusterRole", role))
        .withSubjects(account)
        .build();
  }

  private static HasMetadata bindIn(String namespace, RoleRef role, Subject account) {
    return new RoleBindingBuilder()
        .withMetadata(metadata(bindingName(role.getName(), account), namespace))
        .withRoleRef(role)
        .withSubjects(account)
        .build();
  }

  /**
   * Adds the namespace to a binding's name. Otherwise a second install would overwrite the first
   * one's bindings, and then refuse to start, leaving no working operator.
   */
  private static String bindingName(String role, Subject account) {
    String home = account.getNamespace();
    return home.equals(InstallSettings.DEFAULT_NAMESPACE) ? role : role + ":" + home;
  }
}

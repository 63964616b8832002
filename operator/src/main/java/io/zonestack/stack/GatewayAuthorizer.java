package io.zonestack.stack;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.authorization.v1.SubjectAccessReviewBuilder;
import io.fabric8.kubernetes.api.model.rbac.ClusterRoleBindingBuilder;
import io.fabric8.kubernetes.api.model.rbac.Subject;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.api.Keys;
import io.zonestack.health.Verdict;
import io.zonestack.kube.Generation;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.Rest;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.kube.controller.WorkQueue;
import io.zonestack.kube.watch.Cache;
import io.zonestack.kube.watch.Trim;
import io.zonestack.plan.GatewayPlan;
import io.zonestack.stack.model.ConditionDetail;
import io.zonestack.stack.model.StackRefusedException;
import io.zonestack.stack.transition.SettingsInForce;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the one ClusterRoleBinding that lets gateways review tokens, and tells whether a gateway
 * may. The right reaches beyond a namespace, so only those that an administrator lists get it.
 *
 * <p>The subjects follow the gateways that run, and not the specs, so that an edit which is refused
 * takes nothing from a working gateway.
 */
public final class GatewayAuthorizer {
  /** The name of the ClusterRole, and of the binding. */
  public static final String NAME = "zonestack-gateway-authorizer";

  /** The namespaces of the OpenShift collectors' own stacks, as a flag's value. */
  public static final String DEFAULT_NAMESPACES = "openshift-logging,netobserv";

  private static final Logger LOG = LoggerFactory.getLogger(GatewayAuthorizer.class);
  private static final Key KEY = new Key("", NAME);

  /** The binding is not watched, so an edit by hand is undone after this long. */
  private static final Duration RECHECK = Duration.ofSeconds(15);

  private final OperatorContext context;
  private final Cache<Deployment> deployments;
  private final Set<String> listed;

  private final WorkQueue<String> queue;
  private volatile boolean blocked;

  GatewayAuthorizer(OperatorContext context, Cache<Deployment> deployments, Set<String> listed) {
    this.context = context;
    this.deployments = deployments;
    this.listed = listed;

    queue =
        context.leaderQueue("stack", 1, List.of(deployments, context.stacks()), unused -> sync());
    deployments.onChange((key, before, after) -> changedIn(key.namespace()));
    context.stacks().onChange((key, before, after) -> changedIn(key.namespace()));
    queue.add(NAME);
  }

  /**
   * Whether a stack's gateway may review tokens, whoever has granted that. It waits while the
   * operator is about to.
   */
  Verdict judge(Key stack, String account) {
    String namespace = stack.namespace();
    try {
      if (may(namespace, account, "authentication.k8s.io", "tokenreviews")
          && may(namespace, account, "authorization.k8s.io", "subjectaccessreviews")) {
        return Verdict.succeeded("Ready", "the gateway may review tokens");
      }
    } catch (KubernetesClientException e) {
      if (e.getCode() != 403) {
        throw e;
      }
      ConditionDetail missing = StackRefusedException.rightsMissing(e).detail();
      return Verdict.failed(missing.reason(), missing.message());
    }
    if (listed.contains(namespace) && !blocked) {
      changedIn(namespace);
      return Verdict.waiting(
          "GrantingTokenReview", "the gateway is being added to ClusterRoleBinding " + NAME);
    }
    String way =
        listed.contains(namespace)
            ? "find in the operator's log why it cannot write ClusterRoleBinding " + NAME
            : "add " + namespace + " to the operator's --token-review-namespaces";
    return Verdict.failed(
        "TokenReviewForbidden",
        "spec.tenants.mode: the gateway may not review tokens, so it refuses every request; ask a cluster administrator to %s, or to run `kubectl create clusterrolebinding %s:%s --clusterrole %s --serviceaccount %2$s:%3$s`"
            .formatted(way, namespace, account, NAME));
  }

  private boolean may(String namespace, String account, String group, String resource) {
    var question =
        new SubjectAccessReviewBuilder()
            .withNewSpec()
            .withUser("system:serviceaccount:" + namespace + ":" + account)
            .withGroups(
                "system:serviceaccounts",
                "system:serviceaccounts:" + namespace,
                "system:authenticated")
            .withNewResourceAttributes()
            .withGroup(group)
            .withResource(resource)
            .withVerb("create")
            .endResourceAttributes()
            .endSpec()
            .build();
    return context.client().resource(question).create().getStatus().getAllowed();
  }

  private void changedIn(String namespace) {
    if (listed.contains(namespace)) {
      queue.addAfter(NAME, Duration.ofMillis(200));
    }
  }

  private void sync() {
    List<Subject> subjects = subjects();
    if (!subjects.isEmpty()) {
      queue.addAfter(NAME, RECHECK);
    }
    try {
      write(subjects);
    } catch (KubernetesClientException e) {
      if (!Rest.isRefusal(e)) {
        throw e;
      }
      // The roles of an earlier release forbid even the read, which matters only to a gateway.
      if (!subjects.isEmpty()) {
        block(Rest.messageOf(e));
      }
    }
  }

  private void write(List<Subject> subjects) {
    Rest rest = context.leaderRest();
    ObjectNode live = rest.get(Kind.CLUSTER_ROLE_BINDING, KEY).orElse(null);
    if (live != null && !Keys.MANAGER.equals(Trim.labels(live).get(Keys.MANAGED_BY))) {
      block("someone else has made it; delete it, or bind under another name");
      return;
    }
    if (!subjects.isEmpty()) {
      ObjectNode role = rest.get(Kind.CLUSTER_ROLE, KEY).orElse(null);
      if (role == null) {
        block(
            "the ClusterRole of that name is missing; apply the roles that `zonestack install` prints");
        return;
      }
      ObjectNode wanted = binding(subjects, Generation.of(role).uid());
      if (live == null
          || Stream.of("/subjects", "/metadata/ownerReferences")
              .anyMatch(field -> !live.at(field).equals(wanted.at(field)))) {
        rest.apply(Kind.CLUSTER_ROLE_BINDING, wanted);
        LOG.info(
            "Gateways that may review tokens: {}",
            subjects.stream().map(each -> each.getNamespace() + "/" + each.getName()).toList());
      }
    } else if (live != null) {
      rest.delete(Kind.CLUSTER_ROLE_BINDING, KEY, Generation.of(live).uid(), "Background");
      LOG.info("No gateway needs to review tokens any more");
    }
    blocked = false;
  }

  private void block(String why) {
    if (!blocked) {
      LOG.warn("Cannot write ClusterRoleBinding {}: {}", NAME, why);
    }
    blocked = true;
  }

  @SuppressWarnings("deprecation") // GatewayPlan is internal to zonestack, as the operator is.
  private List<Subject> subjects() {
    List<Subject> subjects = new ArrayList<>();
    for (String namespace : new TreeSet<>(listed)) {
      new TreeMap<>(context.stacks().byName(namespace))
          .forEach(
              (stack, generation) -> {
                String gateway = GatewayPlan.nameIn(stack);
                deployments
                    .get(namespace, gateway)
                    .filter(
                        live ->
                            live.hasOwnerReferenceFor(generation.uid())
                                && live.getMetadata()
                                    .getAnnotations()
                                    .containsKey(SettingsInForce.REVIEWS_TOKENS_ANNOTATION))
                    .ifPresent(
                        live ->
                            subjects.add(new Subject(null, "ServiceAccount", gateway, namespace)));
              });
    }
    return subjects;
  }

  /**
   * The ClusterRole owns its binding, so that an uninstall removes both. The operator's own role
   * would not do, because OLM replaces that in an upgrade.
   */
  private static ObjectNode binding(List<Subject> subjects, String roleUid) {
    return Json.tree(
        new ClusterRoleBindingBuilder()
            .withNewMetadata()
            .withName(NAME)
            .addToLabels(Keys.MANAGED_BY, Keys.MANAGER)
            .addNewOwnerReference()
            .withApiVersion(Kind.CLUSTER_ROLE.apiVersion())
            .withKind(Kind.CLUSTER_ROLE.kind())
            .withName(NAME)
            .withUid(roleUid)
            .endOwnerReference()
            .endMetadata()
            .withNewRoleRef("rbac.authorization.k8s.io", "ClusterRole", NAME)
            .withSubjects(subjects)
            .build());
  }
}

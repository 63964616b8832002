package io.zonestack.install;

import static io.zonestack.install.Installation.LABELS;
import static io.zonestack.install.Installation.NAME;
import static io.zonestack.install.Installation.metadata;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.ContainerPortBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarSourceBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.Probe;
import io.fabric8.kubernetes.api.model.ProbeBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.api.model.TopologySpreadConstraint;
import io.fabric8.kubernetes.api.model.TopologySpreadConstraintBuilder;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyIngressRuleBuilder;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudgetBuilder;
import java.util.ArrayList;
import java.util.List;

/** The operator's Deployment, Service, PodDisruptionBudget and optional NetworkPolicy. */
final class OperatorDeployment {
  private static final int HTTP_PORT = 8080;
  private static final int WEBHOOK_PORT = 9443;

  private OperatorDeployment() {}

  static List<HasMetadata> objects(InstallSettings settings) {
    List<HasMetadata> objects = new ArrayList<>();
    objects.add(service(settings.namespace()));
    objects.add(budget(settings.namespace()));
    if (!settings.apiServerCidrs().isEmpty()) {
      objects.add(networkPolicy(settings));
    }
    objects.add(deployment(settings));
    return objects;
  }

  private static HasMetadata deployment(InstallSettings settings) {
    return new DeploymentBuilder()
        .withMetadata(metadata(NAME, settings.namespace()))
        .withNewSpec()
        .withReplicas(2)
        .withSelector(selector())
        .withNewStrategy()
        .withType("RollingUpdate")
        .withNewRollingUpdate()
        .withNewMaxSurge(1)
        .withNewMaxUnavailable(0)
        .endRollingUpdate()
        .endStrategy()
        .withNewTemplate()
        .withNewMetadata()
        .withLabels(LABELS)
        .addToAnnotations("cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes", "tmp")
        .endMetadata()
        .withSpec(pod(settings))
        .endTemplate()
        .endSpec()
        .build();
  }

  /** The pod names no user ID: the image has one, and OpenShift is free to assign another. */
  private static PodSpec pod(InstallSettings settings) {
    return new PodSpecBuilder()
        .withServiceAccountName(NAME)
        // A Service named zonestack-* would otherwise set ZONESTACK_* variables, which are flags.
        .withEnableServiceLinks(false)
        .withNewSecurityContext()
        .withRunAsNonRoot(true)
        .withNewSeccompProfile(/* localhostProfile= */ null, "RuntimeDefault")
        .endSecurityContext()
        .withTopologySpreadConstraints(
            spread("topology.kubernetes.io/zone"), spread("kubernetes.io/hostname"))
        .withContainers(container(settings))
        .addNewVolume()
        .withName("tmp")
        .withNewEmptyDir()
        .withSizeLimit(new Quantity("64Mi"))
        .endEmptyDir()
        .endVolume()
        .build();
  }

  private static Container container(InstallSettings settings) {
    return new ContainerBuilder()
        .withName("operator")
        .withImage(settings.image())
        .withArgs("run")
        .withEnv(env(settings))
        .addToPorts(
            new ContainerPortBuilder().withName("http").withContainerPort(HTTP_PORT).build())
        .addToPorts(
            new ContainerPortBuilder().withName("webhook").withContainerPort(WEBHOOK_PORT).build())
        .withStartupProbe(probe("/healthz", 2, 90))
        .withLivenessProbe(probe("/healthz", 10, 3))
        .withReadinessProbe(probe("/readyz", 2, 3))
        // The heap is at most half of the limit: see jvm.options.
        .withNewResources()
        .addToRequests("cpu", new Quantity("100m"))
        .addToRequests("memory", new Quantity("192Mi"))
        .addToLimits("memory", new Quantity("384Mi"))
        .endResources()
        .withNewSecurityContext()
        .withAllowPrivilegeEscalation(false)
        .withReadOnlyRootFilesystem(true)
        .withNewCapabilities()
        .withDrop("ALL")
        .endCapabilities()
        .endSecurityContext()
        .withTerminationMessagePolicy("FallbackToLogsOnError")
        .withVolumeMounts(new VolumeMountBuilder().withName("tmp").withMountPath("/tmp").build())
        .build();
  }

  private static List<EnvVar> env(InstallSettings settings) {
    List<EnvVar> env = new ArrayList<>();
    env.add(fromField("POD_NAME", "metadata.name"));
    env.add(fromField("ZONESTACK_NAMESPACE", "metadata.namespace"));
    env.add(new EnvVar("ZONESTACK_CLUSTER_ROLE", NAME, null));
    env.add(new EnvVar("ZONESTACK_LOG_FORMAT", "json", null));
    List<String> reviewing = settings.tokenReviewNamespaces();
    env.add(
        new EnvVar(
            "ZONESTACK_TOKEN_REVIEW_NAMESPACES",
            reviewing.isEmpty() ? "-" : String.join(",", reviewing),
            null));
    if (!settings.watchNamespaces().isEmpty()) {
      String namespaces = String.join(",", settings.watchNamespaces());
      env.add(new EnvVar("ZONESTACK_WATCH_NAMESPACES", namespaces, null));
    }
    return env;
  }

  private static EnvVar fromField(String name, String path) {
    return new EnvVar(name, null, new EnvVarSourceBuilder().withNewFieldRef(null, path).build());
  }

  private static Probe probe(String path, int periodSeconds, int failures) {
    return new ProbeBuilder()
        .withNewHttpGet()
        .withPath(path)
        .withNewPort("http")
        .endHttpGet()
        .withPeriodSeconds(periodSeconds)
        .withTimeoutSeconds(5)
        .withFailureThreshold(failures)
        .build();
  }

  /** Spreading is only preferred, as the operator must also start with a zone lost or one node. */
  private static TopologySpreadConstraint spread(String key) {
    return new TopologySpreadConstraintBuilder()
        .withTopologyKey(key)
        .withMaxSkew(1)
        .withWhenUnsatisfiable("ScheduleAnyway")
        .withLabelSelector(selector())
        .withMatchLabelKeys("pod-template-hash")
        .build();
  }

  private static HasMetadata service(String namespace) {
    return new ServiceBuilder()
        .withMetadata(metadata(NAME + "-webhook", namespace))
        .withNewSpec()
        .withSelector(LABELS)
        .addNewPort()
        .withName("webhook")
        .withPort(443)
        .withNewTargetPort(WEBHOOK_PORT)
        .endPort()
        .endSpec()
        .build();
  }

  private static HasMetadata budget(String namespace) {
    return new PodDisruptionBudgetBuilder()
        .withMetadata(metadata(NAME, namespace))
        .withNewSpec()
        .withSelector(selector())
        .withNewMaxUnavailable(1)
        .withUnhealthyPodEvictionPolicy("AlwaysAllow")
        .endSpec()
        .build();
  }

  private static HasMetadata networkPolicy(InstallSettings settings) {
    var webhook = ingressTo(WEBHOOK_PORT);
    for (String cidr : settings.apiServerCidrs()) {
      webhook.addNewFrom().withNewIpBlock().withCidr(cidr).endIpBlock().endFrom();
    }
    return new NetworkPolicyBuilder()
        .withMetadata(metadata(NAME, settings.namespace()))
        .withNewSpec()
        .withPodSelector(selector())
        .withPolicyTypes("Ingress")
        .withIngress(webhook.build(), ingressTo(HTTP_PORT).build())
        .endSpec()
        .build();
  }

  private static NetworkPolicyIngressRuleBuilder ingressTo(int port) {
    return new NetworkPolicyIngressRuleBuilder().addNewPort().withNewPort(port).endPort();
  }

  private static LabelSelector selector() {
    return new LabelSelector(List.of(), LABELS);
  }
}

package io.zonestack.component;

import io.fabric8.kubernetes.api.model.GenericKubernetesResourceBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.api.model.ServicePort;
import io.fabric8.kubernetes.api.model.ServiceSpecBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.HTTPIngressPath;
import io.fabric8.kubernetes.api.model.networking.v1.HTTPIngressRuleValue;
import io.fabric8.kubernetes.api.model.networking.v1.IngressBackendBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.IngressBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.IngressRule;
import io.fabric8.kubernetes.api.model.networking.v1.IngressSpecBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.ServiceBackendPort;
import io.zonestack.api.Tenants;
import io.zonestack.plan.Component;
import io.zonestack.plan.GatewayPlan;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Trees;
import io.zonestack.validation.Field;
import io.zonestack.validation.Syntax;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Builds the objects through which clients reach the gateway: Services, and an Ingress or Route.
 */
record GatewayAccess(Plan plan) {
  private static final int LONGEST_HOST_LABEL = 63;

  void check(Field tenants, Field aliases) {
    Set<String> taken = new HashSet<>(Set.of(Services.gossipName(plan)));
    for (Component component : Component.values()) {
      taken.add(Services.name(plan, component, Port.HTTP));
      taken.add(Services.name(plan, component, Port.GRPC));
    }
    for (int i = 0; i < gateway().serviceAliases().size(); i++) {
      String alias = gateway().serviceAliases().get(i);
      if (Syntax.SERVICE_NAME.check(alias, aliases.get(i)) && !taken.add(alias)) {
        aliases.get(i).refuse(alias, "is already a Service of this stack; remove it");
      }
    }
    if (gateway().serviceCa() && !gateway().serviceAliases().isEmpty()) {
      aliases.warning(
          "are not in the certificate of OpenShift's service CA, so their clients cannot verify"
              + " it; set spec.tenants.gateway.tls to a certificate that has their names");
    }
    String host = plan.name() + "-" + plan.namespace();
    if (gateway().isExposed()
        && gateway().usesRoute(plan.environment())
        && host.length() > LONGEST_HOST_LABEL) {
      tenants
          .get("disableIngress")
          .problem(
              "must be true, because the Route's host would start with %s, which has more than %d characters; make a Route of your own"
                  .formatted(host, LONGEST_HOST_LABEL));
    }
  }

  /** An alias has no metrics port, so that a ServiceMonitor finds each pod once. */
  List<Service> services() {
    ServicePort open = Services.port(Port.PUBLIC);
    if (gateway().servesTls()) {
      open.setAppProtocol("https");
    }
    Service main = service(serviceName(), open, Services.port(Port.GATEWAY_METRICS));
    if (gateway().serviceCa()) {
      main.getMetadata()
          .setAnnotations(
              Map.of("service.beta.openshift.io/serving-cert-secret-name", serviceName()));
    }
    List<Service> services = new ArrayList<>(List.of(main));
    gateway().serviceAliases().forEach(alias -> services.add(service(alias, open)));
    return services;
  }

  Optional<HasMetadata> ingress() {
    if (!gateway().isExposed()) {
      return Optional.empty();
    }
    ObjectMeta metadata = Metadata.of(plan, plan.name(), plan.labels(Component.GATEWAY));
    return Optional.of(
        gateway().usesRoute(plan.environment()) ? route(metadata) : ingress(metadata));
  }

  /** It has no default backend, which would take the unmatched requests of the whole cluster. */
  private HasMetadata ingress(ObjectMeta metadata) {
    var backend =
        new IngressBackendBuilder()
            .withNewService()
            .withName(serviceName())
            .withPort(new ServiceBackendPort(Port.PUBLIC.id, null))
            .endService();
    List<String> prefixes =
        new ArrayList<>(
            gateway().mode() == Tenants.Mode.PASSTHROUGH
                ? List.of("/loki/api/v1", "/api/prom", "/otlp/v1/logs")
                : List.of("/api/logs/v1"));
    if (gateway().mode() == Tenants.Mode.PASSTHROUGH && plan.runs(Component.RULER)) {
      prefixes.add("/prometheus/api/v1");
    }
    List<HTTPIngressPath> paths =
        prefixes.stream()
            .map(path -> new HTTPIngressPath(backend.build(), path, "Prefix"))
            .toList();
    var spec =
        new IngressSpecBuilder().withRules(new IngressRule(null, new HTTPIngressRuleValue(paths)));
    return new IngressBuilder().withMetadata(metadata).withSpec(spec.build()).build();
  }

  /**
   * The router trusts only the service CA, and hides a client's certificate. In the other cases it
   * passes TLS through.
   */
  private HasMetadata route(ObjectMeta metadata) {
    long timeout = GatewayConfig.queryTimeoutSeconds(plan) + 60;
    metadata.setAnnotations(Map.of("haproxy.router.openshift.io/timeout", timeout + "s"));
    boolean reencrypt = gateway().serviceCa() && !gateway().checksCertificates();
    var spec = Trees.object();
    spec.putObject("to").put("kind", "Service").put("name", serviceName());
    spec.putObject("port").put("targetPort", Port.PUBLIC.id);
    spec.putObject("tls").put("termination", reencrypt ? "reencrypt" : "passthrough");
    return new GenericKubernetesResourceBuilder()
        .withApiVersion("route.openshift.io/v1")
        .withKind("Route")
        .withMetadata(metadata)
        .addToAdditionalProperties("spec", spec)
        .build();
  }

  private Service service(String name, ServicePort... ports) {
    Map<String, String> labels = plan.labels(Component.GATEWAY);
    var spec =
        new ServiceSpecBuilder()
            .withSelector(labels)
            .withPorts(ports)
            .withTrafficDistribution(Services.trafficDistribution(plan));
    return new ServiceBuilder()
        .withMetadata(Metadata.of(plan, name, labels))
        .withSpec(spec.build())
        .build();
  }

  private String serviceName() {
    return Services.name(plan, Component.GATEWAY, Port.HTTP);
  }

  private GatewayPlan gateway() {
    return Gateway.in(plan);
  }
}

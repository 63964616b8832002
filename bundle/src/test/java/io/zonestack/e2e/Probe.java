package io.zonestack.e2e;

import static io.zonestack.e2e.Cluster.CLIENT;

import io.fabric8.kubernetes.api.model.Pod;

/** A real container that prints its zone once and ends. */
record Probe(String namespace, String name) {
  static final String IMAGE = System.getProperty("e2e.image.busybox", "busybox:1.37");

  /** Creates a pod that the zone gate holds until it has a zone. */
  Probe gated(String zone) {
    return create(pod(zone));
  }

  /**
   * Creates a pod that starts as soon as it is bound, so it only sees a zone that came with the
   * binding.
   */
  Probe ungated(String zone) {
    return create(withoutGate(zone));
  }

  /** Creates a pod that is not zone-aware. */
  Probe stranger(String zone) {
    Pod pod = withoutGate(zone);
    pod.getMetadata().getLabels().clear();
    return create(pod);
  }

  Pod read() {
    return CLIENT.pods().inNamespace(namespace).withName(name).require();
  }

  String output() {
    Cluster.await(name + " ends").until(() -> read().getStatus().getPhase().equals("Succeeded"));
    return Cluster.kubectl("logs -n " + namespace + " " + name).strip();
  }

  private Pod withoutGate(String zone) {
    Pod pod = pod(zone);
    pod.getSpec().getContainers().get(0).getVolumeMounts().clear();
    return pod;
  }

  private Pod pod(String zone) {
    return CLIENT
        .getKubernetesSerialization()
        .unmarshal(Cluster.fixture("probe.yaml", name, zone, IMAGE), Pod.class);
  }

  private Probe create(Pod pod) {
    CLIENT.pods().inNamespace(namespace).resource(pod).create();
    return this;
  }
}

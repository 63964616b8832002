package io.zonestack.loki;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import org.jspecify.annotations.Nullable;

/** A pod, its IP address if the API server gives one, and its TLS settings if it has any. */
public record PodAddress(String name, @Nullable String ip, @Nullable PodTls tls) {
  public static PodAddress of(Pod pod) {
    ObjectMeta metadata = pod.getMetadata();
    return new PodAddress(
        metadata.getName(),
        pod.getStatus().getPodIP(),
        PodTls.of(metadata.getNamespace(), metadata.getLabels(), metadata.getAnnotations()));
  }
}

package io.zonestack.stack;

import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.Rest;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.plan.Environment;
import io.zonestack.stack.model.StackDocument;
import io.zonestack.stack.model.StackRefusedException;
import java.util.Optional;

/**
 * Finds the gateways' default image, which is the operator's own. It is read from the operator's
 * pod, so that it is right whatever has rewritten it: kustomize, OLM or a mirror's webhook.
 */
final class GatewayImage {
  private static final String CONTAINER = "operator";

  private final OperatorContext context;
  private final StackSettings settings;
  private Optional<String> found = Optional.empty();
  private boolean looked;

  GatewayImage(OperatorContext context, StackSettings settings) {
    this.context = context;
    this.settings = settings;
  }

  /** Empty if the operator may not read its pod, or that has no container of the usual name. */
  synchronized Optional<String> get() {
    if (!looked) {
      found = Optional.ofNullable(settings.gatewayImage()).or(this::ofPod);
      looked = true;
    }
    return found;
  }

  /** Refuses a stack whose gateway needs the image, where a guess would break a working one. */
  String forStack(StackDocument stack) throws StackRefusedException {
    boolean needed =
        stack.sets("tenants")
            && stack.tree().at("/spec/template/gateway/image").asText("").isEmpty();
    if (needed && get().isEmpty()) {
      throw new StackRefusedException(
          "GatewayImageUnknown",
          "spec.template.gateway.image: the operator cannot read its own image from its pod; set this field, or give the operator --gateway-image, or apply the roles of its release and restart it");
    }
    return get().orElse(Environment.DEFAULT_GATEWAY_IMAGE);
  }

  private Optional<String> ofPod() {
    String pod = settings.podName();
    if (pod == null) {
      return Optional.of(Environment.DEFAULT_GATEWAY_IMAGE);
    }
    return Rest.unless(
            403, () -> context.rest().get(Kind.POD, new Key(context.scope().home(), pod)))
        .flatMap(read -> read)
        .stream()
        .flatMap(own -> own.at("/spec/containers").valueStream())
        .filter(container -> container.path("name").asText().equals(CONTAINER))
        .map(container -> container.path("image").asText())
        .findFirst();
  }
}

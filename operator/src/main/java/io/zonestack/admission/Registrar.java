package io.zonestack.admission;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.Keys;
import io.zonestack.kube.Json;
import io.zonestack.kube.Kind;
import io.zonestack.kube.controller.OperatorContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The leader's writing of the two webhook configurations, whenever they differ from the hooks. */
final class Registrar {
  private static final Logger LOG = LoggerFactory.getLogger(Registrar.class);

  private final OperatorContext context;
  private final Endpoint endpoint;
  private final Configurations configurations;
  private final Supplier<Optional<ObjectNode>> owner;

  /** What was last sent and what the server made of it, since its admission may add to ours. */
  private final Map<Kind, List<JsonNode>> settled = new HashMap<>();

  Registrar(
      OperatorContext context,
      Endpoint endpoint,
      Configurations configurations,
      Supplier<Optional<ObjectNode>> owner) {
    this.context = context;
    this.endpoint = endpoint;
    this.configurations = configurations;
    this.owner = owner;
  }

  void register(Kind kind, List<Hook> hooks, String bundle) {
    String home = context.scope().home();
    ObjectNode desired = kind.skeleton(Configurations.KEY);
    desired.withObject("/metadata/labels").put(Keys.NAME, Keys.MANAGER);
    desired.withObject("/metadata/annotations").put(Configurations.INSTALL, home);
    owner.get().ifPresent(role -> desired.withArray("/metadata/ownerReferences").add(role));
    for (Hook hook : hooks) {
      hook.match()
          .get()
          .ifPresent(
              match -> desired.withArrayProperty("webhooks").add(webhook(hook, match, bundle)));
    }
    ObjectNode live = configurations.get(kind).orElse(null);
    JsonNode wanted = essence(desired);
    if (live != null) {
      if (wanted.equals(essence(live))
          || List.of(wanted, essence(live)).equals(settled.get(kind))) {
        return;
      }
      Optional<String> rival = Configurations.rival(context.rest(), live, home);
      if (rival.isPresent()) {
        throw new SecondInstallException(rival.get());
      }
      desired
          .withObjectProperty("metadata")
          .set("resourceVersion", live.at("/metadata/resourceVersion"));
    }
    ObjectNode stored = context.leaderRest().apply(kind, desired);
    settled.put(kind, List.of(wanted, essence(stored)));
    LOG.info(
        "Registered {} {}",
        kind.kind(),
        desired.path("webhooks").valueStream().map(hook -> hook.path("name").asText()).toList());
  }

  private ObjectNode webhook(Hook hook, Match match, String bundle) {
    ObjectNode webhook =
        Json.object()
            .put("name", hook.name())
            .put("failurePolicy", hook.isGuard() ? "Fail" : "Ignore")
            .put("sideEffects", hook.isGuard() ? "NoneOnDryRun" : "None")
            .put("matchPolicy", "Equivalent")
            .put("timeoutSeconds", hook.timeoutSeconds());
    if (!hook.isGuard()) {
      webhook.put("reinvocationPolicy", "Never");
    }
    webhook.putArray("admissionReviewVersions").add("v1");
    webhook.set(
        "clientConfig",
        endpoint.clientConfig(context.scope().home(), hook.path()).put("caBundle", bundle));
    match.writeTo(webhook);
    return webhook;
  }

  private static JsonNode essence(ObjectNode configuration) {
    JsonNode metadata = configuration.path("metadata");
    return Json.MAPPER
        .createArrayNode()
        .add(configuration.get("webhooks"))
        .add(metadata.get("ownerReferences"))
        .add(metadata.path("annotations").get(Configurations.INSTALL));
  }
}

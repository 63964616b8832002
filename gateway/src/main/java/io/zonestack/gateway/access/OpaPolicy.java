package io.zonestack.gateway.access;

import static java.util.Objects.requireNonNullElse;

import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import io.zonestack.gateway.request.Bodies;
import io.zonestack.gateway.request.LokiRequest;
import io.zonestack.gateway.request.Refusal;
import io.zonestack.logql.LabelMatcher;
import io.zonestack.logql.Scope;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Asks Open Policy Agent about every request. An answer that cannot be read allows nothing. */
record OpaPolicy(JsonClient client, String url, String tenantId) implements Authorizer {
  @Override
  public Future<Scope> authorize(Caller caller, Credentials credentials, LokiRequest request) {
    var extras =
        request.route().endpoint().listsLabels()
            ? JsonObject.of("metadataOnly", true)
            : JsonObject.of();
    var input =
        new JsonObject()
            .put("subject", caller.name())
            .put("groups", caller.groups())
            .put("permission", request.writes() ? "write" : "read")
            .put("resource", "logs")
            .put("tenant", request.route().tenant())
            .put("tenantID", tenantId)
            .put("token", "")
            .put("extras", extras);
    return client
        .send(url, null, JsonObject.of("input", input))
        .map(answer -> scope(answer.orFail().getValue("result")))
        .recover(failure -> Future.failedFuture(Refusal.unavailable("the policy agent", failure)))
        .map(scope -> scope.orElseThrow(() -> Authorizer.denied(caller, request)));
  }

  /** The result is true, or an object whose data, a JSON text, may hold matchers. */
  static Optional<Scope> scope(@Nullable Object result) {
    if (!(result instanceof JsonObject decision)) {
      return Boolean.TRUE.equals(result) ? Optional.of(Scope.EVERYTHING) : Optional.empty();
    }
    if (!"true".equals(decision.getString("allowed"))) {
      return Optional.empty();
    }
    Object data = decision.getValue("data", "");
    if ("".equals(data)) {
      return Optional.of(Scope.EVERYTHING);
    }
    JsonObject limits =
        data instanceof JsonObject object
            ? object
            : Bodies.json(Buffer.buffer(String.valueOf(data)));
    if (!limits.containsKey("matchers")) {
      throw new IllegalStateException("its data has no key named matchers");
    }
    List<LabelMatcher> matchers =
        requireNonNullElse(limits.getJsonArray("matchers"), JsonArray.of()).stream()
            .map(JsonObject.class::cast)
            .map(
                one ->
                    LabelMatcher.of(
                        one.getString("Name"),
                        LabelMatcher.OPERATORS.get(one.getInteger("Type")),
                        one.getString("Value")))
            .toList();
    boolean any = "or".equals(limits.getString("matcherOp"));
    // An "or" of no matchers matches no stream, so the caller may read nothing.
    return any && matchers.isEmpty() ? Optional.empty() : Optional.of(new Scope(matchers, any));
  }
}

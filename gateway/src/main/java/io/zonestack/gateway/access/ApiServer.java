package io.zonestack.gateway.access;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Ticker;
import io.vertx.core.Future;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import io.zonestack.gateway.config.Config;
import io.zonestack.gateway.request.Bodies;
import io.zonestack.gateway.request.Refusal;
import java.util.List;
import java.util.Optional;

/** The questions that the OpenShift modes put to the API server. */
final class ApiServer implements Authenticator {
  private static final String PROJECTS = "/apis/project.openshift.io/v1";

  /** An empty namespace asks about all of them. */
  private record Access(Caller caller, String verb, String tenant, String namespace) {}

  private final JsonClient client;
  private final String url;
  private final String token;
  private final Answers<String, Optional<Caller>> callers;
  private final Answers<Access, Boolean> reviews;
  private final Answers<String, Boolean> served;
  private final Answers<String, List<String>> projects;

  ApiServer(JsonClient client, Config.OpenShift settings, Ticker clock) {
    this.client = client;
    url = settings.apiServer();
    token = settings.tokenFile().text().strip();
    callers = new Answers<>(clock);
    reviews = new Answers<>(clock);
    served = new Answers<>(clock);
    projects = new Answers<>(clock);
  }

  @Override
  public Future<Caller> authenticate(Credentials credentials) {
    return callers
        .get(
            credentials.tokenDigest(),
            () ->
                ask(
                    review(
                            "authentication",
                            "tokenreviews",
                            JsonObject.of("token", credentials.token()))
                        .map(ApiServer::caller)))
        .map(
            caller ->
                caller.orElseThrow(
                    () ->
                        new Refusal(401, "the cluster does not accept this token; get a new one")));
  }

  Future<Boolean> allows(Caller caller, String verb, String tenant, String namespace) {
    return reviews.get(
        new Access(caller, verb, tenant, namespace),
        () -> {
          var resource =
              JsonObject.of(
                  "group",
                  "loki.grafana.com",
                  "resource",
                  tenant,
                  "name",
                  "logs",
                  "verb",
                  verb,
                  "namespace",
                  namespace);
          var spec =
              JsonObject.of(
                  "user",
                  caller.name(),
                  "groups",
                  caller.groups(),
                  "uid",
                  caller.uid(),
                  "extra",
                  caller.extra(),
                  "resourceAttributes",
                  resource);
          return ask(
              review("authorization", "subjectaccessreviews", spec)
                  .map(status -> status.getBoolean("allowed", false)));
        });
  }

  /** Whether this is OpenShift, which can list the namespaces that a user belongs to. */
  Future<Boolean> hasProjects() {
    return served.get(
        PROJECTS,
        () ->
            ask(
                client
                    .get(url + PROJECTS, token)
                    .map(
                        answer ->
                            answer.status() != 404 && answer.orFail().containsKey("resources"))));
  }

  Future<List<String>> projectsOf(Credentials credentials) {
    return projects.get(
        credentials.tokenDigest(),
        () ->
            ask(
                client
                    .get(url + PROJECTS + "/projects", credentials.token())
                    .map(ApiServer::projectNames)));
  }

  private static List<String> projectNames(JsonClient.Answer answer) {
    if (answer.status() == 401 || answer.status() == 403) {
      return List.of();
    }
    return requireNonNullElse(answer.orFail().getJsonArray("items"), JsonArray.of()).stream()
        .map(item -> ((JsonObject) item).getJsonObject("metadata").getString("name"))
        .toList();
  }

  private Future<JsonObject> review(String group, String resource, JsonObject spec) {
    return client
        .send(url + "/apis/" + group + ".k8s.io/v1/" + resource, token, JsonObject.of("spec", spec))
        .map(
            answer -> {
              if (answer.status() == 403) {
                throw new IllegalStateException(
                    "the gateway may not create "
                        + resource
                        + "; the stack's status says what to grant");
              }
              return answer.orFail().getJsonObject("status");
            });
  }

  private static Optional<Caller> caller(JsonObject status) {
    if (!status.getBoolean("authenticated", false)) {
      return Optional.empty();
    }
    JsonObject user = status.getJsonObject("user");
    return Optional.of(
        new Caller(
            user.getString("username"),
            Bodies.strings(user.getJsonArray("groups")),
            user.getString("uid", ""),
            user.getJsonObject("extra", JsonObject.of()).getMap()));
  }

  private static <T> Future<T> ask(Future<T> question) {
    return question.recover(
        failure -> Future.failedFuture(Refusal.unavailable("the API server", failure)));
  }
}

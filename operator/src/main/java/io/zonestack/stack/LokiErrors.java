package io.zonestack.stack;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.api.Keys;
import io.zonestack.health.PodReadiness;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.Rest;
import io.zonestack.kube.SecretData;
import io.zonestack.stack.model.ConditionDetail;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Quotes Loki's own error from one of a stack's pods, without credentials. */
record LokiErrors(Rest rest, Key secret) {
  private static final int LONGEST = 500;
  private static final int LOG_LINES = 300;
  private static final int LOG_BYTES = 256 << 10;
  private static final String HIDDEN = "(hidden)";

  /** A URL's user and query, and a value that the YAML parser repeats, may each be a secret. */
  private static final Pattern SENSITIVE =
      Pattern.compile("(?<=://)\\S*(?=@)|(?<=\\?)[^\\s\"]+|(?<=`)[^`]+(?=`)");

  /** The keys of the storage Secret that name the store, and are no credentials. */
  private static final Pattern PUBLIC_KEY =
      Pattern.compile(
          "bucketnames?|container|account_name|endpoint.*|region|environment|forcepathstyle|sse_type");

  /** The words to add to a message. There are none if Loki gave no error, or it may not be read. */
  String quote(Pod pod) {
    String output = log(pod).or(() -> lastWords(pod)).orElse("");
    if (output.isBlank()) {
      return "";
    }
    return "; Loki says: " + errorIn(output, credentials(pod));
  }

  /** The storage Secret's credentials, and each value that the pod takes from another Secret. */
  private List<String> credentials(Pod pod) {
    List<String> values =
        new ArrayList<>(values(secret.name(), key -> !PUBLIC_KEY.matcher(key).matches()));
    for (JsonNode reference :
        rest.get(Kind.POD, Key.of(pod)).orElseGet(Json::object).findValues("secretKeyRef")) {
      String name = reference.path("name").asText();
      if (!name.equals(secret.name())) {
        values.addAll(values(name, reference.path("key").asText()::equals));
      }
    }
    return values;
  }

  private List<String> values(String secretName, Predicate<String> keys) {
    return rest.get(Kind.SECRET, new Key(secret.namespace(), secretName)).stream()
        .flatMap(found -> found.path("data").propertyStream())
        .filter(entry -> keys.test(entry.getKey()))
        .flatMap(entry -> SecretData.decode(entry.getValue().asText()).stream())
        .map(String::strip)
        .toList();
  }

  /** The last line at the level of an error, or else the end of the output. */
  static String errorIn(String output, List<String> credentials) {
    List<String> lines = output.lines().map(String::strip).filter(line -> !line.isEmpty()).toList();
    String error =
        lines.stream()
            .filter(LokiErrors::isError)
            .reduce((first, second) -> second)
            .orElse(String.join(" ", lines.subList(Math.max(0, lines.size() - 3), lines.size())));
    for (String credential : credentials) {
      error = credential.isBlank() ? error : error.replace(credential, HIDDEN);
    }
    // Drop the time, which would change the status, and the stack trace after an escaped line
    // break.
    String plain =
        error
            .replaceAll("\\b(level|ts|caller)=\\S+ ?", "")
            .replaceFirst("\\\\n.*", "\"")
            .replaceAll("\\p{Cntrl}", " ");
    return ConditionDetail.abbreviate(SENSITIVE.matcher(plain).replaceAll(HIDDEN), LONGEST);
  }

  private static boolean isError(String line) {
    return line.contains("level=error");
  }

  /** The kubelet keeps only the very end of a crashed container's output in the pod's status. */
  private static Optional<String> lastWords(Pod pod) {
    return pod.getStatus().getContainerStatuses().stream()
        .filter(
            container ->
                container.getName().equals(Keys.LOKI_CONTAINER)
                    && !Boolean.TRUE.equals(container.getReady()))
        .flatMap(container -> Stream.of(container.getState(), container.getLastState()))
        .filter(state -> state != null && state.getTerminated() != null)
        .flatMap(state -> Stream.ofNullable(state.getTerminated().getMessage()))
        .findFirst();
  }

  private Optional<String> log(Pod pod) {

    String path =
        Kind.POD.path(Key.of(pod))
            + "/log?container=%s&tailLines=%d&limitBytes=%d&previous=%b"
                .formatted(Keys.LOKI_CONTAINER, LOG_LINES, LOG_BYTES, !PodReadiness.isServing(pod));
    try {
      Duration limit = Duration.ofSeconds(3);
      return Optional.of(
              rest.within(limit).stream(
                  path, "*/*", limit, body -> new String(body.readNBytes(LOG_BYTES), UTF_8)))
          .filter(LokiErrors::isError);
    } catch (IOException | KubernetesClientException e) {
      return Optional.empty();
    }
  }
}

package io.zonestack.admission;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.zonestack.kube.Rest;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Parses an AdmissionReview within fixed limits, asks one hook, and words the response. */
final class HookHandler {
  private static final Logger LOG = LoggerFactory.getLogger(HookHandler.class);

  /** The fields that are echoed, logged or put into a URL. Kubernetes allows no longer name. */
  private static final List<String> NAMES =
      List.of("/uid", "/namespace", "/name", "/object/metadata/name", "/object/target/name");

  private static final int LONGEST_NAME = 253;

  private static final ObjectMapper READER =
      new JsonMapper(
              JsonFactory.builder()
                  .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
                  .streamReadConstraints(
                      StreamReadConstraints.builder()
                          .maxNestingDepth(100)
                          .maxTokenCount(100_000)
                          .build())
                  .build())
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  /** An HTTP status and its body. */
  record Reply(int code, String text) {}

  private final Hook hook;
  private final Timer duration;

  HookHandler(Hook hook, MeterRegistry metrics) {
    this.hook = hook;
    this.duration =
        Timer.builder("zonestack.webhook.duration")
            .description("Time to answer an admission request")
            .tag("webhook", hook.shortName())
            .serviceLevelObjectives(
                Stream.of(1, 5, 25, 100, 250, 500, 1000, 2000, 5000, 10_000)
                    .map(millis -> Duration.ofMillis(millis))
                    .toArray(Duration[]::new))
            .register(metrics);
  }

  Reply handle(byte[] body) {
    long began = System.nanoTime();
    JsonNode request;
    try {
      request = READER.readTree(body).path("request");
    } catch (IOException e) {
      return new Reply(400, "the body is not JSON of at most 100 levels and 100,000 tokens");
    }
    if (!request.path("uid").isTextual()) {
      return new Reply(400, "the body is no AdmissionReview: it has no request.uid");
    }
    for (String name : NAMES) {
      if (request.at(name).asText().length() > LONGEST_NAME) {
        String field = "request" + name.replace('/', '.');
        return new Reply(400, field + " may have at most " + LONGEST_NAME + " characters");
      }
    }
    Answer answer = ask(new Review(request));
    duration.record(System.nanoTime() - began, TimeUnit.NANOSECONDS);
    return new Reply(200, answer.toReview(request.path("uid").asText()).toString());
  }

  private Answer ask(Review review) {
    try {
      return hook.handler().apply(review);
    } catch (RuntimeException e) {
      String cause = Rest.messageOf(e);
      LOG.warn("{} could not judge {}: {}", hook.name(), review.key(), cause);
      String message = "zonestack cannot tell whether this is safe, so try again: " + cause;
      return hook.isGuard() ? Answer.deny(429, message) : Answer.allow();
    }
  }
}

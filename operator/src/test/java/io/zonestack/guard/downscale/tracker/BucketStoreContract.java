package io.zonestack.guard.downscale.tracker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.zonestack.kube.Json;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What the tracker promises besides, where a namespace's entries are one object. */
abstract class BucketStoreContract extends ZoneTrackerContract {
  static final String BUCKET = "trackers";

  abstract String endpoint();

  /** The store in a bucket, under the prefix {@code prod/eu}, with explicit credentials. */
  abstract BucketStore open(String endpoint, String bucket, boolean rightCredentials);

  @Override
  final BucketStore store() {
    return storeAt(endpoint());
  }

  @Override
  final BucketStore storeAt(String endpoint) {
    return open(endpoint, BUCKET, true);
  }

  @Test
  void readsTheFirstReleasesObjectEvenAsAnEditorSavesIt() throws Exception {
    try (InputStream sample = getClass().getResourceAsStream("tracker-v1.json")) {
      seed("\uFEFF" + new String(sample.readAllBytes(), UTF_8).replace("\n", "\r\n"));
    }

    assertThat(tracker().read(namespace, key -> true))
        .isEqualTo(
            Map.of(
                "ingester-zone-a", Instant.parse("2023-12-14T23:37:41Z"),
                "ingester-zone-b", Instant.parse("2023-12-15T11:40:02Z")));
  }

  @Test
  void writesAnObjectAsTheFirstReleaseDid() throws Exception {
    tracker().record(namespace, "ingester-zone-a", Instant.parse("2023-12-14T23:37:41Z"));
    tracker().record(namespace, "ingester-zone-b", Instant.parse("2023-12-15T11:40:02Z"));

    try (InputStream sample = getClass().getResourceAsStream("tracker-v1.json")) {
      assertThat(Json.MAPPER.readTree(store().bucket().get(object()).orElseThrow().content()))
          .isEqualTo(Json.MAPPER.readTree(sample));
    }
  }

  static Stream<Named<String>> corruptObjects() {
    return Stream.of(
        Named.of("empty", ""),
        Named.of("cut short", "{\"zone-a\": {\"lastDown"),
        Named.of("a list", "[]"),
        Named.of("two objects", "{}{}"),
        Named.of("a repeated key", "{\"a\": {}, \"a\": {}}"),
        Named.of("too deep", "{\"a\":".repeat(5000)),
        Named.of("too large", "{}" + " ".repeat(Bucket.MOST_BYTES)));
  }

  @ParameterizedTest
  @MethodSource("corruptObjects")
  void aCorruptObjectIsNeverOverwritten(String text) throws IOException {
    Bucket.Blob before = seed(text);
    ZoneTracker tracker = tracker();

    fails("corrupt", object(), () -> tracker.read(namespace, key -> true));
    fails("corrupt", object(), () -> tracker.record(namespace, "zone-a", NOON));

    assertThat(store().bucket().get(object())).get().usingRecursiveComparison().isEqualTo(before);
  }

  @Test
  void aMissingBucketOrWrongCredentialsAreNotAnEmptyTracker() {
    for (TrackerStore store :
        new TrackerStore[] {open(endpoint(), "absent", true), open(endpoint(), BUCKET, false)}) {
      ZoneTracker tracker = ZoneTracker.on(store, operator, PATIENT);
      fails("unreachable", object(), () -> tracker.read(namespace, key -> true));
      fails("unreachable", object(), () -> tracker.record(namespace, "zone-a", NOON));
    }
  }

  /** The message goes into the ledger, which is written again when it changes. */
  @Test
  void aRefusalReadsTheSameEachTime() {
    ZoneTracker tracker = ZoneTracker.on(open(endpoint(), BUCKET, false), operator, PATIENT);
    ZoneTracker again = ZoneTracker.on(open(endpoint(), BUCKET, false), operator, PATIENT);
    assertThat(catchThrowable(() -> tracker.read(namespace, key -> true)))
        .hasMessage(catchThrowable(() -> again.read(namespace, key -> true)).getMessage());
  }

  private String object() {
    return "prod/eu/" + namespace + ".json";
  }

  private Bucket.Blob seed(String text) throws IOException {
    Bucket bucket = store().bucket();
    assertThat(bucket.put(object(), text, null)).isTrue();
    return bucket.get(object()).orElseThrow();
  }
}

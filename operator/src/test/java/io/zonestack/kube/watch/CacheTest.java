package io.zonestack.kube.watch;

import static io.zonestack.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import io.zonestack.kube.Kind;
import io.zonestack.kube.ListSelector;
import io.zonestack.kube.ManualClock;
import io.zonestack.kube.Rest;
import io.zonestack.kube.Scope;
import io.zonestack.kube.StubApiServer;
import io.zonestack.kube.StubApiServer.Call;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;

/** The cache keeps each object's label {@code n}, as a number. */
class CacheTest {
  private static final Duration PERIOD = Duration.ofMinutes(1);

  private final StubApiServer server = new StubApiServer();
  private final ManualClock clock = new ManualClock();
  private final List<String> heard = new CopyOnWriteArrayList<>();
  private Watches watches = watches(Set.of(), PERIOD);

  @AfterEach
  void stop() {
    watches.close();
    server.close();
  }

  @Test
  void listsMetadataInPagesAndThenWatchesFromThatVersion() throws Exception {
    Cache<Integer> cache = open(ListSelector.of(Kind.POD).labelled("n").metadataOnly());

    Call first = server.next();
    assertThat(first.uri()).isEqualTo("/api/v1/pods?labelSelector=n&limit=500");
    assertThat(accepts(first)).contains("as=PartialObjectMetadataList;");
    first.answer(200, page("'resourceVersion': '7', 'continue': 'a b'", object("a", "1")));
    Call second = server.next();
    assertThat(second.uri()).contains("continue=a+b");
    assertThat(cache.isSynced()).isFalse();
    assertThat(watches.unsynced()).containsExactly("pods");
    second.answer(200, list(7, object("b", "2")));

    Call watch = server.next();
    assertThat(watch.uri()).contains("watch=true", "resourceVersion=7&", "labelSelector=n");
    assertThat(accepts(watch)).contains("as=PartialObjectMetadata;");
    assertThat(cache.byName("ns")).isEqualTo(Map.of("a", 1, "b", 2));
    assertThat(cache.isFresh()).isTrue();
    assertThat(watches.unsynced()).isEmpty();
  }

  @Test
  void listenersHearOnlyOfChangedValuesAndOneThatThrowsStopsNothing() throws Exception {
    Cache<Integer> cache = open(ListSelector.of(Kind.POD));
    cache.onChange(
        (key, before, after) -> {
          throw new IllegalStateException("a faulty listener");
        });
    Call watch = listThenWatch(object("a", "1"));
    listen(cache);

    watch.send(event("MODIFIED", object("a", "1")));
    watch.send(event("MODIFIED", object("a", "2")));
    watch.send(event("DELETED", object("a", "2")));
    watch.answer(200, event("BOOKMARK", "{'metadata': {'resourceVersion': '42'}}"));

    assertThat(server.next().uri()).contains("watch=true", "resourceVersion=42&");
    assertThat(heard).containsExactly("ns/a null>1", "ns/a 1>2", "ns/a 2>null");
    assertThat(cache.namespaces()).isEmpty();
  }

  @Test
  void anObjectThatCannotBeReadIsDroppedAndHoldsUpNoOther() throws Exception {
    Cache<Integer> cache = open(ListSelector.of(Kind.POD));
    Call watch = listThenWatch(object("a", "odd"), object("b", "2"));
    assertThat(cache.byName("ns")).isEqualTo(Map.of("b", 2));

    watch.send(event("MODIFIED", object("b", "odd")));
    watch.send(event("ADDED", object("c", "3")));

    eventually(() -> assertThat(cache.byName("ns")).isEqualTo(Map.of("c", 3)));
  }

  @ParameterizedTest
  @ValueSource(ints = {410, 504})
  void anUnusableVersionLeadsToANewListThatDropsWhatIsGone(int code) throws Exception {
    Cache<Integer> cache = open(ListSelector.of(Kind.POD));
    listThenWatch(object("a", "1"), object("b", "2"))
        .answer(200, event("ERROR", "{'code': " + code + "}"));

    Call list = server.next();
    assertThat(list.uri()).doesNotContain("watch");
    assertThat(cache.isFresh()).isFalse();
    assertThat(cache.list()).hasSize(2);
    list.answer(200, list(9, object("b", "2")));

    assertThat(server.next().uri()).contains("resourceVersion=9&");
    assertThat(cache.byName("ns")).isEqualTo(Map.of("b", 2));
  }

  @Test
  void aListThatBreaksOffDropsNothingAndIsRepeatedInSmallerPages() throws Exception {
    Cache<Integer> cache = open(ListSelector.of(Kind.POD));
    listThenWatch(object("a", "1")).refuse(410);

    server.next().answer(200, "{'metadata': {'resourceVersion': '9'}, 'items': [");

    assertThat(server.next().uri()).isEqualTo("/api/v1/pods?limit=50");
    assertThat(cache.byName("ns")).isEqualTo(Map.of("a", 1));
    assertThat(cache.isFresh()).isFalse();
  }

  @Test
  void aCustomResourceWithoutItsDefinitionIsEmpty() throws Exception {
    Cache<Integer> cache = open(ListSelector.of(Kind.STACK));
    server.next().refuse(404);
    Call retry = server.next();
    assertThat(cache.isSynced()).isTrue();
    assertThat(cache.isFresh()).isTrue();

    retry.answer(200, list(7, object("a", "1")));
    Call watch = server.next();
    assertThat(cache.list()).containsExactly(1);

    watch.refuse(404);
    server.next();
    assertThat(cache.list()).isEmpty();
    assertThat(cache.isFresh()).isTrue();
  }

  static Stream<Kind> builtInKinds() {
    return Stream.of(Kind.POD, Kind.STATEFUL_SET, Kind.LEASE);
  }

  @ParameterizedTest
  @MethodSource("builtInKinds")
  void a404ForABuiltInKindIsAFaultThatEmptiesNothing(Kind kind) throws Exception {
    Cache<Integer> cache = open(ListSelector.of(kind));
    server.next().refuse(404);
    Call retry = server.next();
    assertThat(cache.isSynced()).isFalse();

    retry.answer(200, list(7, object("a", "1")));
    server.next().refuse(404);
    server.next();

    assertThat(cache.list()).containsExactly(1);
    assertThat(cache.isFresh()).isFalse();
  }

  @Test
  void aWatchThatTheServerDoesNotEndIsReplaced() throws Exception {
    watches = watches(Set.of(), Duration.ofMillis(1));
    Cache<Integer> cache = open(ListSelector.of(Kind.POD));
    Call stalled = listThenWatch(object("a", "1"));
    stalled.send("");

    assertThat(server.next().uri()).isEqualTo(stalled.uri());
    assertThat(cache.isFresh()).isFalse();
    assertThat(cache.list()).containsExactly(1);
    assertPausesOfUpTo(0);
  }

  @Test
  void aWatchIsSilentAfterThreePeriodsWithoutAnyAnswer() throws Exception {
    open(ListSelector.of(Kind.POD));
    Call watch = listThenWatch();

    clock.advance(PERIOD.multipliedBy(3));
    assertThat(watches.silent()).isEmpty();
    clock.advance(Duration.ofNanos(1));
    assertThat(watches.silent()).containsExactly("pods");

    watch.refuse(403);
    server.next();
    assertThat(watches.silent()).as("a refusal is an answer").isEmpty();
  }

  @Test
  void slowFailuresBackOffTooAndAWatchThatEndedIsReplacedAtOnce() throws Exception {
    open(ListSelector.of(Kind.POD));
    for (int i = 0; i < 6; i++) {
      Call list = server.next();
      clock.advance(Duration.ofSeconds(20));
      list.refuse(403);
    }
    listThenWatch().answer(200, "");
    server.next();

    assertPausesOfUpTo(200, 400, 800, 1600, 3000, 3000, 0);
  }

  @Test
  void onlyOverloadRaisesTheCeilingAndA410IsFollowedByAListAtOnce() throws Exception {
    open(ListSelector.of(Kind.POD));
    Call watch = listThenWatch();
    for (int code : List.of(429, 429, 429, 429, 429, 429, 429, 429, 429, 500, 410)) {
      watch.answer(200, event("ERROR", "{'code': " + code + "}"));
      watch = server.next();
    }

    assertPausesOfUpTo(200, 400, 800, 1600, 3200, 6400, 12_800, 25_600, 30_000, 3000, 0);
  }

  @Test
  void aListMayTakeLongerThanOtherCalls() throws Exception {
    Rest hasty = new Rest(server.client()).within(Duration.ZERO);
    watches = new Watches(hasty, new Scope("ns", Set.of()), PERIOD, clock);
    Cache<Integer> cache = open(ListSelector.of(Kind.POD));

    server.next().answer(200, list(7, object("a", "1")));

    eventually(() -> assertThat(cache.list()).containsExactly(1));
  }

  @ParameterizedTest
  @CsvSource({"zonestack.io/v1, 1", "rollout-operator.grafana.com/v1, 0"})
  void onlyAMissingKindOfOursIsWorthAWarning(String apiVersion, int warnings) throws Exception {
    var log = (Logger) LoggerFactory.getLogger(Reflector.class);
    var appender = new ListAppender<ILoggingEvent>();
    appender.start();
    log.addAppender(appender);
    log.setLevel(Level.INFO);
    try {
      Cache<Integer> cache = open(ListSelector.of(new Kind(apiVersion, "Gap", "gaps", true)));
      server.next().refuse(404);
      server.next();

      assertThat(cache.isFresh()).isTrue();
    } finally {
      log.setLevel(null);
      log.detachAppender(appender);
    }
    assertThat(appender.list)
        .filteredOn(line -> line.getFormattedMessage().contains("gaps"))
        .hasSize(warnings);
  }

  @Test
  void eachWatchedNamespaceIsListedOnItsOwn() throws Exception {
    watches = watches(Set.of("ns", "other"), PERIOD);
    Cache<Integer> cache = open(ListSelector.of(Kind.POD));
    Call one = server.next();
    Call two = server.next();
    assertThat(List.of(one.uri(), two.uri()))
        .containsExactlyInAnyOrder(
            "/api/v1/namespaces/ns/pods?limit=500", "/api/v1/namespaces/other/pods?limit=500");
    boolean inOrder = one.uri().contains("/ns/");

    (inOrder ? one : two).answer(200, list(7, object("a", "1")));
    server.next();
    assertThat(watches.unsynced()).containsExactly("pods in other");
    (inOrder ? two : one).answer(200, list(7));
    server.next();

    assertThat(cache.isSynced()).isTrue();
    assertThat(cache.byName("ns")).isEqualTo(Map.of("a", 1));
  }

  /** Jitter takes up to half off each pause. */
  private void assertPausesOfUpTo(long... longest) {
    assertThat(clock.sleeps()).hasSize(longest.length);
    for (int i = 0; i < longest.length; i++) {
      assertThat(clock.sleeps().get(i)).isBetween(longest[i] / 2, longest[i]);
    }
  }

  private Watches watches(Set<String> namespaces, Duration period) {
    return new Watches(new Rest(server.client()), new Scope("ns", namespaces), period, clock);
  }

  private Cache<Integer> open(ListSelector selector) {
    return watches.open(
        selector, object -> Integer.valueOf(object.at("/metadata/labels/n").asText()));
  }

  private void listen(Cache<Integer> cache) {
    cache.onChange((key, before, after) -> heard.add(key + " " + before + ">" + after));
  }

  /** Answers the first list, and returns the watch that follows it. */
  private Call listThenWatch(String... objects) throws InterruptedException {
    server.next().answer(200, list(7, objects));
    return server.next();
  }

  private static String accepts(Call call) {
    return call.exchange().getRequestHeaders().getFirst("Accept");
  }

  private static String list(int version, String... objects) {
    return page("'resourceVersion': '" + version + "'", objects);
  }

  private static String page(String metadata, String... objects) {
    return "{'metadata': {%s}, 'items': [%s]}".formatted(metadata, String.join(",", objects));
  }

  private static String object(String name, String n) {
    return "{'metadata': {'namespace': 'ns', 'name': '%s', 'labels': {'n': '%s'}}}"
        .formatted(name, n);
  }

  private static String event(String type, String object) {
    return "{'type': '%s', 'object': %s}".formatted(type, object);
  }
}

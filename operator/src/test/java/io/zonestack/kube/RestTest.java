package io.zonestack.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class RestTest {
  private static final String ITEM =
      """
      {'metadata': {'annotations': {'zonestack.io/a': '1', 'notes': 'large'}},
       'spec': {'containers': [{'name': 'app', 'args': ['long']}]}}""";
  private static final ListSelector PODS = ListSelector.of(Kind.POD);

  @AutoClose private final StubApiServer server = new StubApiServer();
  private final Rest rest = new Rest(server.client());

  @Test
  void listedPodsAndClaimsAreCutAndOtherKindsAreWhole() {
    server.handle(call -> call.answer(200, "{'items': [" + ITEM + "]}"));

    assertThat(rest.list(PODS).toString())
        .contains("zonestack.io/a", "app")
        .doesNotContain("large", "long");
    assertThat(rest.list(ListSelector.of(Kind.PVC)).toString()).doesNotContain("large");
    assertThat(rest.list(ListSelector.of(Kind.STATEFUL_SET)).toString()).contains("large", "long");
  }

  @Test
  void onlyTheManagedFieldsOfTheMetadataAreSkipped() {
    server.handle(
        call ->
            call.answer(
                200,
                """
                {'items': [{'metadata': {'managedFields': [{'a': {}}], 'name': 'n', 'uid': null},
                            'data': {'managedFields': 'kept'}}]}"""));

    assertThat(rest.list(ListSelector.of(Kind.CONFIG_MAP)).toString().replace('"', '\''))
        .isEqualTo("[{'metadata':{'name':'n','uid':null},'data':{'managedFields':'kept'}}]");
  }

  @Test
  void aCompressedListIsReadWholeOrNotAtAll() throws IOException {
    var zipped = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(zipped)) {
      out.write("{\"items\": [{}, {}]}".getBytes(UTF_8));
    }
    server.handle(call -> call.answerCompressed(zipped.toByteArray()));
    assertThat(rest.list(PODS)).hasSize(2);

    server.handle(call -> call.answerCompressed(Arrays.copyOf(zipped.toByteArray(), 20)));
    assertThatThrownBy(() -> rest.list(PODS)).isInstanceOf(KubernetesClientException.class);
  }

  @Test
  void anItemIsHandedOverBeforeTheRestOfTheListIsSent() throws IOException {
    CompletableFuture<StubApiServer.Call> open = new CompletableFuture<>();
    server.handle(
        call -> {
          call.send("{'items': [" + ITEM);
          open.complete(call);
        });

    var metadata =
        rest.readList(
            "pods", "*/*", item -> open.join().answer(200, "], 'metadata': {'continue': 'a'}}"));

    assertThat(metadata.path("continue").asText()).isEqualTo("a");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "[]", "{'items': [{}", "{'items': [{}]", "{'items': [1, {}]}"})
  void aBrokenListIsAFailureAndNeverAShorterList(String body) {
    server.handle(call -> call.answer(200, body));

    assertThatThrownBy(() -> rest.list(PODS)).isInstanceOf(KubernetesClientException.class);
  }

  @Test
  void aListThatStallsEndsAtItsDeadline() {
    server.handle(call -> call.send("{'items': ["));

    assertThatThrownBy(() -> rest.within(Duration.ofMillis(200)).list(PODS))
        .isInstanceOf(KubernetesClientException.class)
        .hasMessageContaining("did not answer in time");
  }

  @Test
  void aRefusedListHasTheServersCode() {
    server.handle(call -> call.refuse(403));

    assertThat(Rest.unless(403, () -> rest.list(PODS))).isEqualTo(Optional.empty());
  }
}

package io.zonestack.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class ClientsTest {
  private static final ConfigMap OBJECT =
      new ConfigMapBuilder().withNewMetadata().withNamespace("ns").withName("a").and().build();

  @AutoClose private final StubApiServer server = new StubApiServer();

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aTypedCallEndsAtItsDeadlineWhereverTheAnswerStalls(boolean afterTheHeaders) {
    if (afterTheHeaders) {
      server.handle(call -> call.send("{'kind':"));
    }
    KubernetesClient client = Clients.within(server.client(), Duration.ofMillis(200));

    KubernetesClientException failure =
        catchThrowableOfType(KubernetesClientException.class, client.resource(OBJECT)::get);

    assertThat(failure.getCode()).isNotPositive();
    assertThat(Rest.messageOf(failure)).contains("ConfigMap", "did not answer in time");
  }

  @Test
  void aTreeCallEndsAtItsDeadlineToo() {
    server.handle(call -> call.send("{'kind':"));
    Rest rest = new Rest(server.client()).within(Duration.ofMillis(200));

    assertThatThrownBy(() -> rest.get(Kind.CONFIG_MAP, Key.of(OBJECT)))
        .hasMessageContaining("did not answer in time");
  }

  @Test
  void aWriteIsNotRetriedAfterItsDeadline() throws InterruptedException {
    KubernetesClient client = Clients.within(server.client(), Duration.ofSeconds(1));
    assertThatThrownBy(client.resource(OBJECT)::create)
        .hasRootCauseMessage("the API server did not answer in time");
    StubApiServer.Call late = server.next();
    List<StubApiServer.Call> retries = new CopyOnWriteArrayList<>();
    server.handle(retries::add);

    // fabric8 would retry this answer after 100 ms.
    late.refuse(503);

    await().during(Duration.ofMillis(500)).atMost(Duration.ofMinutes(1)).until(retries::isEmpty);
  }

  @Test
  void aClosedClientSendsNothingThoughItsThreadsAreShared() {
    server.handle(call -> call.answer(200, "{}"));
    KubernetesClient client = Clients.create(server.client().getConfiguration());
    client.resource(OBJECT).create();

    client.close();

    assertThatThrownBy(() -> new Rest(client).get(Kind.CONFIG_MAP, Key.of(OBJECT)))
        .hasMessageContaining("closed");
  }

  @Test
  void aFencedClientOnlyReadsOnceTheTermIsOverEvenWithAShorterDeadline() {
    List<String> methods = new CopyOnWriteArrayList<>();
    server.handle(
        call -> {
          methods.add(call.method());
          call.answer(200, "{}");
        });
    AtomicBoolean leads = new AtomicBoolean(true);
    KubernetesClient client =
        Clients.within(Clients.fenced(server.client(), leads::get), Duration.ofSeconds(14));
    client.resource(OBJECT).create();

    leads.set(false);

    assertThat(
            catchThrowableOfType(KubernetesClientException.class, client.resource(OBJECT)::create))
        .hasMessageContaining("not the leader");
    client.resource(OBJECT).get();
    assertThat(methods).containsExactly("POST", "GET");
  }
}

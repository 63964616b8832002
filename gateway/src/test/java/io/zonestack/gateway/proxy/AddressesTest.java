package io.zonestack.gateway.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class AddressesTest {
  private static final List<String> PODS = List.of("a", "b", "c");

  /** Each number is one probe: a pod, and whether it answered. */
  @Property(seed = "1", tries = 300)
  void aRequestAvoidsEveryDeadPodWhileAnyLives(@ForAll List<@IntRange(max = 5) Integer> probes) {
    var addresses = new Addresses();
    addresses.setService("service");
    addresses.setPods(PODS);
    Set<String> alive = new HashSet<>(PODS);
    for (int probe : probes) {
      String pod = PODS.get(probe / 2);
      boolean answered = probe % 2 == 0;
      boolean changed = answered ? alive.add(pod) : alive.remove(pod);
      assertThat(addresses.probed(pod, answered))
          .isEqualTo(
              changed && !answered && !alive.isEmpty() ? List.of(pod, "service") : List.of());
      boolean allOrNone = alive.isEmpty() || alive.size() == PODS.size();
      assertThat(addresses.choose(List.of())).isIn(allOrNone ? Set.of("service") : alive);
    }
  }

  @Test
  void theServiceIsUsedAgainOnceKubernetesHasDroppedTheDeadPod() {
    var addresses = new Addresses();
    addresses.setService("service");
    addresses.setPods(PODS);
    addresses.probed("c", false);
    addresses.setPods(List.of("a", "b"));
    assertThat(addresses.probed("c", false)).isEmpty();
    assertThat(addresses.choose(List.of())).isEqualTo("service");
    assertThat(addresses.choose(List.of("service", "a"))).isEqualTo("b");
  }
}

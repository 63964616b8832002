package io.zonestack.gateway.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.gateway.proxy.Addresses.Health;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class AddressesTest {
  private static final List<String> PODS = List.of("a", "b", "c");

  private static Addresses ready() {
    var addresses = new Addresses();
    addresses.setService("service");
    addresses.setPods(PODS);
    PODS.forEach(pod -> addresses.probed(pod, Health.READY));
    return addresses;
  }

  /** Each number is one probe: a pod, and what it showed. */
  @Property(seed = "1", tries = 300)
  void whileAPodIsDeadOnlyReadyOnesGetRequests(@ForAll List<@IntRange(max = 8) Integer> probes) {
    Addresses addresses = ready();
    Map<String, Health> last = new HashMap<>();
    for (int probe : probes) {
      String pod = PODS.get(probe / 3);
      last.put(pod, Health.values()[probe % 3]);
      addresses.probed(pod, last.get(pod));
      List<String> ready =
          PODS.stream()
              .filter(one -> last.getOrDefault(one, Health.READY) == Health.READY)
              .toList();
      boolean direct = last.containsValue(Health.DEAD) && !ready.isEmpty();
      assertThat(addresses.choose(List.of())).isIn(direct ? ready : List.of("service"));
    }
  }

  @Test
  void onlyASuddenDeathMovesTheServicesRequests() {
    Addresses addresses = ready();
    assertThat(addresses.probed("a", Health.UNREADY)).isEmpty();
    assertThat(addresses.probed("a", Health.DEAD)).containsExactly("a");
    assertThat(addresses.probed("b", Health.DEAD)).containsExactly("b", "service");
    assertThat(addresses.probed("c", Health.DEAD)).as("there is nowhere to go").isEmpty();
  }

  @Test
  void theServiceIsUsedAgainOnceKubernetesHasDroppedTheDeadPod() {
    Addresses addresses = ready();
    addresses.probed("c", Health.DEAD);
    addresses.setPods(List.of("a", "b", "new"));
    assertThat(addresses.probed("c", Health.DEAD)).isEmpty();
    assertThat(addresses.choose(List.of())).isEqualTo("service");
    assertThat(addresses.choose(List.of("service", "a"))).isEqualTo("b");
  }
}

package io.zonestack.stack;

import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatNoException;

import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.stack.model.ResourceRef;
import java.util.Set;
import org.junit.jupiter.api.Test;

class NamesInUseTest {
  private static final ResourceRef SHARED = new ResourceRef(Kind.SERVICE, "logs");

  private final NamesInUse names = new NamesInUse();

  @Test
  void onlyAStackWithTheSameObjectInTheSameNamespaceWaitsForTheRelease() throws Exception {
    names.take(new Key("obs", "a"), Set.of(SHARED));
    names.take(new Key("far", "b"), Set.of(SHARED));
    names.take(new Key("obs", "c"), Set.of(new ResourceRef(Kind.CONFIG_MAP, "logs")));

    assertThatExceptionOfType(NamesInUse.BusyException.class)
        .isThrownBy(() -> names.take(new Key("obs", "b"), Set.of(SHARED)));

    names.release(new Key("obs", "a"));
    assertThatNoException().isThrownBy(() -> names.take(new Key("obs", "b"), Set.of(SHARED)));
  }
}

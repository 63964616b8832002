package io.zonestack.autoscale;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.Keys;
import io.zonestack.kube.Json;
import io.zonestack.kube.Kind;
import io.zonestack.kube.Rest;
import org.jspecify.annotations.Nullable;

/** One write to a member's cluster. */
sealed interface MemberWrite {
  void send(Rest rest);

  /** Applies the autoscaler. It fails with a conflict if that has changed since it was read. */
  record ApplyHpa(ObjectNode desired, @Nullable Hpa seen) implements MemberWrite {
    @Override
    public void send(Rest rest) {
      ObjectNode hpa = desired.deepCopy();
      String digest = Hpa.digest(desired, rest.applyDryRun(Kind.HPA, hpa).path("spec"));
      hpa.withObject("/metadata/annotations").put(Hpa.DIGEST, digest);
      if (seen != null) {
        hpa.withObject("/metadata").put("resourceVersion", seen.metadata().getResourceVersion());
      }
      rest.apply(Kind.HPA, hpa);
    }
  }

  record DeleteHpa(Hpa hpa) implements MemberWrite {
    @Override
    public void send(Rest rest) {
      rest.delete(Kind.HPA, hpa.key(), hpa.metadata().getUid(), "Background");
    }
  }

  /** Sets a target's members annotation, or removes it if {@code members} is null. */
  record AnnotateTarget(String path, @Nullable String members) implements MemberWrite {
    @Override
    public void send(Rest rest) {
      ObjectNode patch = Json.object();
      patch.withObject("/metadata/annotations").put(Keys.AUTOSCALER_MEMBERS, members);
      rest.patch(path, patch);
    }
  }

  record SetReplicas(String path, int replicas) implements MemberWrite {
    @Override
    public void send(Rest rest) {
      ObjectNode patch = Json.object();
      patch.putObject("spec").put("replicas", replicas);
      rest.patch(path + "/scale", patch);
    }
  }
}

package io.zonestack.autoscale;

import io.zonestack.api.ZoneAutoscalerSpec.Member;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** A cluster in which one ZoneAutoscaler has members. */
sealed interface MemberCluster extends AutoCloseable permits MemberClusterWorker, RemoteCluster {
  /** Returns the latest snapshots, and reads again if they are older than {@code maxAge}. */
  Map<Member, MemberSnapshot> read(MemberList members, Duration maxAge);

  /** Sends the writes, or drops them if it is too soon. Another reconcile follows either way. */
  void send(Map<Member, List<MemberWrite>> writes);

  /** Forgets failed writes, since a new spec may have cured them. */
  void resetBackoff();

  @Override
  default void close() {}
}

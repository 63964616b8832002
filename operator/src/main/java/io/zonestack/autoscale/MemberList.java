package io.zonestack.autoscale;

import io.zonestack.api.ZoneAutoscaler;
import io.zonestack.api.ZoneAutoscalerSpec;
import io.zonestack.api.ZoneAutoscalerSpec.Member;
import io.zonestack.api.ZoneAutoscalerSpec.Sharing;
import io.zonestack.api.ZoneAutoscalerStatus;
import io.zonestack.api.ZoneAutoscalerStatus.MemberStatus;
import io.zonestack.kube.Key;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The members of one ZoneAutoscaler.
 *
 * @param staying the members that the spec names; none, once the resource is being deleted
 * @param leaving former members, which status lists until they are cleaned up
 */
record MemberList(Key owner, List<Member> staying, List<Member> leaving, boolean balanced) {
  static MemberList of(ZoneAutoscaler resource) {
    ZoneAutoscalerSpec spec = resource.getSpec();
    List<Member> named = spec == null ? List.of() : spec.members();
    List<Member> staying = resource.isMarkedForDeletion() ? List.of() : named;
    List<Member> leaving =
        Stream.concat(named.stream(), recorded(resource).keySet().stream())
            .distinct()
            .filter(member -> !staying.contains(member))
            .toList();
    return new MemberList(
        Key.of(resource), staying, leaving, spec != null && spec.sharing() != Sharing.EQUAL);
  }

  /** Returns what the stored status says of each member. */
  static Map<Member, MemberStatus> recorded(ZoneAutoscaler resource) {
    Map<Member, MemberStatus> recorded = new LinkedHashMap<>();
    var status = Optional.ofNullable(resource.getStatus());
    for (MemberStatus entry : status.map(ZoneAutoscalerStatus::members).orElse(List.of())) {
      recorded.put(new Member(entry.name(), entry.scaleTargetRef(), entry.clusterSecret()), entry);
    }
    return recorded;
  }

  /** Maps each member to a value. */
  <V> Map<Member, V> mapEach(Function<Member, V> value) {
    return all().stream().collect(Collectors.toMap(member -> member, value));
  }

  List<Member> all() {
    return Stream.concat(staying.stream(), leaving.stream()).toList();
  }

  /** Returns the members in the cluster of one Secret. Null means the operator's own cluster. */
  MemberList in(@Nullable String clusterSecret) {
    Predicate<Member> there = member -> Objects.equals(member.clusterSecret(), clusterSecret);
    List<Member> stayingThere = staying.stream().filter(there).toList();
    return new MemberList(owner, stayingThere, leaving.stream().filter(there).toList(), balanced);
  }

  boolean keeps(String name) {
    return staying.stream().anyMatch(member -> member.name().equals(name));
  }

  /** Finds an earlier member with the same target. All that stay come before a former member. */
  Optional<Member> earlierWithTargetOf(Member member) {
    return staying.stream()
        .takeWhile(other -> !other.equals(member))
        .filter(other -> Hpa.sameTarget(other.scaleTargetRef(), member.scaleTargetRef()))
        .findFirst();
  }
}

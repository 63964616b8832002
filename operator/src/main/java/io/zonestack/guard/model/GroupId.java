package io.zonestack.guard.model;

/** Names a group: the StatefulSets of which only one zone may be down at a time. */
public record GroupId(String namespace, Type type, String name) {
  /** What holds a group together. */
  public enum Type {
    /** A stack's ingesters. A pod's zone is its annotation. */
    STACK("stack"),
    /** The sets that share a {@code rollout-group} label. Each set is a zone. */
    ROLLOUT_GROUP("rollout-group"),
    /** A set in no group that asks for its downscales to be prepared. */
    LONE_SET("statefulset");

    private final String word;

    Type(String word) {
      this.word = word;
    }

    public String word() {
      return word;
    }
  }

  public static GroupId stack(String namespace, String name) {
    return new GroupId(namespace, Type.STACK, name);
  }

  public boolean isStack() {
    return type == Type.STACK;
  }

  /** Whether rollouts and evictions are guarded. A lone set has only its downscales guarded. */
  public boolean hasZones() {
    return type != Type.LONE_SET;
  }

  /** The group's name within its namespace, such as {@code stack/logs}. */
  public String label() {
    return type.word() + "/" + name;
  }

  @Override
  public String toString() {
    return type.word() + " " + namespace + "/" + name;
  }
}

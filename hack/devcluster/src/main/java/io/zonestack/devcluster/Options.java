package io.zonestack.devcluster;

import java.util.ArrayList;
import java.util.List;

/** How to start a {@link DevCluster}. A flag given here wins over the default of the same name. */
public final class Options {
  final List<String> apiServerFlags = new ArrayList<>();
  boolean controllers = true;
  boolean simulation = true;
  boolean issuer;

  Options() {}

  /** The four real programs, with no simulated kubelets or volumes: bound pods stay Pending. */
  public Options bare() {
    simulation = false;
    return this;
  }

  /** Only etcd and the API server: the lightest cluster, in which nothing acts on an object. */
  public Options apiServerOnly() {
    controllers = false;
    return bare();
  }

  /** Makes the API server's own address the issuer of its tokens, so that discovery finds it. */
  public Options discoverableIssuer() {
    issuer = true;
    return this;
  }

  public Options apiServerFlags(String... flags) {
    apiServerFlags.addAll(List.of(flags));
    return this;
  }

  /** Starts the cluster, with no nodes, and returns once it takes pods. */
  public DevCluster start() {
    return new DevCluster(this);
  }
}

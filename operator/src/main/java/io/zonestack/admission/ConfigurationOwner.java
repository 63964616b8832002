package io.zonestack.admission;

import io.fabric8.kubernetes.api.model.OwnerReference;
import java.util.Optional;

/** The object that owns the webhook configurations, so that an uninstall removes them. */
public interface ConfigurationOwner {
  /** Reads the owner from the API server. The result is empty if there is none now. */
  Optional<OwnerReference> read();

  /** Returns the owner that was last found, and looks for a newer one about once a minute. */
  Optional<OwnerReference> lastKnown();

  /** Returns whether each release has an owner of its own, which the next upgrade deletes. */
  boolean isPerRelease();
}

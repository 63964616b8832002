package io.zonestack.kube.controller;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.PrimaryUpdateAndCacheUtils;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.zonestack.kube.Generation;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * The base of the reconcilers that an {@link SdkController} runs. One instance serves every term.
 *
 * <p>The resource that the SDK passes in has no spec and no status (see {@link SdkSerialization}),
 * so a reconcile starts with {@link #readLive}. A status write fails with a conflict, which the SDK
 * retries, if anyone has changed the resource since that read.
 */
public abstract class SdkReconciler<P extends CustomResource<?, S>, S> implements Reconciler<P> {
  private final OperatorContext operator;
  private final String name;
  private final Kind kind;

  /** The name appears in logs and metrics. */
  protected SdkReconciler(OperatorContext operator, String name, Kind kind) {
    this.operator = operator;
    this.name = name;
    this.kind = kind;
  }

  final String name() {
    return name;
  }

  /** Drops what is remembered of a deleted resource. Its last reconcile may still be running. */
  protected abstract void forget(Key resource);

  /** Drops all that is remembered, when the SDK stops. */
  protected abstract void forgetAll();

  /**
   * Reads the whole resource from the API server, within the limit of {@link
   * io.zonestack.kube.BoundedSpec}. Returns empty if it is gone, or if another now has its name.
   */
  protected final Optional<ObjectNode> readLive(P resource) {
    return operator
        .rest()
        .bounded()
        .get(kind, Key.of(resource))
        .filter(live -> Generation.of(live).uid().equals(resource.getMetadata().getUid()));
  }

  /**
   * Has the SDK apply a status after the reconcile, unless it is the stored one. A {@code Cleaner}
   * must use {@link #storeStatus} instead, since the SDK does not use server-side apply for it.
   *
   * @param live the resource with the resourceVersion and the status that were read
   */
  protected final UpdateControl<P> patchStatus(P live, S status, Context<P> context) {
    // An apply removes only the fields that an apply wrote, and release 0.1.0 wrote none that way.
    if (!mergePatch(storedStatus(live), Json.tree(status)).equals(Json.tree(status))) {
      storeStatus(live, status, context);
    }
    if (storedStatus(live).equals(Json.tree(status))) {
      return UpdateControl.noUpdate();
    }
    P patch = identityOf(live, context);
    patch.setStatus(status);
    return UpdateControl.patchStatus(patch);
  }

  /**
   * Writes a status at once, for what must be stored before it is acted on. Returns false, with no
   * write, if it is the stored one. {@code live} gets the new status and resourceVersion.
   */
  protected final boolean storeStatus(P live, S status, Context<P> context) {
    if (storedStatus(live).equals(Json.tree(status))) {
      return false;
    }
    P identity = identityOf(live, context);
    String patch =
        Json.tree(identity)
            .set("status", mergePatch(storedStatus(live), Json.tree(status)))
            .toString();
    // The SDK gets no retries here: it would repeat the write over the change that conflicted.
    P stored =
        PrimaryUpdateAndCacheUtils.updateAndCacheResource(
            identity,
            context,
            UnaryOperator.identity(),
            target ->
                context
                    .getClient()
                    .resource(target)
                    .subresource("status")
                    .patch(PatchContext.of(PatchType.JSON_MERGE), patch),
            /* maxRetry= */ 0,
            0,
            0);
    live.getMetadata().setResourceVersion(stored.getMetadata().getResourceVersion());
    live.setStatus(status);
    return true;
  }

  private ObjectNode storedStatus(P live) {
    return live.getStatus() == null ? Json.object() : Json.tree(live.getStatus());
  }

  /** An object with only the name, and the resourceVersion that a write is locked to. */
  private P identityOf(P live, Context<P> context) {
    P identity = Json.as(Json.object(), context.getControllerConfiguration().getResourceClass());
    identity.setMetadata(Key.of(live).metadata());
    identity.getMetadata().setResourceVersion(live.getMetadata().getResourceVersion());
    return identity;
  }

  /** Adds a null to {@code after} for each field that only {@code before} has, and returns it. */
  static ObjectNode mergePatch(JsonNode before, ObjectNode after) {
    before.forEachEntry(
        (field, value) -> {
          if (!after.has(field)) {
            after.putNull(field);
          } else if (after.get(field) instanceof ObjectNode nested) {
            mergePatch(value, nested);
          }
        });
    return after;
  }
}

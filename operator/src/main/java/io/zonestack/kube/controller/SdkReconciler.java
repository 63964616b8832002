package io.zonestack.kube.controller;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.ObjectMeta;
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
 * so a reconcile starts with {@link #readLive}. Status is written by server-side apply, and fails
 * with a conflict, which the SDK retries, if anyone has changed the resource since that read.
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
   * Has the SDK write a status after the reconcile, unless it is the stored one. A {@code Cleaner}
   * must use {@link #storeStatus} instead, since the SDK does not use server-side apply for it.
   *
   * @param live the resource with the resourceVersion and the status that were read
   */
  protected final UpdateControl<P> patchStatus(P live, S status, Context<P> context) {
    return isStored(live, status)
        ? UpdateControl.noUpdate()
        : UpdateControl.patchStatus(prepareApply(live, status, context));
  }

  /**
   * Writes a status at once, for what must be stored before it is acted on. Returns false, with no
   * write, if it is the stored one. {@code live} gets the new status and resourceVersion.
   */
  protected final boolean storeStatus(P live, S status, Context<P> context) {
    if (isStored(live, status)) {
      return false;
    }
    PatchContext apply = PatchContext.of(PatchType.SERVER_SIDE_APPLY);
    apply.setFieldManager(context.getControllerConfiguration().fieldManager());
    apply.setForce(true);
    // The SDK gets no retries here: it would repeat the write over the change that conflicted.
    P stored =
        PrimaryUpdateAndCacheUtils.updateAndCacheResource(
            prepareApply(live, status, context),
            context,
            UnaryOperator.identity(),
            patch -> context.getClient().resource(patch).subresource("status").patch(apply),
            /* maxRetry= */ 0,
            0,
            0);
    live.getMetadata().setResourceVersion(stored.getMetadata().getResourceVersion());
    live.setStatus(status);
    return true;
  }

  private boolean isStored(P live, S status) {
    return live.getStatus() != null && Json.tree(live.getStatus()).equals(Json.tree(status));
  }

  /**
   * Returns the object to apply. Fields that the new status lacks are removed first, because an
   * apply leaves those that were written in another way, as release 0.1.0 wrote all of them.
   */
  private P prepareApply(P live, S status, Context<P> context) {
    ObjectMeta metadata = new ObjectMeta();
    metadata.setNamespace(live.getMetadata().getNamespace());
    metadata.setName(live.getMetadata().getName());
    metadata.setResourceVersion(live.getMetadata().getResourceVersion());
    P patch = Json.as(Json.object(), context.getControllerConfiguration().getResourceClass());
    patch.setMetadata(metadata);
    patch.setStatus(status);
    ObjectNode removals =
        live.getStatus() == null
            ? Json.object()
            : removals(Json.tree(live.getStatus()), Json.tree(status));
    if (!removals.isEmpty()) {
      ObjectNode merge = Json.object().set("status", removals);
      merge.set("metadata", Json.tree(metadata));
      P stored =
          context
              .getClient()
              .resource(patch)
              .subresource("status")
              .patch(PatchContext.of(PatchType.JSON_MERGE), merge.toString());
      metadata.setResourceVersion(stored.getMetadata().getResourceVersion());
    }
    return patch;
  }

  /** A merge patch that removes the fields which only {@code before} has. */
  static ObjectNode removals(JsonNode before, JsonNode after) {
    ObjectNode patch = Json.object();
    before.forEachEntry(
        (field, value) -> {
          ObjectNode nested = removals(value, after.path(field));
          if (!after.has(field)) {
            patch.putNull(field);
          } else if (!nested.isEmpty()) {
            patch.set(field, nested);
          }
        });
    return patch;
  }
}

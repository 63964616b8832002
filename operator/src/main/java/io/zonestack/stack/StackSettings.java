package io.zonestack.stack;

import io.zonestack.topology.AllowedLabels;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The operator's settings for stacks.
 *
 * @param image the Loki image of a new stack that names none
 * @param allowedLabels the node labels that a stack may use as topology keys
 * @param poll how often a stack's Secrets and CAs are read
 * @param gatewayImage the image of gateways that name none; null for that of the operator's pod
 * @param podName the operator's pod; null outside a cluster
 * @param tokenReviewNamespaces where the operator lets gateways review tokens
 */
public record StackSettings(
    String image,
    AllowedLabels allowedLabels,
    Duration poll,
    @Nullable String gatewayImage,
    @Nullable String podName,
    Set<String> tokenReviewNamespaces) {}

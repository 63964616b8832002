package io.zonestack.stack;

import io.zonestack.topology.AllowedLabels;
import java.time.Duration;

/**
 * The operator's settings for stacks.
 *
 * @param image the Loki image of a new stack that names none
 * @param allowedLabels the node labels that a stack may use as topology keys
 * @param poll how often a stack's Secret and CA are read
 */
public record StackSettings(String image, AllowedLabels allowedLabels, Duration poll) {}

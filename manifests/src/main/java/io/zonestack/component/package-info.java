/**
 * Defines each component of a stack, and builds its Kubernetes objects and Loki's configuration.
 * Start at {@link io.zonestack.component.ComponentDefinition}. This package is internal: it may
 * change in any release.
 */
@NullMarked
package io.zonestack.component;

import org.jspecify.annotations.NullMarked;

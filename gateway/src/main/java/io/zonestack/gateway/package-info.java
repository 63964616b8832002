/**
 * The gateway process: its ports, the steps of a request, and reloading. All of its state belongs
 * to one event loop, so nothing is locked.
 */
@NullMarked
package io.zonestack.gateway;

import org.jspecify.annotations.NullMarked;

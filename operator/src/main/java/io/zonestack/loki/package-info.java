/** The one client of the HTTP API that Loki's pods, and other guarded pods, serve. */
@NullMarked
package io.zonestack.loki;

import org.jspecify.annotations.NullMarked;

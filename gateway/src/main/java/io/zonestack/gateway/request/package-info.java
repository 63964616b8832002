/** What a request asks for: its path, its endpoint and its parameters. */
@NullMarked
package io.zonestack.gateway.request;

import org.jspecify.annotations.NullMarked;

/** Confines a LogQL query to the streams that a caller may read. */
@NullMarked
package io.zonestack.gateway.logql;

import org.jspecify.annotations.NullMarked;

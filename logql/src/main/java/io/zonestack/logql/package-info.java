/** Confines a LogQL query to the streams that a caller may read. */
@NullMarked
package io.zonestack.logql;

import org.jspecify.annotations.NullMarked;

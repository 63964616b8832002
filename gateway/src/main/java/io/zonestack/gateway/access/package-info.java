/** Who a caller is, and what they may read and write. */
@NullMarked
package io.zonestack.gateway.access;

import org.jspecify.annotations.NullMarked;

/** Gives each zone-aware pod its zone, when it is bound to a node or just after. */
@NullMarked
package io.zonestack.zonelabel;

import org.jspecify.annotations.NullMarked;

/** The operator's list-and-watch cache, which can hold metadata alone. */
@NullMarked
package io.zonestack.kube.watch;

import org.jspecify.annotations.NullMarked;

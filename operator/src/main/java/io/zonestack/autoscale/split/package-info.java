/** Divides one autoscaling range among members. It uses no client and no clock. */
@NullMarked
package io.zonestack.autoscale.split;

import org.jspecify.annotations.NullMarked;

/** The commands and their flags. */
@NullMarked
package io.zonestack.cli;

import org.jspecify.annotations.NullMarked;

/** The configuration file, and the files that it names. */
@NullMarked
package io.zonestack.gateway.config;

import org.jspecify.annotations.NullMarked;

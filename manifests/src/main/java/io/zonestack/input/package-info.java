/** Parses YAML and JSON for {@code plan.Documents}. This package is internal. */
@NullMarked
package io.zonestack.input;

import org.jspecify.annotations.NullMarked;

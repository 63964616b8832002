/** Checks AlertingRules and RecordingRules, and delivers them to the rulers of stacks. */
@NullMarked
package io.zonestack.rules;

import org.jspecify.annotations.NullMarked;

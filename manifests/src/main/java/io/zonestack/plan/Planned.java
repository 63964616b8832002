package io.zonestack.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The result of planning. The plan is null if there are problems; warnings do not prevent one. */
public record Planned(@Nullable Plan plan, List<Problem> problems, List<Problem> warnings) {}

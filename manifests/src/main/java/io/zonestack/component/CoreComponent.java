package io.zonestack.component;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.ComponentTemplate;
import io.zonestack.api.Templates;
import io.zonestack.api.ZoneStackSpec;
import io.zonestack.plan.Component;
import io.zonestack.plan.Plan;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A component that every stack runs, and that mounts the shared configuration. The class is sealed
 * because one more such component would appear in every live stack when the operator is upgraded.
 */
abstract sealed class CoreComponent extends ComponentDefinition
    permits Distributor, Ingester, Querier, QueryFrontend, IndexGateway, Compactor {
  CoreComponent(
      Component component,
      Function<Templates, @Nullable ComponentTemplate> template,
      Traits traits) {
    super(component, template, traits);
  }

  @Override
  public final boolean enabled(ZoneStackSpec spec) {
    return true;
  }

  @Override
  final Optional<ObjectNode> ownSettings(Plan plan) {
    return Optional.empty();
  }
}

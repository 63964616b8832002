package io.zonestack.component;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.zonestack.api.Keys;
import io.zonestack.api.Templates;
import io.zonestack.api.ZoneStackSpec;
import io.zonestack.api.ZoneStackSpec.StackSize;
import io.zonestack.plan.Component;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Stacks;
import io.zonestack.plan.Trees;
import io.zonestack.render.Renderer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ComponentDefinitionTest {
  /**
   * Takes the index gateway's place as an optional component with a setting of its own. It runs if
   * the spec has an entry for it.
   */
  private static final class Optionally extends ComponentDefinition {
    private final int setting;

    Optionally(int setting) {
      super(Component.INDEX_GATEWAY, Templates::indexGateway, new IndexGateway().traits);
      this.setting = setting;
    }

    @Override
    public boolean enabled(ZoneStackSpec spec) {
      return spec.template() != null && template.apply(spec.template()) != null;
    }

    @Override
    Optional<ObjectNode> ownSettings(Plan plan) {
      return Optional.of(Trees.object().put("own_setting", setting));
    }

    @Override
    public Preset preset(StackSize size) {
      return Preset.DEMO;
    }
  }

  private static final String ON = "template: {indexGateway: {}}";

  @Test
  void aComponentThatIsSwitchedOffIsNeitherPlannedNorRendered() {
    Plan plan = Stacks.plan(definitions(1));
    assertThat(new Optionally(1).optional()).isTrue();
    assertThat(plan.runs(Component.INDEX_GATEWAY)).isFalse();
    assertThat(plan.workloads(Component.INDEX_GATEWAY)).isEmpty();
    assertThat(Renderer.render(plan))
        .extracting(object -> object.getMetadata().getName())
        .contains("logs-ingester")
        .noneMatch(name -> name.contains("index-gateway"));
  }

  @Test
  void switchingItOnAddsItsObjectsAndChangesNoOther() {
    List<HasMetadata> added = new ArrayList<>(objects(1, ON));
    assertThat(added).containsAll(objects(1));
    added.removeAll(objects(1));
    assertThat(added)
        .allMatch(
            object -> "index-gateway".equals(object.getMetadata().getLabels().get(Keys.COMPONENT)))
        .extracting(HasMetadata::getKind)
        .containsExactly("ConfigMap", "Service", "Service", "PodDisruptionBudget", "StatefulSet");
  }

  @Test
  void itsOwnSettingsReachOnlyItsOwnPods() {
    List<HasMetadata> changed = new ArrayList<>(objects(2, ON));
    changed.removeAll(objects(1, ON));
    assertThat(changed)
        .extracting(HasMetadata::getKind)
        .containsExactly("ConfigMap", "StatefulSet");
    ConfigMap config = (ConfigMap) changed.get(0);
    assertThat(config.getData().get(StackObjects.CONFIG_FILE))
        .contains("own_setting: 2", "memberlist:");
    assertThat(
            Trees.mapper()
                .valueToTree(changed.get(1))
                .at("/spec/template/spec/volumes/0/configMap/name")
                .asText())
        .isEqualTo(config.getMetadata().getName());
  }

  @Test
  void theSpecsConfigWinsOverItsOwnSettings() {
    assertThat(objects(2, ON, "config: {own_setting: 3}").toString())
        .contains("own_setting: 3")
        .doesNotContain("own_setting: 2");
  }

  @Test
  void eachComponentIsRegisteredUnderItsOwnName() {
    for (Component component : Component.values()) {
      assertThat(ComponentDefinition.of(component).component).isEqualTo(component);
      assertThat(Component.byId(component.id())).contains(component);
    }
    assertThat(Component.byId("alertmanager")).isEmpty();
  }

  @Test
  void everyAddressInTheConfigurationIsThatOfADeclaredPeer() {
    Plan plan = Stacks.plan();
    String config = LokiConfig.of(plan, Trees.object());
    List<Component> peers =
        ComponentDefinition.all().stream()
            .flatMap(definition -> definition.traits.peers().keySet().stream())
            .toList();
    assertThat(Component.values())
        .filteredOn(component -> config.contains(plan.nameOf(component) + "-"))
        .isNotEmpty()
        .isSubsetOf(peers);
  }

  private static List<HasMetadata> objects(int setting, String... edits) {
    return StackObjects.of(Stacks.plan(definitions(setting), edits), definitions(setting));
  }

  private static List<ComponentDefinition> definitions(int setting) {
    List<ComponentDefinition> definitions = new ArrayList<>(ComponentDefinition.all());
    definitions.set(Component.INDEX_GATEWAY.ordinal(), new Optionally(setting));
    return definitions;
  }
}

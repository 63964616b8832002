package io.zonestack;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.zonestack.loki.LokiClient;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the packages to the layout that docs/architecture.md describes. */
class ArchitectureTest {
  private static final List<String> MANIFESTS =
      List.of("api", "plan", "render", "component", "storage", "input", "validation", "logql");

  /** Each of these packages may import only those before it. */
  private static final List<String> OPERATOR =
      List.of(
          "kube pki admission topology health loki zonelabel guard stack autoscale rules install runtime cli"
              .split(" "));

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .withImportOption(location -> !location.contains("devcluster"))
          .importPackages("io.zonestack");

  @Test
  void everyPackageHasItsPlace() {
    assertThat(CLASSES.stream().map(type -> type.getPackageName().split("\\.")[2]).distinct())
        .containsExactlyInAnyOrderElementsOf(concat(MANIFESTS, OPERATOR));
  }

  @Test
  void importsPointUpTheList() {
    for (int index = 0; index < OPERATOR.size() - 1; index++) {
      forbid(List.of(OPERATOR.get(index)), packages(OPERATOR.subList(index + 1, OPERATOR.size())));
    }
  }

  @Test
  void theOperatorsPackagesHaveNoCycle() {
    slices()
        .matching("io.zonestack.(**)")
        .should()
        .beFreeOfCycles()
        .check(CLASSES.that(resideInAnyPackage(packages(OPERATOR))));
  }

  @Test
  void othersUseOnlyTheGuardsFacadeAndValues() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.zonestack.guard..")
        .should()
        .dependOnClassesThat(
            resideInAPackage("io.zonestack.guard.*..")
                .and(resideOutsideOfPackage("io.zonestack.guard.model")))
        .check(CLASSES);
  }

  @Test
  void purePackagesUseNoClientAndNoClock() {
    List<String> pure =
        concat(
            MANIFESTS,
            List.of("topology", "health", "guard.model", "guard.policy", "autoscale.split"));
    forbid(
        pure,
        "io.fabric8.kubernetes.client.dsl..",
        "io.fabric8.kubernetes.client.http..",
        "java.net.http..",
        "io.javaoperatorsdk..",
        "io.zonestack.kube..");
    noClasses()
        .that()
        .resideInAnyPackage(packages(pure))
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(Clock.class, KubernetesClient.class, LokiClient.class)
        .orShould()
        .callMethod(Instant.class, "now")
        .orShould()
        .callMethod(System.class, "currentTimeMillis")
        .orShould()
        .callMethod(System.class, "nanoTime")
        .check(CLASSES);
  }

  private static void forbid(List<String> layers, String... imports) {
    noClasses()
        .that()
        .resideInAnyPackage(packages(layers))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(imports)
        .check(CLASSES);
  }

  private static List<String> concat(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  private static String[] packages(List<String> layers) {
    return layers.stream().map(layer -> "io.zonestack." + layer + "..").toArray(String[]::new);
  }
}

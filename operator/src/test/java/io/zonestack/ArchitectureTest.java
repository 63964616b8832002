package io.zonestack;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Imports point up the list of layers only, and the pure ones touch no cluster and no clock. */
class ArchitectureTest {
  private static final List<String> PURE =
      List.of("api", "plan", "render", "topology", "health", "drift");
  private static final List<String> FEATURES =
      List.of("zonelabel", "guard", "stack", "autoscale", "install");
  private static final List<String> ORDER =
      Stream.of(PURE, List.of("kube", "admission"), FEATURES, List.of("cli"))
          .flatMap(List::stream)
          .toList();

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .withImportOption(location -> !location.contains("devcluster"))
          .importPackages("io.zonestack");

  @Test
  void everyPackageHasItsPlace() {
    assertThat(CLASSES.stream().map(type -> type.getPackageName().split("\\.")[2]).distinct())
        .containsExactlyInAnyOrderElementsOf(ORDER);
  }

  @Test
  void importsPointUpTheList() {
    for (int index = 0; index < ORDER.size() - 1; index++) {
      forbid(List.of(ORDER.get(index)), packages(ORDER.subList(index + 1, ORDER.size())));
    }
  }

  @Test
  void purePackagesUseNoClientAndNoClock() {
    forbid(
        PURE,
        "io.fabric8.kubernetes.client.dsl..",
        "io.fabric8.kubernetes.client.http..",
        "java.net.http..",
        "io.javaoperatorsdk..");
    noClasses()
        .that()
        .resideInAnyPackage(packages(PURE))
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(Clock.class, KubernetesClient.class)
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

  private static String[] packages(List<String> layers) {
    return layers.stream().map(layer -> "io.zonestack." + layer + "..").toArray(String[]::new);
  }
}

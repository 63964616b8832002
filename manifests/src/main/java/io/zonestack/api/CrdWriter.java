package io.zonestack.api;

import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.crdv2.generator.CRDGenerator;
import io.fabric8.crdv2.generator.CRDPostProcessor;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceColumnDefinitionBuilder;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * Writes the CRDs during the build, and is left out of the jar. It stands in for fabric8's Maven
 * plugin, which can only sort the columns of {@code kubectl get} by their paths.
 */
public record CrdWriter(Class<? extends HasMetadata> type) implements CRDPostProcessor {
  /** Writes a file for each resource type into the directory that is the only argument. */
  @SuppressWarnings("unchecked")
  public static void main(String[] args) throws IOException {
    Path directory = Files.createDirectories(Path.of(args[0]));
    for (Class<? extends HasMetadata> type :
        List.of(ZoneStack.class, ZoneAutoscaler.class, AlertingRule.class, RecordingRule.class)) {
      new CRDGenerator()
          .customResourceClasses(type)
          .withPostProcessor(new CrdWriter(type))
          .inOutputDir(directory.toFile())
          .generate();
    }
  }

  @Override
  public HasMetadata process(HasMetadata generated, String specVersion) {
    List<String> declared =
        Arrays.stream(type.getAnnotationsByType(AdditionalPrinterColumn.class))
            .map(AdditionalPrinterColumn::name)
            .toList();
    for (var version : ((CustomResourceDefinition) generated).getSpec().getVersions()) {
      var columns = new ArrayList<>(version.getAdditionalPrinterColumns());
      columns.sort(Comparator.comparing(column -> declared.indexOf(column.getName())));
      columns.add(
          new CustomResourceColumnDefinitionBuilder()
              .withName("Age")
              .withType("date")
              .withJsonPath(".metadata.creationTimestamp")
              .build());
      version.setAdditionalPrinterColumns(columns);
      version.getSchema().getOpenAPIV3Schema().setRequired(List.of("spec"));
    }
    return generated;
  }
}

package io.zonestack.install;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.zonestack.api.Keys;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The objects of an install, in the order to apply them. */
public final class Installation {
  /** The name of the operator's Deployment, service account, roles and webhook configurations. */
  public static final String NAME = "zonestack";

  /** The release that these objects install. */
  public static final String VERSION = "0.2.0";

  /** Our custom resource kinds. Each has a CRD, whose plural is the kind with an "s". */
  public static final List<String> KINDS =
      List.of("ZoneStack", "ZoneAutoscaler", "AlertingRule", "RecordingRule");

  /** The labels of every installed object. They also select the operator's pods. */
  static final Map<String, String> LABELS = Map.of(Keys.NAME, NAME);

  private Installation() {}

  /** Returns the objects of a whole install. */
  public static List<HasMetadata> objects(InstallSettings settings) {
    List<HasMetadata> objects = new ArrayList<>(crds());
    objects.add(namespace(settings.namespace()));
    objects.addAll(Roles.objects(settings));
    objects.addAll(OperatorDeployment.objects(settings));
    return objects;
  }

  /**
   * Returns an install without its CRDs, which is also what an uninstall deletes. It leaves out any
   * namespace that the user chose to run in or to watch, because that may have stacks in it.
   */
  public static List<HasMetadata> withoutCrds(InstallSettings settings) {
    List<HasMetadata> objects = new ArrayList<>();
    String home = settings.namespace();
    if (home.equals(InstallSettings.DEFAULT_NAMESPACE)
        && !settings.watchNamespaces().contains(home)) {
      objects.add(namespace(home));
    }
    objects.addAll(Roles.objects(settings));
    objects.addAll(OperatorDeployment.objects(settings));
    return objects;
  }

  /** Returns the CRDs that the build generated from the resource types. */
  public static List<CustomResourceDefinition> crds() {
    return KINDS.stream().map(Installation::crd).toList();
  }

  private static HasMetadata namespace(String name) {
    var namespace = new NamespaceBuilder().withNewMetadata().withName(name);
    if (name.equals(InstallSettings.DEFAULT_NAMESPACE)) {
      namespace.addToLabels(LABELS).addToLabels("pod-security.kubernetes.io/enforce", "restricted");
    }
    return namespace.endMetadata().build();
  }

  private static CustomResourceDefinition crd(String kind) {
    String path = "/META-INF/fabric8/" + kind.toLowerCase(Locale.ROOT) + "s.zonestack.io-v1.yml";
    InputStream in = Installation.class.getResourceAsStream(path);
    requireNonNull(in, path + " is not on the class path: build the project");
    return new KubernetesSerialization().unmarshal(in, CustomResourceDefinition.class);
  }

  static ObjectMeta metadata(String name, @Nullable String namespace) {
    return new ObjectMetaBuilder()
        .withName(name)
        .withNamespace(namespace)
        .withLabels(LABELS)
        .build();
  }
}

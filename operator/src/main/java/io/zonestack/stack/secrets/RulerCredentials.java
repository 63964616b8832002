package io.zonestack.stack.secrets;

import static java.util.stream.Collectors.toSet;

import io.fabric8.kubernetes.api.model.KeyToPath;
import io.fabric8.kubernetes.api.model.Volume;
import io.zonestack.kube.SecretData;
import io.zonestack.plan.Component;
import io.zonestack.plan.Plan;
import io.zonestack.plan.RulerPlan;
import io.zonestack.plan.Source;
import io.zonestack.stack.model.ConditionDetail;
import io.zonestack.stack.model.ObservedState;
import io.zonestack.stack.model.StackRefusedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Copies the passwords and tokens of {@code spec.ruler} into the one Secret that the rulers mount.
 * Loki reads the files for each request, so a rotated Secret takes effect with no restart.
 */
@SuppressWarnings("deprecation") // RulerPlan is internal to zonestack, as the operator is.
public final class RulerCredentials {
  /** The reason of a condition that names a missing or unusable Secret. */
  public static final String MISSING = "RulerSecretMissing";

  private RulerCredentials() {}

  /**
   * Plans the write. A credential whose Secret is gone keeps its last value, and one that never had
   * any refuses the spec. Old keys stay, since rulers of the last spec may still read them.
   */
  public static void fill(StackSecrets secrets, Plan plan) throws StackRefusedException {
    List<RulerPlan.Credential> wanted = credentials(plan);
    if (wanted.isEmpty()) {
      return;
    }
    String name = plan.nameOf(Component.RULER);
    Map<String, String> files = secrets.data(name);
    List<String> neverRead = new ArrayList<>();
    wanted.forEach(
        credential -> {
          String key = credential.key();
          Optional<String> content = read(secrets, credential);
          if (content.isPresent()) {
            files.put(key, content.get());
          } else if (files.containsKey(key)) {
            String message = missing(credential) + ", as the rulers keep its last value until then";
            secrets.problems().add(new ConditionDetail(MISSING, message));
          } else {
            neverRead.add(missing(credential));
          }
        });
    if (!neverRead.isEmpty()) {
      throw new StackRefusedException(ConditionDetail.listing(MISSING, neverRead));
    }
    secrets.put(name, "Opaque", plan.labels(Component.RULER), files);
  }

  /** Whether every Secret that the rulers need is there. */
  public static boolean hasAllSources(StackSecrets secrets, Plan plan) {
    return credentials(plan).stream().allMatch(each -> read(secrets, each).isPresent());
  }

  /**
   * Plans to drop the keys that neither the spec nor a pod needs, and the Secret with the last.
   * Returns false while some must wait for pods to go.
   */
  static boolean prune(StackSecrets secrets, Plan plan, ObservedState observed) {
    String name = plan.nameOf(Component.RULER);
    Map<String, String> files = secrets.data(name);
    Set<String> wanted = credentials(plan).stream().map(RulerPlan.Credential::key).collect(toSet());
    if (!secrets.isOurs(name) || wanted.containsAll(files.keySet())) {
      return true;
    }
    Set<String> mounted =
        observed
            .podSpecsInUse()
            .flatMap(pod -> pod.getVolumes().stream())
            .map(Volume::getSecret)
            .filter(volume -> volume != null && name.equals(volume.getSecretName()))
            .flatMap(volume -> volume.getItems().stream())
            .map(KeyToPath::getKey)
            .collect(toSet());
    if (observed.isDeploymentRolling() || !wanted.containsAll(mounted)) {
      return false;
    }
    files.keySet().retainAll(wanted);
    if (files.isEmpty()) {
      secrets.remove(name);
    } else {
      secrets.replaceData(name, files);
    }
    return true;
  }

  private static List<RulerPlan.Credential> credentials(Plan plan) {
    RulerPlan ruler = plan.ruler();
    return ruler == null ? List.of() : List.copyOf(ruler.credentials().values());
  }

  /** The file's content in base64. A line break at a value's end comes from the shell's echo. */
  private static Optional<String> read(StackSecrets secrets, RulerPlan.Credential credential) {
    Source source = credential.source();
    String stored = secrets.data(source.name()).getOrDefault(source.key(), "");
    String value = SecretData.decode(stored).orElse("").strip();
    if (value.isEmpty() || value.chars().anyMatch(Character::isISOControl)) {
      return Optional.empty();
    }
    String user = credential.basicUser();
    return Optional.of(
        SecretData.encode(user == null ? value : SecretData.encode(user + ":" + value)));
  }

  private static String missing(RulerPlan.Credential credential) {
    Source source = credential.source();
    return "%s: there is no Secret %s with the key %s in this namespace that holds one line of text; create or mend it"
        .formatted(source.path(), source.name(), source.key());
  }
}

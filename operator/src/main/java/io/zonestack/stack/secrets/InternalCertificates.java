package io.zonestack.stack.secrets;

import static java.util.Objects.requireNonNull;

import io.zonestack.api.Keys;
import io.zonestack.pki.CertificateSet;
import io.zonestack.pki.Leaf;
import io.zonestack.pki.Pem;
import io.zonestack.pki.TlsSecret;
import io.zonestack.plan.Certificate;
import io.zonestack.plan.Component;
import io.zonestack.plan.Digests;
import io.zonestack.plan.Plan;
import io.zonestack.stack.model.ConditionDetail;
import io.zonestack.stack.model.ObservedState;
import io.zonestack.stack.model.StackRefusedException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Keeps the Secrets of a stack's internal TLS as {@link CertificateSet} decides. */
public record InternalCertificates(StackSecrets secrets, ObservedState observed, Instant now) {
  /** Plans the writes for a plan's certificates, and returns the digest of their CA bundle. */
  public String issue(Plan plan) throws StackRefusedException {
    List<Certificate> wanted = plan.certificates();
    for (Certificate certificate : wanted) {
      secrets.checkNoOtherStackHas(certificate.secretName());
    }
    String ca = Certificate.caSecretName(plan.name());
    boolean anyOurs =
        secrets.isOurs(ca)
            || wanted.stream().map(Certificate::secretName).anyMatch(secrets::isOurs);
    if (!anyOurs && wanted.stream().map(Certificate::secretName).anyMatch(secrets::isForeign)) {
      return checkUsersOwn(wanted);
    }
    Map<String, Leaf> leaves = new TreeMap<>();
    for (Certificate certificate : wanted) {
      if (secrets.isForeign(certificate.secretName())) {
        secrets
            .problems()
            .add(
                new ConditionDetail(
                    "InternalTLSConflict",
                    "Secret %s does not belong to this stack, so the operator does not issue or renew it; delete it"
                        .formatted(certificate.secretName())));
      } else {
        leaves.put(
            certificate.secretName(),
            new Leaf(Set.copyOf(certificate.dnsNames()), certificate.serves()));
      }
    }
    return renew(leaves, plan.labels());
  }

  /**
   * Plans the renewal of the certificates that exist, for a stack whose spec is not applied. They
   * would otherwise expire under its running pods.
   */
  public void renewExisting() throws StackRefusedException {
    Map<String, Leaf> leaves = new TreeMap<>();
    for (String name : leafNames(secrets.stackName())) {
      read(name)
          .filter(found -> secrets.isOurs(name))
          .ifPresent(found -> leaves.put(name, Leaf.of(found.identity())));
    }
    String ca = Certificate.caSecretName(secrets.stackName());
    // Renew only under the existing CA. A new CA needs a rollout, and this spec is not applied.
    if (secrets.isOurs(ca) && read(ca).isPresent()) {
      renew(leaves, Map.of());
    }
  }

  /** The name of every leaf that a stack can have. */
  static List<String> leafNames(String stack) {
    return Stream.concat(
            Stream.of(Component.values()).map(Component::id),
            Stream.of(Certificate.OPERATOR, Certificate.PROMETHEUS))
        .map(holder -> Certificate.secretName(stack, holder))
        .toList();
  }

  private String renew(Map<String, Leaf> wanted, Map<String, String> labels)
      throws StackRefusedException {
    String caName = Certificate.caSecretName(secrets.stackName());
    Map<String, TlsSecret> stored = new HashMap<>();
    wanted.keySet().forEach(name -> read(name).ifPresent(leaf -> stored.put(name, leaf)));
    CertificateSet next =
        new CertificateSet(read(caName).orElse(null), stored).renewed(wanted, this::podsHave, now);
    TlsSecret ca = requireNonNull(next.ca());
    if (ca.trusted().size() > 1) {
      secrets
          .warnings()
          .add(
              new ConditionDetail(
                  "ReplacingCA",
                  "the internal CA is being replaced, and the old one is still trusted; the next step waits until every Loki pod has restarted"));
    }
    // The CA is written first, so that no leaf outlives a key that was never stored.
    secrets.put(caName, "kubernetes.io/tls", labels, ca.toSecretData());
    for (var leaf : next.leaves().entrySet()) {
      secrets.put(leaf.getKey(), "kubernetes.io/tls", labels, leaf.getValue().toSecretData());
    }
    return Digests.of(ca.caData());
  }

  private boolean podsHave(String bundle) {
    return observed
        .unfinishedPods()
        .map(pod -> pod.getMetadata().getAnnotations().get(Keys.INTERNAL_CA_DIGEST))
        .filter(Objects::nonNull)
        .allMatch(Digests.of(bundle)::equals);
  }

  /** The user brings the certificates, as from cert-manager, and the operator writes none. */
  private String checkUsersOwn(List<Certificate> wanted) throws StackRefusedException {
    Set<String> bundles = new TreeSet<>();
    Map<String, TlsSecret> usable = new TreeMap<>();
    List<String> unusable = new ArrayList<>();
    for (Certificate certificate : wanted) {
      String name = certificate.secretName();
      TlsSecret secret = read(name).filter(found -> !found.trusted().isEmpty()).orElse(null);
      if (certificate.holder().equals(Certificate.PROMETHEUS)) {
        continue;
      }
      if (secret == null) {
        unusable.add("Secret " + name + " is missing, or lacks a tls.crt, its tls.key or a ca.crt");
      } else if (!secret.identity().isValidFor(Set.copyOf(certificate.dnsNames()), now)) {
        unusable.add(
            "Secret "
                + name
                + " has expired, or lacks one of the DNS names "
                + certificate.dnsNames());
      } else {
        usable.put(name, secret);
        if (certificate.serves()) {
          bundles.add(secret.caData());
        }
      }
    }
    unusable.addAll(untrusted(usable));
    if (!unusable.isEmpty()) {
      String foreign =
          wanted.stream()
              .map(Certificate::secretName)
              .filter(secrets::isForeign)
              .findFirst()
              .orElseThrow();
      unusable.add(
          0,
          "spec.internalTLS: Secret %s does not belong to this stack, so the operator issues no certificate; delete it, or provide the others too"
              .formatted(foreign));
      throw new StackRefusedException(
          ConditionDetail.listing("InternalTLSSecretInvalid", unusable));
    }
    return Digests.of(String.join("", bundles));
  }

  /** Names each certificate that some peer's bundle would refuse. */
  private static List<String> untrusted(Map<String, TlsSecret> all) {
    Map<String, String> holders = new TreeMap<>();
    all.forEach((name, secret) -> holders.putIfAbsent(secret.caData(), name));
    List<String> problems = new ArrayList<>();
    all.forEach(
        (name, secret) ->
            holders.entrySet().stream()
                .filter(
                    bundle -> !secret.identity().chainsTo(Pem.decodeCertificates(bundle.getKey())))
                .findFirst()
                .ifPresent(
                    bundle ->
                        problems.add(
                            "Secret %s is not signed by a CA in the ca.crt of %s"
                                .formatted(name, bundle.getValue()))));
    return problems;
  }

  private Optional<TlsSecret> read(String name) {
    try {
      return TlsSecret.fromSecretData(secrets.data(name));
    } catch (IllegalArgumentException notBase64) {
      return Optional.empty();
    }
  }
}

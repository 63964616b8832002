package io.zonestack.gateway;

import static io.zonestack.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ServiceAccountBuilder;
import io.fabric8.kubernetes.api.model.authentication.TokenRequestBuilder;
import io.fabric8.kubernetes.api.model.authorization.v1.SubjectAccessReviewBuilder;
import io.fabric8.kubernetes.api.model.rbac.ClusterRoleBuilder;
import io.fabric8.kubernetes.api.model.rbac.PolicyRuleBuilder;
import io.zonestack.devcluster.DevCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.util.List;
import java.util.Map;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;

/** The real API server that this JVM's tests share. It reviews tokens, and is their OIDC issuer. */
final class ApiServerFixture {
  private static ApiServerFixture shared;

  final DevCluster cluster;
  private final Path keys =
      Files.createTempDirectory(Path.of("target").toAbsolutePath(), "signing");
  private KeyPair signing;

  private ApiServerFixture() throws Exception {
    writeKeys(false);
    cluster =
        DevCluster.options()
            .apiServerOnly()
            .discoverableIssuer()
            .apiServerFlags(
                "--service-account-signing-key-file=" + keys.resolve("sign.pem"),
                "--service-account-key-file=" + keys.resolve("verify.pem"))
            .start();
    kubectl(
        "create clusterrolebinding discovery --clusterrole=system:service-account-issuer-discovery --group=system:unauthenticated");
    for (String name : List.of("shop", "bank", "people")) {
      cluster.createNamespace(name, Map.of());
    }
    // The gateway gets the rights of the ClusterRole that we ship, and no other.
    cluster.client().load(Files.newInputStream(Path.of("../deploy/operator.yaml"))).items().stream()
        .filter(
            item ->
                item.getKind().equals("ClusterRole")
                    && item.getMetadata().getName().equals("zonestack-gateway-authorizer"))
        .forEach(role -> cluster.client().resource(role).create());
    kubectl(
        "create clusterrolebinding gateway --clusterrole=zonestack-gateway-authorizer --serviceaccount=people:gateway");
  }

  static synchronized ApiServerFixture get() throws Exception {
    if (shared == null) {
      shared = new ApiServerFixture();
    }
    return shared;
  }

  static String user(String account) {
    return "system:serviceaccount:people:" + account;
  }

  /** A token of a service account, which is made if it is missing. */
  String token(String account, String... audiences) {
    var accounts = cluster.client().serviceAccounts().inNamespace("people");
    accounts
        .resource(
            new ServiceAccountBuilder().withNewMetadata().withName(account).endMetadata().build())
        .serverSideApply();
    return accounts
        .withName(account)
        .tokenRequest(
            new TokenRequestBuilder().withNewSpec().withAudiences(audiences).endSpec().build())
        .getStatus()
        .getToken();
  }

  /** Grants a verb on the logs of all tenants, in one namespace or, if that is empty, in all. */
  void grant(String account, String verb, String namespace) {
    String name = account + "-" + verb;
    var rule =
        new PolicyRuleBuilder()
            .withApiGroups("loki.grafana.com")
            .withResources("application", "infrastructure", "audit", "network")
            .withResourceNames("logs")
            .withVerbs(verb)
            .build();
    cluster
        .client()
        .resource(
            new ClusterRoleBuilder()
                .withNewMetadata()
                .withName(name)
                .endMetadata()
                .withRules(rule)
                .build())
        .serverSideApply();
    String scope = namespace.isEmpty() ? "" : " -n " + namespace;
    kubectl(
        "create %srolebinding %s --clusterrole=%2$s --user=%s%s"
            .formatted(namespace.isEmpty() ? "cluster" : "", name, user(account), scope));
    eventually(() -> assertThat(can(account, verb, namespace)).isTrue());
  }

  boolean can(String account, String verb, String namespace) {
    var review =
        new SubjectAccessReviewBuilder()
            .withNewSpec()
            .withUser(user(account))
            .withNewResourceAttributes()
            .withGroup("loki.grafana.com")
            .withResource("audit")
            .withName("logs")
            .withVerb(verb)
            .withNamespace(namespace)
            .endResourceAttributes()
            .endSpec()
            .build();
    return cluster
        .client()
        .authorization()
        .v1()
        .subjectAccessReview()
        .create(review)
        .getStatus()
        .getAllowed();
  }

  void kubectl(String command) {
    cluster.kubectl(command.split(" ")).orThrow();
  }

  /**
   * Restarts the API server with a new signing key, and with or without the old one for checking.
   */
  void rotateKey(boolean keepOld) throws Exception {
    cluster.stopApiServer();
    writeKeys(keepOld);
    cluster.startApiServer();
  }

  KeyPair signingKey() {
    return signing;
  }

  private void writeKeys(boolean keepOld) throws Exception {
    String old = keepOld ? Certificate.pem(signing.getPublic()) : "";
    signing = Certificate.newKeys();
    Files.writeString(
        keys.resolve("sign.pem"),
        Certificate.pem(new JcaPKCS8Generator(signing.getPrivate(), null)));
    Files.writeString(keys.resolve("verify.pem"), old + Certificate.pem(signing.getPublic()));
  }

  /** The audiences stand in for groups, as the one list that a test can put into such a token. */
  String oidc(TestGateway gateway) throws IOException {
    return "oidc: {issuerURL: '%s', clientIDFile: %s, caFile: %s, groupClaim: aud}"
        .formatted(cluster.url(), gateway.file("client", "logs\n"), ca());
  }

  /** The admin group holds the accounts of this namespace only if {@code admins} is set. */
  String openshift(TestGateway gateway, String account, boolean admins) throws IOException {
    return "openshift: {adminGroups: [%s], apiServer: '%s', caFile: %s, tokenFile: %s}"
        .formatted(
            admins ? "'system:serviceaccounts:people'" : "",
            cluster.url(),
            ca(),
            gateway.file("token", token(account)));
  }

  private Path ca() {
    return cluster.directory().resolve("cert.pem");
  }
}

package io.zonestack.gateway;

import static io.zonestack.gateway.TestGateway.encode;
import static io.zonestack.gateway.TestGateway.send;
import static io.zonestack.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.security.interfaces.ECPrivateKey;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What happens to callers when keys, grants and the API server come and go. */
class DecisionsOverTimeIT extends WithStubLoki {
  private static final Duration PAST_THE_CACHE = Duration.ofSeconds(61);

  private ApiServerFixture cluster;

  @BeforeEach
  void find() throws Exception {
    cluster = ApiServerFixture.get();
  }

  private void startWithOidc() throws IOException {
    gateway.start(
        """
        mode: static
        tenants: [{name: audit, id: audit, %s}]
        roles: [{name: r, resources: [logs], tenants: [audit], permissions: [read]}]
        roleBindings: [{name: b, roles: [r], subjects: [{kind: group, name: logs}]}]
        """
            .formatted(cluster.oidc(gateway)));
  }

  private int read(String token) throws Exception {
    return send(gateway
            .request("/api/logs/v1/audit" + LABELS)
            .header("X-Forwarded-Access-Token", token))
        .statusCode();
  }

  @Test
  void aNewKeyWorksAtOnceAndARetiredOneStops() throws Exception {
    startWithOidc();
    String first = cluster.token("ann", "logs");
    assertThat(read(first)).isEqualTo(200);

    cluster.rotateKey(true);
    String second = cluster.token("ann", "logs");
    assertThat(SignedJWT.parse(second).getHeader().getKeyID())
        .isNotEqualTo(SignedJWT.parse(first).getHeader().getKeyID());
    assertThat(read(second)).isEqualTo(200);
    gateway.skip(PAST_THE_CACHE);
    assertThat(read(first)).isEqualTo(200);

    cluster.rotateKey(true);
    gateway.skip(PAST_THE_CACHE);
    assertThat(read(first)).isEqualTo(401);
    assertThat(read(second)).isEqualTo(200);
  }

  @Test
  void claimsAreCheckedEvenUnderTheIssuersOwnKey() throws Exception {
    startWithOidc();
    SignedJWT real = SignedJWT.parse(cluster.token("ann", "logs"));
    assertThat(read(signed(real, claims -> claims.jwtID("another")))).isEqualTo(200);
    assertThat(read(signed(real, claims -> claims.issuer("https://issuer.example"))))
        .isEqualTo(401);
    assertThat(read(signed(real, claims -> claims.expirationTime(null)))).isEqualTo(401);
    assertThat(
            read(
                signed(
                    real,
                    claims -> claims.expirationTime(Date.from(Instant.now().minusSeconds(2))))))
        .isEqualTo(401);
    assertThat(
            read(
                signed(
                    real,
                    claims -> claims.notBeforeTime(Date.from(Instant.now().plusSeconds(600))))))
        .isEqualTo(401);
    assertThat(read(signed(real, claims -> claims.subject(null)))).isEqualTo(401);

    // A public key is no secret, so it must not be taken for one.
    var confused =
        new SignedJWT(
            new JWSHeader.Builder(JWSAlgorithm.HS256).keyID(real.getHeader().getKeyID()).build(),
            real.getJWTClaimsSet());
    confused.sign(new MACSigner(cluster.signingKey().getPublic().getEncoded()));
    assertThat(read(confused.serialize())).isEqualTo(401);
  }

  private String signed(SignedJWT real, UnaryOperator<JWTClaimsSet.Builder> change)
      throws Exception {
    var jwt =
        new SignedJWT(
            real.getHeader(),
            change.apply(new JWTClaimsSet.Builder(real.getJWTClaimsSet())).build());
    jwt.sign(new ECDSASigner((ECPrivateKey) cluster.signingKey().getPrivate()));
    return jwt.serialize();
  }

  @Test
  void anOutageIsNeverADenial(@TempDir Path directory) throws Exception {
    startWithOidc();
    cluster.grant("patient", "get", "");
    String known = cluster.token("ann", "logs");
    String unseen = cluster.token("bob", "logs");
    String reviewed = cluster.token("patient");
    assertThat(read(known)).isEqualTo(200);
    try (var reviewing = new TestGateway(directory, loki.port)) {
      reviewing.start("mode: openshift-logging\n" + cluster.openshift(reviewing, "gateway", false));
      HttpRequest.Builder request =
          reviewing
              .request("/api/logs/v1/audit" + LABELS)
              .header("Authorization", "bearer " + reviewed);
      cluster.cluster.stopApiServer();
      try {
        assertThat(send(request).statusCode()).isEqualTo(503);
        gateway.skip(PAST_THE_CACHE);
        assertThat(read(unseen)).isEqualTo(200);
        gateway.skip(Duration.ofHours(1));
        assertThat(read(known)).isEqualTo(503);
      } finally {
        cluster.cluster.startApiServer();
      }
      assertThat(send(request).statusCode()).isEqualTo(200);
      assertThat(read(known)).isEqualTo(200);
    }
  }

  @Test
  void aDecisionServesOneCallerAndOneNamespaceForAMinute() throws Exception {
    cluster.grant("leaver", "get", "shop");
    cluster.grant("banker", "get", "bank");
    gateway.start("mode: openshift-logging\n" + cluster.openshift(gateway, "gateway", false));
    String leaver = cluster.token("leaver");
    String banker = cluster.token("banker");
    assertThat(
            List.of(
                query(leaver, "shop"),
                query(leaver, "bank"),
                query(banker, "shop"),
                query(banker, "bank")))
        .containsExactly(200, 403, 403, 200);
    assertThat(query(banker, ".+")).isEqualTo(403);

    cluster.kubectl("delete rolebinding leaver-get -n shop");
    eventually(() -> assertThat(cluster.can("leaver", "get", "shop")).isFalse());
    gateway.skip(PAST_THE_CACHE);
    assertThat(query(leaver, "shop")).isEqualTo(403);
  }

  /** A CRD stands in for OpenShift's project list, which shows each user their own. */
  @Test
  void onOpenShiftOnlyAnAdminReadsBeyondTheirProjects() throws Exception {
    cluster
        .cluster
        .kubectlWithInput(
            """
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: projects.project.openshift.io}
        spec:
          group: project.openshift.io
          scope: Cluster
          names: {kind: Project, plural: projects}
          versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
        """,
            "apply",
            "-f",
            "-")
        .orThrow();
    try {
      eventually(
          () ->
              cluster
                  .cluster
                  .kubectlWithInput(
                      "---\n{apiVersion: project.openshift.io/v1, kind: Project, metadata: {name: shop}}",
                      "apply",
                      "-f",
                      "-")
                  .orThrow());
      cluster.kubectl(
          "create clusterrole projects --verb=list --resource=projects.project.openshift.io");
      cluster.kubectl(
          "create clusterrolebinding projects --clusterrole=projects --serviceaccount=people:member --serviceaccount=people:local");
      cluster.grant("member", "get", "");
      cluster.grant("local", "get", "shop");
      gateway.start("mode: openshift-logging\n" + cluster.openshift(gateway, "gateway", false));
      for (String token : List.of(cluster.token("member"), cluster.token("local"))) {
        assertThat(query(token, ".+")).isEqualTo(200);
        assertThat(loki.last().parameters().first("query"))
            .endsWith(", kubernetes_namespace_name=~\"shop\"}");
        assertThat(query(token, "bank")).isEqualTo(403);
      }
      gateway.configure("mode: openshift-logging\n" + cluster.openshift(gateway, "gateway", true));
      eventually(() -> assertThat(query(cluster.token("member"), "bank")).isEqualTo(200));
      assertThat(query(cluster.token("local"), "bank")).isEqualTo(403);
    } finally {
      cluster.kubectl("delete crd projects.project.openshift.io");
      eventually(
          () ->
              assertThat(
                      cluster
                          .cluster
                          .kubectl("get", "--raw", "/apis/project.openshift.io/v1")
                          .exitCode())
                  .isNotZero());
    }
  }

  private int query(String token, String namespaces) throws Exception {
    String path =
        "/api/logs/v1/application/loki/api/v1/query?query="
            + encode("{kubernetes_namespace_name=~\"" + namespaces + "\"}");
    return send(gateway.request(path).header("Authorization", "Bearer " + token)).statusCode();
  }
}

package io.zonestack.plan;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.Storage;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TenantsTest {
  private static final String PROTECTED =
      "{internalTLS: {enabled: true}, networkPolicies: {ruleSet: RestrictIngressEgress}}";
  private static final String MUTUAL =
      "tenants: {authentication: [{tenantName: a, tenantId: a, mTLS: {ca: {caName: c}}}]}";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          authentication: []                                  | authentication: is required in the mode static
          authorization: {roles: []}                          | authorization.roles: is required in the mode static
          authorization: {roleBindings: null}                 | authorization.roleBindings: is required in the mode static
          authorization: {opa: {url: "http://opa"}}           | authorization.opa: has no effect in the mode static
          authentication: [{tenantName: a, tenantId: a}]      | authentication[0]: does not say how callers authenticate
          authentication: [{tenantName: a, OIDC}]             | authentication[0].tenantId: is required
          authentication: [{tenantName: a/b, tenantId: a, OIDC}] | authentication[0].tenantName: "a/b" is not a valid tenant name
          authentication: [{tenantName: .., tenantId: a, OIDC}]  | authentication[0].tenantName: ".." is not a valid tenant name
          authentication: [{tenantName: a, tenantId: "a:b", OIDC}] | authentication[0].tenantId: "a:b" is not a tenant id
          authentication: [{tenantName: a, tenantId: a, OIDC}, {tenantName: a, tenantId: b, OIDC}] | authentication[1].tenantName: "a" is repeated
          authentication: [{tenantName: a, tenantId: a, oidc: {secret: {name: S}, issuerURL: "https://a"}}] | authentication[0].oidc.secret.name: "S" is not a valid name
          authentication: [{tenantName: a, tenantId: a, oidc: {secret: {name: s}, issuerURL: sso}}] | authentication[0].oidc.issuerURL: must be an http or https URL
          authentication: [{tenantName: a, tenantId: a, oidc: {secret: {name: s}, issuerURL: "https://a:70000"}}] | authentication[0].oidc.issuerURL: must be an http or https URL
          authentication: [{tenantName: a, tenantId: a, oidc: {secret: {name: s}, issuerURL: "https://a/%zz"}}] | authentication[0].oidc.issuerURL: must be an http or https URL
          authorization: {roles: [{name: r, resources: [logs, ""], tenants: [a], permissions: []}]} | authorization.roles[0].resources[1]: is empty
          authorization: {roles: [ROLE, ROLE]}                | authorization.roles[1].name: "r" is repeated
          authorization: {roleBindings: [{name: b, roles: [x], subjects: []}]} | authorization.roleBindings[0].roles[0]: "x" is not in spec.tenants.authorization.roles
          authorization: {roleBindings: [{name: b, roles: [r], subjects: [{name: "", kind: user}]}]} | authorization.roleBindings[0].subjects[0].name: is empty
          {mode: dynamic, authorization: {roles: [], roleBindings: []}} | authorization.opa: is required in the mode dynamic
          """)
  void aBadSectionGivesOneProblem(String edit, String problem) {
    assertThat(planned(cluster(true), tenants(edit)).problems())
        .singleElement()
        .asString()
        .startsWith("spec.tenants." + problem);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          openshift: {adminGroups: [a]}   | openshift
          passthrough: {defaultTenant: a} | passthrough
          authentication: [{tenantName: a, tenantId: a, OIDC}, {tenantName: b, tenantId: a, OIDC}] | authentication[1].tenantId
          authentication: [{tenantName: a, tenantId: a, OIDC, mTLS: {ca: {caName: c}}}] | authentication[0].mTLS
          authentication: [{tenantName: a, tenantId: a, oidc: {secret: {name: s}, issuerURL: "http://a"}}] | authentication[0].oidc.issuerURL
          authorization: {roles: [{name: r, resources: [logs], tenants: [b], permissions: [read]}]} | authorization.roles[0].tenants[0]
          authorization: {roles: [{name: r, resources: [metrics], tenants: [a], permissions: [read]}]} | authorization.roles[0].resources
          """)
  void whatALokiStackToleratesGivesAWarning(String edit, String path) {
    Planned planned = planned(cluster(true), PROTECTED, tenants(edit));
    assertThat(planned.problems()).isEmpty();
    assertThat(planned.warnings())
        .extracting(Problem::path)
        .containsExactly("spec.tenants." + path);
  }

  @Test
  void aPasswordInAUrlIsRefusedAndNotRepeated() {
    String opa = "{roles: null, roleBindings: null, opa: {url: 'http://u:hunter2@opa/v1'}}";
    assertThat(
            planned(cluster(true), tenants("{mode: dynamic, authorization: " + opa + "}"))
                .problems())
        .singleElement()
        .asString()
        .startsWith("spec.tenants.authorization.opa.url: must be")
        .doesNotContain("hunter2");
  }

  @Test
  void clientCertificatesNeedAServingCertificateWhichOpenShiftSupplies() {
    assertThat(planned(cluster(false), MUTUAL).problems())
        .singleElement()
        .asString()
        .startsWith("spec.tenants.gateway.tls: is required");
    assertThat(planned(cluster(true), MUTUAL).plan().gateway().serviceCa()).isTrue();

    Planned offline = planned(Environment.offline(), MUTUAL);
    assertThat(offline.plan().gateway().serviceCa()).isTrue();
    assertThat(offline.warnings()).anyMatch(warning -> warning.message().contains("OpenShift"));
  }

  @Test
  void eachMissingProtectionIsNamedAndIsAWarning() {
    Planned bare = planned(cluster(false));
    assertThat(bare.plan().missingProtections())
        .extracting(MissingProtection::reason)
        .containsExactly("NoInternalTLS", "NoNetworkPolicies", "PlainHTTP", "PlainIngress");
    assertThat(bare.warnings())
        .isEqualTo(
            bare.plan().missingProtections().stream().map(MissingProtection::problem).toList());
    assertThat(planned(cluster(true), PROTECTED).warnings()).isEmpty();
    assertThat(planned(cluster(false), "tenants: {disableIngress: true}").warnings())
        .noneMatch(warning -> warning.path().endsWith("disableIngress"));
    assertThat(Stacks.plan().missingProtections()).isEmpty();
  }

  @Test
  void internalTlsFollowsTheSpecAndElseTheEnvironment() {
    Environment byDefault = Environment.builder().defaultInternalTls(true).build();
    assertThat(planned(Environment.offline()).plan().certificates()).isEmpty();
    assertThat(planned(byDefault).plan().internalTls()).isTrue();
    assertThat(planned(byDefault, "internalTLS: {enabled: false}").plan().internalTls()).isFalse();
  }

  @Test
  void withoutTheOperatorAWarningNamesTheCertificates() {
    assertThat(planned(Environment.offline(), "internalTLS: {enabled: true}").warnings())
        .filteredOn(warning -> warning.path().equals("spec.internalTLS"))
        .singleElement()
        .asString()
        .contains(
            "logs-ingester-internal-tls (logs-ingester-http.obs.svc.cluster.local"
                + " logs-ingester-http.obs.svc)",
            "logs-gateway-internal-tls, logs-operator-internal-tls, logs-prometheus-internal-tls");
  }

  @Test
  void withoutANamespaceTheWarningAlsoHasTheNameThatTheOperatorVerifies() {
    ObjectNode stack = Stacks.stack("internalTLS: {enabled: true}");
    Trees.at(stack, "metadata").remove("namespace");
    assertThat(Planner.plan(stack, Environment.offline()).warnings().toString())
        .contains("(logs-ingester-http logs-ingester-http.NAMESPACE.svc)");
  }

  @Test
  void aRoutesHostMustFitInADnsLabel() {
    ObjectNode stack = Stacks.stack("tenants: {}");
    Trees.at(stack, "metadata").put("namespace", "n".repeat(59));
    assertThat(Planner.plan(stack, cluster(false)).problems()).isEmpty();
    assertThat(Planner.plan(stack, cluster(true)).problems())
        .extracting(Problem::path)
        .containsExactly("spec.tenants.disableIngress");
  }

  private static Environment cluster(boolean openShift) {
    return Environment.builder()
        .openShift(openShift)
        .operatorWritesSecrets(true)
        .storage(StorageSecret.read(Storage.Type.S3, Stacks.S3))
        .build();
  }

  private static String tenants(String edit) {
    return ("tenants: " + (edit.startsWith("{") ? edit : "{" + edit + "}"))
        .replace("OIDC", "oidc: {secret: {name: s}, issuerURL: 'https://sso'}")
        .replace("ROLE", "{name: r, resources: [logs], tenants: [a], permissions: [read]}");
  }

  private static Planned planned(Environment environment, String... edits) {
    String[] all = Stream.concat(Stream.of(Stacks.STATIC), Stream.of(edits)).toArray(String[]::new);
    return Planner.plan(Stacks.stack(all), environment);
  }
}

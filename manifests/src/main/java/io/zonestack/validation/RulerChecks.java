package io.zonestack.validation;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Checks {@code spec.ruler}. With most of these faults a ruler would start, and lose alerts. */
public final class RulerChecks {
  /** The parts of a tenant's Alertmanager section that Loki takes only from the global one. */
  public static final List<String> GLOBAL_ONLY =
      List.of(
          "externalUrl",
          "externalLabels",
          "notificationQueue.capacity",
          "notificationQueue.forOutageTolerance",
          "notificationQueue.forGracePeriod",
          "notificationQueue.resendDelay");

  private static final int MAX_CHARACTERS = 100_000;
  private static final String SRV = "^(https?://)_[-a-zA-Z0-9]+\\._tcp\\.";
  private static final String HEADER_TOKEN = "[-\\w!#$%&'*+.^`|~]{1,128}";

  /** Loki does not start with one of these among the headers of a remote write. */
  private static final Set<String> RESERVED_HEADERS =
      Set.of(
          ("authorization host content-encoding content-length content-type user-agent connection"
                  + " keep-alive proxy-authenticate proxy-authorization www-authenticate"
                  + " accept-encoding x-prometheus-remote-write-version"
                  + " x-prometheus-remote-read-version x-prometheus-scrape-timeout-seconds"
                  + " x-amz-date x-amz-security-token x-amz-content-sha256")
              .split(" "));

  private RulerChecks() {}

  /** Checks a section that has its declared shape. Empty text counts as unset. */
  public static void check(Field ruler) {
    if (ruler.value().toString().length() > MAX_CHARACTERS) {
      ruler.problem("has more than 100,000 characters; shorten it");
      return;
    }
    durations(ruler, "evaluationInterval", "pollInterval");
    alertmanager(ruler.get("alertmanager"));
    for (String tenant : ruler.get("overrides").keys()) {
      Syntax.TENANT.check(tenant, ruler.get("overrides").get(tenant));
      override(ruler.get("overrides").get(tenant).get("alertmanager"));
    }
    Field remote = ruler.get("remoteWrite");
    if (remote.get("enabled").value().asBoolean()) {
      remoteWrite(remote);
    } else if (ruler.get("alertmanager").get("endpoints").value().isEmpty()
        && ruler.get("overrides").value().isEmpty()) {
      ruler.warning(
          "has no alertmanager.endpoints and no remoteWrite, so alerts and samples go nowhere");
    }
  }

  /** The server of an Alertmanager's URL. For an SRV name it is the host that has the record. */
  public static Optional<Endpoint> serverOf(String url) {
    return Endpoint.of(url.replaceFirst(SRV, "$1"));
  }

  public static boolean isSrv(String url) {
    return url.matches(SRV + "[^:]+");
  }

  /** Whether the name of a header or of a URL's parameter says that its value is a secret. */
  public static boolean holdsCredential(String name) {
    return name.matches(
        "(?i)(.*[-_])?(auth(orization)?|(api|auth|access|secret)[-_]?key|token|secret|password|credentials?|cookie)");
  }

  private static void override(Field alertmanager) {
    if (alertmanager.isSet() && alertmanager.get("endpoints").value().isEmpty()) {
      alertmanager
          .get("endpoints")
          .problem("is required, as a tenant's section replaces spec.ruler.alertmanager whole");
    }
    alertmanager(alertmanager);
    for (String path : GLOBAL_ONLY) {
      Field field = alertmanager;
      for (String key : path.split("\\.", -1)) {
        field = field.get(key);
      }
      if (field.isSet()) {
        field.warning("is ignored: Loki has it only for all tenants, in spec.ruler.alertmanager");
      }
    }
  }

  private static void alertmanager(Field section) {
    boolean srv = section.get("discovery").get("enableSRV").value().asBoolean();
    for (Field endpoint : section.get("endpoints").items()) {
      // No message quotes a URL, since it may hold a password.
      if (serverOf(endpoint.text()).isEmpty() || endpoint.text().matches(".*[,?].*")) {
        endpoint.problem(
            "must be one http or https URL with no user and no query, such as"
                + " http://alertmanager.monitoring.svc:9093; credentials go in client");
      } else if (srv != isSrv(endpoint.text())) {
        endpoint.problem(
            srv
                ? "must have a host like _web._tcp.HOST and no port, as discovery.enableSRV is true"
                : "has an SRV name as its host; set discovery.enableSRV: true");
      }
    }
    url(section.get("externalUrl"));
    Field labels = section.get("externalLabels");
    labels.keys().forEach(name -> labelName(name, labels.get(name)));
    durations(section.get("discovery"), "refreshInterval");
    durations(section.get("notificationQueue"), "timeout");
    for (String key : List.of("forOutageTolerance", "forGracePeriod", "resendDelay")) {
      if (!section.get("notificationQueue").get(key).text().matches("0[smh]?")) {
        durations(section.get("notificationQueue"), key);
      }
    }
    section.get("relabelConfigs").items().forEach(RulerChecks::relabel);
    client(section.get("client"));
  }

  private static void client(Field client) {
    Field tls = client.get("tls");
    Field header = client.get("headerAuth");
    Field file = header.get("credentialsFile");
    for (Field path : List.of(tls.get("caPath"), tls.get("certPath"), tls.get("keyPath"), file)) {
      if (!path.text().matches("(/\\P{Cc}+)?")) {
        path.refuse(path.text(), "is not an absolute path; name a file of template.ruler.volumes");
      }
    }
    if (tls.get("certPath").text().isEmpty() != tls.get("keyPath").text().isEmpty()) {
      tls.problem("has only one of certPath and keyPath; set both, or neither");
    }
    if (header.isSet() && client.get("basicAuth").isSet()) {
      client.problem("has both basicAuth and headerAuth; remove one");
    }
    if (header.isSet() && header.get("credentialsSecret").isSet() != file.text().isEmpty()) {
      header.problem("must have one of credentialsSecret and credentialsFile");
    }
    if (!header.get("type").text().matches("(" + HEADER_TOKEN + ")?")) {
      header.get("type").problem("must be one word, such as Bearer");
    }
    Field user = client.get("basicAuth").get("username");
    if (user.isSet() && !user.text().matches("[^:\\p{Cc}]+")) {
      user.problem("must be a name on one line, with no colon");
    }
  }

  private static void remoteWrite(Field remote) {
    Field client = remote.get("client");
    if (client.get("url").text().isEmpty()) {
      client.get("url").problem("is required, as remoteWrite.enabled is true");
    }
    url(client.get("url"));
    url(client.get("proxyUrl"));
    Field secret = client.get("authorizationSecretName");
    boolean anonymous = client.get("authorization").text().matches("(none)?");
    if (anonymous != secret.text().isEmpty()) {
      secret.problem(
          anonymous
              ? "would not be used; set authorization to basic or bearer, or remove it"
              : "is required, unless authorization is none");
    }
    for (String name : client.get("additionalHeaders").keys()) {
      Field header = client.get("additionalHeaders").get(name);
      if (holdsCredential(name)) {
        header.problem("would put a credential into a ConfigMap; use authorization");
      } else if (RESERVED_HEADERS.contains(name.toLowerCase(Locale.ROOT))) {
        header.problem("is a header that Loki sets itself; remove it");
      } else if (!name.matches(HEADER_TOKEN) || !header.text().matches("\\P{Cc}*")) {
        header.problem("must be a header's name, with a value on one line");
      } else if (name.equalsIgnoreCase("X-Scope-OrgID")) {
        header.warning("is ignored: Loki sends each rule's own tenant in this header");
      }
    }
    client.get("relabelConfigs").items().forEach(RulerChecks::relabel);
    durations(remote, "refreshPeriod");
    durations(client, "timeout");
    Field queue = remote.get("queue");
    durations(queue, "batchSendDeadline", "minBackOffPeriod", "maxBackOffPeriod");
    int most = queue.get("maxShards").value().asInt();
    if (queue.get("minShards").value().asInt() > (most == 0 ? 50 : most)) {
      queue.get("minShards").problem("is more than maxShards, which is 50 by default; raise that");
    }
  }

  private static void relabel(Field step) {
    StreamSelectors.regex(step.get("regex").text(), step.get("regex"));
    step.get("sourceLabels").items().forEach(label -> labelName(label.text(), label));
    String action = step.get("action").value().asText("replace");
    Field target = step.get("targetLabel");
    if (action.matches("replace|hashmod") && target.text().isEmpty()) {
      target.problem("is required for the action " + action);
    }
    if (action.equals("hashmod") && step.get("modulus").value().asInt() == 0) {
      step.get("modulus").problem("must be 1 or more for the action hashmod");
    }
  }

  private static void labelName(String name, Field field) {
    if (!name.matches("[a-zA-Z_]\\w*")) {
      field.refuse(name, "is not a label's name; use letters, digits and _, and no digit first");
    }
  }

  private static void url(Field url) {
    if (!url.text().isEmpty() && Endpoint.of(url.text()).isEmpty()) {
      url.problem("must be an http or https URL with no user and no fragment");
    }
    Stream<String> parameters = Stream.of(url.text().split("[?&]")).skip(1);
    if (parameters.anyMatch(parameter -> holdsCredential(parameter.split("=", 2)[0]))) {
      url.problem("has a credential in its query, which would go into a ConfigMap; remove it");
    }
  }

  private static void durations(Field section, String... keys) {
    for (String key : keys) {
      if (!section.get(key).text().isEmpty()) {
        Syntax.LOKI_DURATION.check(section.get(key).text(), section.get(key));
      }
    }
  }
}

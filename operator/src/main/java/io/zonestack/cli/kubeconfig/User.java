package io.zonestack.cli.kubeconfig;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.utils.HttpClientUtils;
import io.zonestack.kube.Json;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A kubeconfig's user: whom it impersonates, and which of its credentials kubectl would send. */
final class User {
  /** How long kubectl uses a token from a file before it reads the file again. */
  private static final Duration TOKEN_FILE_PERIOD = Duration.ofMinutes(1);

  private final Entry entry;
  private final Cluster cluster;

  /** Stays in use while the token's file is missing or empty, as when it is being rewritten. */
  private String lastToken;

  User(Entry entry, Cluster cluster) {
    this.entry = entry;
    this.cluster = cluster;
    lastToken = entry.get("token").checkHeader(entry.get("token").text().strip());
  }

  void impersonate(Config config) {
    Entry extra = entry.get("as-user-extra");
    Map<String, List<String>> extras = new HashMap<>();
    if (extra.isSet() && !extra.value().isObject()) {
      throw extra.refuse("is no mapping; write it like {scopes: [a, b]}");
    }
    for (var field : extra.value().properties()) {
      // The key becomes part of a header's name, and the API server decodes it.
      String key = URLEncoder.encode(field.getKey(), UTF_8).replace("+", "%20");
      extras.put(key, headerTexts(extra.get(field.getKey())));
    }
    List<String> groups = headerTexts(entry.get("as-groups"));
    String uid = entry.get("as-uid").headerText();
    Entry name = entry.get("as");
    if (name.text().isBlank()) {
      if (name.isSet() || !groups.isEmpty() || !extras.isEmpty() || !uid.isEmpty()) {
        throw name.refuse(
            "names nobody; set it, or remove as, as-groups, as-uid and as-user-extra");
      }
      return;
    }
    config.setImpersonateUsername(name.headerText());
    config.setImpersonateGroups(groups.toArray(String[]::new));
    config.setImpersonateExtras(extras);
    config.setCustomHeaders(uid.isEmpty() ? Map.of() : Map.of("Impersonate-Uid", uid));
  }

  private static List<String> headerTexts(Entry list) {
    return list.items().stream().map(Entry::headerText).toList();
  }

  /** Gets a credential anew: it reads the files, or runs the plugin. */
  Credential logIn() {
    if (!cluster.hasTls()) {
      // kubectl sends no credentials in the clear. Such a server is `kubectl proxy`, or like it.
      return new Credential("", null, Instant.MAX);
    }
    Entry exec = entry.get("exec");
    if (exec.isSet() && entry.get("auth-provider").isSet()) {
      throw entry.refuse("sets both exec and auth-provider; remove one");
    }
    ClientCertificate certificate = certificate();
    String authorization = authorization();
    if (certificate != null || !authorization.isEmpty()) {
      boolean rereads = entry.get("tokenFile").isSet();
      Instant expiry = rereads ? Instant.now().plus(TOKEN_FILE_PERIOD) : Instant.MAX;
      return new Credential(authorization, certificate, expiry);
    }
    if (!exec.isSet()) {
      throw entry.refuse(
          "has no credentials, so calls would be anonymous; log in, or choose another --context");
    }
    return new ExecPlugin(exec, cluster).run();
  }

  private @Nullable ClientCertificate certificate() {
    if (!entry.get("client-certificate").isSet() && !entry.get("client-certificate-data").isSet()) {
      return null;
    }
    return ClientCertificate.of(
        entry.fileOrData("client-certificate"), entry.fileOrData("client-key"), entry);
  }

  private String authorization() {
    String token = token();
    String username = entry.get("username").text();
    String password = entry.get("password").text();
    if (!token.isEmpty() && !(username + password).isEmpty()) {
      throw entry.refuse("sets both a token and a username or password; remove one");
    }
    if (!username.isEmpty()) {
      return HttpClientUtils.basicCredentials(username, password);
    }
    Entry provider = entry.get("auth-provider");
    return Credential.bearer(token.isEmpty() && provider.isSet() ? idToken(provider) : token);
  }

  private String token() {
    Entry file = entry.get("tokenFile");
    if (file.isSet() && (lastToken.isEmpty() || Files.isReadable(file.path()))) {
      String read = file.checkHeader(new String(file.readFile(), UTF_8).strip());
      lastToken = read.isEmpty() ? lastToken : read;
      if (lastToken.isEmpty()) {
        throw file.refuse("names an empty file; write the token into it");
      }
    }
    return lastToken;
  }

  /**
   * Returns the token that kubectl last saved. fabric8 could renew it, but would then rewrite the
   * kubeconfig without kubectl's lock, and can lose the refresh token.
   */
  private static String idToken(Entry provider) {
    if (!provider.get("name").text().equals("oidc")) {
      throw provider.get("name").refuse("kubectl has only oidc left; use the vendor's exec plugin");
    }
    Entry token = provider.get("config").get("id-token");
    if (!expiryOf(token.headerText()).isAfter(Instant.now())) {
      throw token.refuse(
          "is missing or has expired, and zonestack does not renew it; run `kubectl auth whoami`"
              + " first, or use an exec plugin such as kubelogin");
    }
    return token.text();
  }

  private static Instant expiryOf(String jwt) {
    String[] parts = jwt.split("\\.");
    try {
      byte[] claims = Base64.getUrlDecoder().decode(parts.length == 3 ? parts[1] : "");
      return Instant.ofEpochMilli(Json.MAPPER.readTree(claims).path("exp").asLong() * 1000);
    } catch (IOException | IllegalArgumentException e) {
      return Instant.MIN;
    }
  }
}

package io.zonestack.admission;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import io.zonestack.devcluster.Loopback;
import io.zonestack.kube.Rest;
import io.zonestack.testing.OperatorProcess;
import io.zonestack.testing.TestCluster;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;

/** Calls the operator's webhook server as an API server would: trusting the registered bundle. */
final class Caller {
  static final String REVIEW =
      "{\"request\": {\"uid\": \"u\", \"namespace\": \"default\", \"name\": \"p\"}}";

  private Caller() {}

  static String bundle() {
    JsonNode configuration =
        new Rest(TestCluster.get().client())
            .get(WebhookConfigurations.MUTATING, WebhookConfigurations.KEY)
            .orElseThrow();
    return configuration.at("/webhooks/0/clientConfig/caBundle").asText();
  }

  static SSLContext context() throws GeneralSecurityException, IOException {
    return context(new KeyManager[0]);
  }

  static SSLContext context(KeyManager[] own) throws GeneralSecurityException, IOException {
    return SSLUtils.sslContext(
        own, SSLUtils.trustManagers(bundle(), null, false, null, "changeit"));
  }

  static SSLSocket connect(SSLContext context, OperatorProcess operator) throws IOException {
    SSLSocket socket =
        (SSLSocket) context.getSocketFactory().createSocket(Loopback.HOST, operator.webhookPort());
    socket.setSoTimeout(60_000);
    return socket;
  }

  /** The certificate of a new connection, which must be one that the bundle trusts. */
  static X509Certificate served(OperatorProcess operator)
      throws GeneralSecurityException, IOException {
    try (SSLSocket socket = connect(context(), operator)) {
      socket.startHandshake();
      X509Certificate certificate = (X509Certificate) socket.getSession().getPeerCertificates()[0];
      assertThat(post(socket, REVIEW)).contains("\"allowed\":true");
      return certificate;
    }
  }

  static String post(Socket socket, String body) throws IOException {
    return send(socket, head("POST", body.getBytes(UTF_8).length) + body);
  }

  static String head(String method, long length) {
    return method
        + " /binding HTTP/1.1\r\nHost: x\r\nConnection: close\r\nContent-Length: "
        + length
        + "\r\n\r\n";
  }

  /** Returns what the server says before it closes the connection. */
  static String send(Socket socket, String request) throws IOException {
    socket.getOutputStream().write(request.getBytes(UTF_8));
    StringBuilder answer = new StringBuilder();
    try {
      for (int next = socket.getInputStream().read();
          next >= 0;
          next = socket.getInputStream().read()) {
        answer.append((char) next);
      }
    } catch (SocketTimeoutException stillOpen) {
      throw stillOpen;
    } catch (IOException reset) {
      return answer.toString();
    }
    return answer.toString();
  }
}

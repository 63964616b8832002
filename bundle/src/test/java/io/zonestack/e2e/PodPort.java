package io.zonestack.e2e;

import static io.zonestack.e2e.Cluster.CLIENT;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.Pod;
import io.zonestack.bundle.Run;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** A port of a stack's pod, called by its Service's name. No NetworkPolicy stops a port-forward. */
record PodPort(Pod pod, int port) {
  /** Runs curl, whose output ends with the status; {@code flags} are passed as they are. */
  Run curl(String scheme, String path, String... flags) {
    return run(
        address -> {
          var command = new ArrayList<>(List.of("curl", "-qsS", "--noproxy", "*", "-m", "60"));
          command.addAll(List.of("-w", "%{http_code}", "--connect-to", "::" + address));
          command.addAll(List.of(flags));
          command.add(scheme + "://" + host() + ":" + port + path);
          return command;
        });
  }

  /** The serial number of the certificate that a new connection is shown. */
  BigInteger servedSerial() throws CertificateException {
    String text =
        run(address -> List.of("openssl", "s_client", "-connect", address, "-servername", host()))
            .out();
    byte[] pem = text.substring(text.indexOf("-----BEGIN CERTIFICATE")).getBytes(UTF_8);
    var certificate =
        CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(pem));
    return ((X509Certificate) certificate).getSerialNumber();
  }

  private String host() {
    return "logs-%s-http.%s.svc"
        .formatted(LiveStack.componentOf(pod), pod.getMetadata().getNamespace());
  }

  private Run run(Function<String, List<String>> command) {
    var loopback = InetAddress.getLoopbackAddress();
    try (var forward = CLIENT.pods().resource(pod).portForward(port, loopback, 0)) {
      String address = loopback.getHostAddress() + ":" + forward.getLocalPort();
      return Run.of(new ProcessBuilder(command.apply(address)), "");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

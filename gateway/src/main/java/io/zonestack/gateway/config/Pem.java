package io.zonestack.gateway.config;

import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.ClientSSLOptions;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.PemTrustOptions;
import java.security.Signature;
import javax.net.ssl.X509KeyManager;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** Turns PEM files into TLS settings, and refuses those that could not complete a handshake. */
public final class Pem {
  private Pem() {}

  public static PemKeyCertOptions identity(Vertx vertx, Config.Tls tls) {
    var options =
        new PemKeyCertOptions()
            .setCertValue(Buffer.buffer(tls.certFile().text()))
            .setKeyValue(Buffer.buffer(tls.keyFile().text()));
    if (!keyFitsCertificate(vertx, options)) {
      throw new BadConfigException(
          tls.certFile() + " and " + tls.keyFile(),
          "must be a PEM certificate and its own unencrypted RSA or EC key");
    }
    return options;
  }

  private static boolean keyFitsCertificate(Vertx vertx, PemKeyCertOptions options) {
    try {
      var keys = (X509KeyManager) options.getKeyManagerFactory(vertx).getKeyManagers()[0];
      String rsa = keys.chooseServerAlias("RSA", null, null);
      String alias = rsa == null ? keys.chooseServerAlias("EC", null, null) : rsa;
      var signature = Signature.getInstance(rsa == null ? "SHA256withECDSA" : "SHA256withRSA");
      signature.initSign(keys.getPrivateKey(alias));
      byte[] signed = signature.sign();
      signature.initVerify(keys.getCertificateChain(alias)[0].getPublicKey());
      return signature.verify(signed);
    } catch (Exception e) {
      return false;
    }
  }

  public static X509TrustManager trustManager(Vertx vertx, FileText ca) {
    try {
      return (X509TrustManager) trust(ca).getTrustManagerFactory(vertx).getTrustManagers()[0];
    } catch (Exception e) {
      throw new BadConfigException(ca.path(), "must hold one or more PEM certificates");
    }
  }

  /** Trusts the given CAs alone, or the JDK's if there are none. */
  public static ClientSSLOptions client(Vertx vertx, @Nullable FileText ca) {
    var options =
        new ClientSSLOptions().setHostnameVerificationAlgorithm("HTTPS").setSslHandshakeTimeout(5);
    if (ca != null) {
      var unused = trustManager(vertx, ca);
      options.setTrustOptions(trust(ca));
    }
    return options;
  }

  private static PemTrustOptions trust(FileText ca) {
    return new PemTrustOptions().addCertValue(Buffer.buffer(ca.text()));
  }
}

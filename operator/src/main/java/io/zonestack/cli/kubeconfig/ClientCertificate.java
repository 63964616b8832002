package io.zonestack.cli.kubeconfig;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import io.zonestack.pki.Pem;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.util.Base64;

/** A client certificate and its key, each as base64 of PEM. */
record ClientCertificate(X509Certificate leaf, String chain, String key) {
  /** Refuses {@code source} unless fabric8 can use the two. */
  static ClientCertificate of(byte[] chainFile, byte[] keyFile, Entry source) {
    byte[] chain = Pem.blocks("CERTIFICATE", chainFile);
    byte[] key = Pem.blocks(Pem.PLAIN_KEY, keyFile);
    String problem =
        "its client certificate and key must both be PEM, and the key RSA or EC with no password;"
            + " log in again";
    X509Certificate leaf =
        Pem.certificates(chain).stream()
            .filter(unused -> key.length > 0)
            .findFirst()
            .orElseThrow(() -> source.refuse(problem));
    Base64.Encoder base64 = Base64.getEncoder();
    var made =
        new ClientCertificate(leaf, base64.encodeToString(chain), base64.encodeToString(key));
    try {
      SSLUtils.keyManagers(made.addTo(Config.empty()));
    } catch (GeneralSecurityException | IOException | RuntimeException e) {
      throw source.refuse(problem);
    }
    return made;
  }

  Config addTo(Config config) {
    config.setClientCertData(chain);
    config.setClientKeyData(key);
    // fabric8 would take every key in PKCS #8 for RSA.
    config.setClientKeyAlgo(leaf.getPublicKey().getAlgorithm());
    return config;
  }

  @Override
  public String toString() {
    return "the certificate of " + leaf.getSubjectX500Principal();
  }
}

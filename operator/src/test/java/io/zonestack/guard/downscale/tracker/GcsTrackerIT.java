package io.zonestack.guard.downscale.tracker;

import com.google.auth.oauth2.AccessToken;
import com.google.auth.oauth2.OAuth2Credentials;
import java.io.IOException;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

/** The contract on a stand-in for Cloud Storage, for which Google ships no emulator. */
class GcsTrackerIT extends BucketStoreContract {
  private final String token = UUID.randomUUID().toString();
  private GcsStandIn server;

  @BeforeAll
  void start() throws IOException {
    server = new GcsStandIn(BUCKET, token);
  }

  @AfterAll
  void stop() {
    server.close();
  }

  @Override
  String endpoint() {
    return server.endpoint();
  }

  @Override
  BucketStore open(String endpoint, String bucket, boolean rightCredentials) {
    TrackerUrl url = TrackerUrl.parse("gs://" + bucket + "/prod/eu?endpoint=" + endpoint);
    var credentials =
        OAuth2Credentials.create(new AccessToken(rightCredentials ? token : "wrong", null));
    return new BucketStore(
        url, new GcsBucket(url, transport -> credentials, HttpsProxy.of(Map.of()), PATIENT));
  }
}

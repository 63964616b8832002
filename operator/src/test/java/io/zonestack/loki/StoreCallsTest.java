package io.zonestack.loki;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoreCallsTest {
  @Test
  void aFailedCallIsNoSuccess() {
    String metrics =
        """
        # TYPE loki_objstore_bucket_operations_total counter
        loki_objstore_bucket_operation_failures_total{bucket="",operation="upload"} 2
        loki_objstore_bucket_operations_total{bucket="",operation="upload"} 1.2e+06
        loki_objstore_bucket_operation_duration_seconds_count{bucket="",operation="iter"} 7
        """;
    assertThat(StoreCalls.parse(metrics)).isEqualTo(Map.of("upload", new StoreCalls(1_199_998, 2)));
  }

  @ParameterizedTest
  @CsvSource({"5,2,false,true", "6,2,true,false", "5,1,true,true", "5,1,false,false"})
  void theStoreFailsFromAFailureUntilTheNextSuccess(
      int succeeded, int failed, boolean before, boolean now) {
    assertThat(new StoreCalls(succeeded, failed).isFailing(new StoreCalls(5, 1), before))
        .isEqualTo(now);
  }
}

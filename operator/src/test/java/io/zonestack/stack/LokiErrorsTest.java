package io.zonestack.stack;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class LokiErrorsTest {
  @Test
  void quotesTheLastErrorWithoutItsTimeOrAnyCredential() {
    String log =
        """
        level=error ts=1 msg=earlier
        level=error ts=2 caller=a.go:1 err="key hunter2 refused at https://me:p/w@s3/b?sig=abc\\nmain.go:1"
        level=info ts=3 msg=later
        """;
    assertThat(LokiErrors.errorIn(log, List.of("hunter2", "")))
        .isEqualTo("err=\"key (hidden) refused at https://(hidden)@s3/b?(hidden)\"");
  }

  @Test
  void withNoErrorLineItQuotesTheEndWithoutTheValuesThatAParserRepeats() {
    assertThat(LokiErrors.errorIn("bad config:\n  line 3: cannot take `hunter2` here\n", List.of()))
        .isEqualTo("bad config: line 3: cannot take `(hidden)` here");
  }
}

package io.zonestack.gateway.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.buffer.Buffer;
import org.junit.jupiter.api.Test;

class StatsFilterTest {
  @Test
  void onlyTheStatisticsGoWhereverTheAnswerIsCut() {
    String kept =
        "{\"data\":{\"result\":[{\"stream\":{\"stats\":\"é\\n\"},\"value\":[1700000000.120,\"1\"]}]%s},\"warnings\":[]}";
    Buffer answer =
        Buffer.buffer(
            kept.formatted(",\"stats\":{\"summary\":{\"lines\":7,\"more\":[{}]}}") + "\n");
    for (int cut = 0; cut <= answer.length(); cut++) {
      var filter = new StatsFilter();
      Buffer filtered =
          filter
              .filter(answer.getBuffer(0, cut))
              .appendBuffer(filter.filter(answer.getBuffer(cut, answer.length())));
      assertThat(filtered).hasToString(kept.formatted(""));
    }
  }
}

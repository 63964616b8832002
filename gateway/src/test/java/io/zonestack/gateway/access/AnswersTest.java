package io.zonestack.gateway.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AnswersTest {
  private final AtomicLong now = new AtomicLong();
  private final AtomicInteger asked = new AtomicInteger();
  private final Answers<Integer, Integer> answers = new Answers<>(now::get);

  private int get(int key) {
    return answers.get(key, () -> Future.succeededFuture(asked.incrementAndGet())).result();
  }

  @Test
  void anAnswerExpiresHoweverOftenItIsUsed() {
    assertThat(get(1)).isEqualTo(1);
    now.set(Answers.LIFETIME.toNanos() - 1);
    assertThat(get(1)).isEqualTo(1);
    now.addAndGet(2);
    assertThat(get(1)).isEqualTo(2);
  }

  @Test
  void callersShareAQuestionButNotItsFailure() {
    Promise<Integer> question = Promise.promise();
    answers.get(1, question::future);
    Future<Integer> second = answers.get(1, () -> Future.succeededFuture(9));
    question.fail("down");
    assertThat(second.failed()).isTrue();
    assertThat(get(1)).isEqualTo(1);
  }

  @Test
  void theCacheIsBounded() {
    int keys = 2 * Answers.MAX_ENTRIES;
    IntStream.range(0, keys).forEach(this::get);
    IntStream.range(0, keys).forEach(this::get);
    assertThat(asked.get()).isGreaterThanOrEqualTo(2 * keys - Answers.MAX_ENTRIES);
  }
}

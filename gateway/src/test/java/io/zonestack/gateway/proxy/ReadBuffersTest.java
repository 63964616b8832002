package io.zonestack.gateway.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.IllegalReferenceCountException;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.internal.buffer.BufferInternal;
import io.vertx.core.net.impl.VertxHandler;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ReadBuffersTest {
  private static final int BUFFER_BYTES = 1024;

  private final ReadBuffers lender = new ReadBuffers();
  private final EmbeddedChannel channel = new EmbeddedChannel(lender);
  private final MemoryBudget budget = new MemoryBudget(BUFFER_BYTES + Exchange.CHUNK_COST);
  private final Promise<Void> outcome = Promise.promise();
  private final Loan loan = new Loan(budget, outcome.future());

  /** A pooled buffer, and what Vert.x hands the gateway for it. */
  private record Read(ByteBuf pooled, Buffer chunk) {
    boolean lent() {
      return pooled.refCnt() > 0;
    }
  }

  @Test
  void aBufferReturnsOnlyWhenTheExchangeAndEveryWriteHaveEnded() {
    lender.lend(begin().headers(), loan);
    Read read = read();
    Promise<Void> firstAttempt = Promise.promise();
    loan.keepUntil(firstAttempt.future());
    firstAttempt.fail("reset");
    Promise<Void> secondAttempt = Promise.promise();
    loan.keepUntil(secondAttempt.future());
    outcome.complete();
    assertThat(read.chunk()).hasToString("line");
    assertThat(budget.take(1)).isFalse();

    secondAttempt.complete();
    assertThat(read.lent()).isFalse();
    assertThat(budget.take(BUFFER_BYTES)).isTrue();
    assertThatThrownBy(read.chunk()::getBytes).isInstanceOf(IllegalReferenceCountException.class);
  }

  @Test
  void aShortChunkCountsAsItsWholeBufferAndTheNextIsCopied() {
    lender.lend(begin().headers(), loan);
    assertThat(read().lent()).isTrue();
    Read next = read();
    assertThat(next.lent()).isFalse();
    outcome.complete();
    assertThat(next.chunk()).hasToString("line");
  }

  @Test
  void aPushIsNeverLentTheBodyOfTheNextRequest() {
    HttpRequest first = begin();
    lender.lend(first.headers(), loan);
    begin();
    assertThat(read().lent()).isFalse();
    lender.lend(first.headers(), loan);
    assertThat(read().lent()).isFalse();
  }

  @Test
  void aPushThatHasEndedIsLentNothing() {
    lender.lend(begin().headers(), loan);
    outcome.fail("the caller left");
    assertThat(read().lent()).isFalse();
  }

  @Test
  void aLargeChunkIsCopiedInPiecesAndEndsOnce() {
    byte[] body = new byte[100_000];
    new Random(1).nextBytes(body);
    ByteBuf pooled = ByteBufAllocator.DEFAULT.directBuffer().writeBytes(body);
    channel.writeInbound(new DefaultLastHttpContent(pooled));
    HttpContent first = channel.readInbound();
    LastHttpContent last = channel.readInbound();
    assertThat(first).isNotInstanceOf(LastHttpContent.class);
    assertThat(ByteBufUtil.getBytes(Unpooled.wrappedBuffer(first.content(), last.content())))
        .isEqualTo(body);
    assertThat(pooled.refCnt()).isZero();
  }

  private HttpRequest begin() {
    channel.writeInbound(new DefaultHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.POST, "/"));
    return channel.readInbound();
  }

  private Read read() {
    ByteBuf pooled = ByteBufAllocator.DEFAULT.directBuffer(BUFFER_BYTES);
    pooled.writeCharSequence("line", UTF_8);
    channel.writeInbound(new DefaultHttpContent(pooled.slice()));
    ByteBuf passed = channel.<HttpContent>readInbound().content();
    assertThat(VertxHandler.safeBuffer(passed)).as("what Vert.x keeps").isSameAs(passed);
    return new Read(pooled, BufferInternal.buffer(passed));
  }
}

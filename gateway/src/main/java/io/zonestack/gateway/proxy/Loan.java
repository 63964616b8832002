package io.zonestack.gateway.proxy;

import static java.util.Objects.requireNonNullElse;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The pooled buffers that hold one push. Back in the pool they fill with other callers' data, so
 * they return only when the exchange and every write of them have ended.
 */
final class Loan {
  private final MemoryBudget budget;
  private final Future<?> outcome;
  private final List<ByteBuf> buffers = new ArrayList<>();
  private int bytes;
  private int users;

  Loan(MemoryBudget budget, Future<?> outcome) {
    this.budget = budget;
    this.outcome = outcome;
    keepUntil(outcome);
  }

  /** Returns a view of the chunk, which Vert.x does not copy, if there is room for it. */
  @Nullable ByteBuf borrow(ByteBuf chunk) {
    // A chunk, however short, holds on to the whole buffer that it is a part of.
    int size = Exchange.CHUNK_COST + requireNonNullElse(chunk.unwrap(), chunk).capacity();
    if (outcome.isComplete() || !budget.take(size)) {
      return null;
    }
    bytes += size;
    ByteBuf view = Unpooled.wrappedBuffer(chunk.nioBuffer());
    // The view is released too, so that a late read fails and shows nobody else's data.
    buffers.add(view);
    buffers.add(chunk);
    return view;
  }

  <T> Future<T> keepUntil(Future<T> user) {
    users++;
    return user.onComplete(
        unused -> {
          if (--users == 0) {
            buffers.forEach(ByteBuf::release);
            buffers.clear();
            budget.giveBack(bytes);
            bytes = 0;
          }
        });
  }
}

package io.zonestack.gateway;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.util.ReferenceCountUtil;

/**
 * Closes a connection whose caller sends much before its last request is answered. Vert.x would
 * queue that, and no budget counts a request that has not begun.
 */
final class Pipelining extends ChannelInboundHandlerAdapter {
  private static final int MAX_AHEAD_BYTES = 16 << 10;

  /** About what a head or a chunk costs, beside the body's bytes. */
  private static final int MESSAGE_BYTES = 1 << 10;

  private int waitingRequests;
  private int aheadBytes;

  void requestBegan() {
    if (--waitingRequests == 0) {
      aheadBytes = 0;
    }
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    if (message instanceof HttpRequest) {
      waitingRequests++;
    }
    if (waitingRequests > 0) {
      aheadBytes +=
          MESSAGE_BYTES
              + (message instanceof HttpContent body ? body.content().readableBytes() : 0);
    }
    if (aheadBytes > MAX_AHEAD_BYTES) {
      ReferenceCountUtil.release(message);
      var unused = context.close();
    } else {
      context.fireChannelRead(message);
    }
  }
}

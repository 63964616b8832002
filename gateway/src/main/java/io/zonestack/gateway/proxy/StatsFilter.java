package io.zonestack.gateway.proxy;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.async.ByteArrayFeeder;
import io.vertx.core.buffer.Buffer;
import io.zonestack.gateway.request.Refusal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/**
 * Takes the statistics out of an answer as it streams by. Where a pipeline stage confines a query,
 * they count the lines that it dropped, which the caller may not read.
 */
final class StatsFilter {
  private static final JsonFactory JSON = new JsonFactory();

  private final ByteArrayOutputStream output = new ByteArrayOutputStream();
  private final JsonParser parser;
  private final JsonGenerator generator;

  /** The depth of the statistics' key while its value is being skipped; otherwise 0. */
  private int skipping;

  StatsFilter() {
    try {
      parser = JSON.createNonBlockingByteArrayParser();
      generator = JSON.createGenerator(output);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Buffer filter(Buffer chunk) {
    try {
      ((ByteArrayFeeder) parser.getNonBlockingInputFeeder())
          .feedInput(chunk.getBytes(), 0, chunk.length());
      for (JsonToken token = parser.nextToken();
          token != JsonToken.NOT_AVAILABLE;
          token = parser.nextToken()) {
        int depth = parser.getParsingContext().getNestingDepth();
        if (skipping > 0) {
          skipping = depth == skipping ? 0 : skipping;
        } else if (token == JsonToken.FIELD_NAME
            && depth <= 2
            && parser.currentName().equals("stats")) {
          skipping = depth;
        } else if (token.isNumeric()) {
          generator.writeNumber(parser.getText());
        } else {
          generator.copyCurrentEvent(parser);
        }
      }
      generator.flush();
    } catch (IOException e) {
      throw new Refusal(502, "Loki's answer is not JSON");
    }
    Buffer filtered = Buffer.buffer(output.toByteArray());
    output.reset();
    return filtered;
  }
}

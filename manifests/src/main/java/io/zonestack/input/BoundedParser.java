package io.zonestack.input;

import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.exceptions.ComposerException;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.Scanner;

/**
 * Limits the depth and the size of a document while it is parsed. SnakeYAML has neither limit, so
 * it would run out of stack or of heap first.
 */
final class BoundedParser extends ParserImpl {
  static final int MAX_DEPTH = 64;
  static final String TOO_DEEP = "nests deeper than " + MAX_DEPTH + " levels; flatten it";

  /** SnakeYAML takes about 300 bytes for each, and the commands have a heap of 192 MiB. */
  private static final int MAX_NODES = 400_000;

  private int depth;
  private int nodes;

  BoundedParser(LoadSettings settings, Scanner scanner) {
    super(settings, scanner);
  }

  @Override
  public Event next() {
    Event event = super.next();
    switch (event.getEventId()) {
      case DocumentStart -> nodes = 0;
      case MappingStart, SequenceStart -> depth++;
      case MappingEnd, SequenceEnd -> depth--;
      default -> {}
    }
    if (depth > MAX_DEPTH) {
      throw new ComposerException(TOO_DEEP, event.getStartMark());
    }
    if (event instanceof NodeEvent && ++nodes > MAX_NODES) {
      throw new ComposerException(
          "holds too many values for one document; split it with ---", event.getStartMark());
    }
    return event;
  }
}

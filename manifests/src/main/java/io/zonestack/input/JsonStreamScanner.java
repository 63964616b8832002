package io.zonestack.input;

import java.util.List;
import org.snakeyaml.engine.v2.scanner.Scanner;
import org.snakeyaml.engine.v2.tokens.DocumentStartToken;
import org.snakeyaml.engine.v2.tokens.Token;

/**
 * Puts the {@code ---} that YAML needs between JSON values that follow each other. kubectl reads
 * such a stream, and {@code jq '.items[]'} prints one.
 */
final class JsonStreamScanner implements Scanner {
  private final Scanner scanner;
  private int openBrackets;
  private boolean betweenValues;

  JsonStreamScanner(Scanner scanner) {
    this.scanner = scanner;
  }

  @Override
  public Token peekToken() {
    Token token = scanner.peekToken();
    return betweenValues ? new DocumentStartToken(token.getStartMark(), token.getEndMark()) : token;
  }

  @Override
  public Token next() {
    Token token = peekToken();
    if (!betweenValues) {
      scanner.next();
    }
    betweenValues = false;
    switch (token.getTokenId()) {
      case FlowMappingStart, FlowSequenceStart -> openBrackets++;
      case FlowMappingEnd, FlowSequenceEnd ->
          betweenValues =
              --openBrackets == 0
                  && checkToken(Token.ID.FlowMappingStart, Token.ID.FlowSequenceStart);
      default -> {}
    }
    return token;
  }

  @Override
  public boolean checkToken(Token.ID... choices) {
    return betweenValues
        ? List.of(choices).contains(Token.ID.DocumentStart)
        : scanner.checkToken(choices);
  }

  @Override
  public boolean hasNext() {
    return scanner.hasNext();
  }

  @Override
  public void resetDocumentIndex() {
    scanner.resetDocumentIndex();
  }
}

package io.zonestack.testing;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

/** Gives a class of tests one leading operator. A test may replace it with another. */
public abstract class WithOperator {
  public static OperatorProcess operator;

  @BeforeAll
  public static void startOperator() {
    TestCluster.reset();
    operator = OperatorProcess.start().awaitLeading();
  }

  @AfterAll
  public static void stopOperator() {
    operator.close();
  }
}

package io.zonestack.guard;

import io.zonestack.testing.WithOperator;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;

/** Gives a class of tests one operator, and cleans up each test's fleets. */
abstract class OneOperator extends WithOperator {

  private final List<Fleet> fleets = new ArrayList<>();

  Fleet guarded(Fleet fleet) {
    fleets.add(fleet);
    return fleet.awaitGuarded();
  }

  @AfterEach
  void closeFleets() {
    fleets.forEach(Fleet::close);
  }
}

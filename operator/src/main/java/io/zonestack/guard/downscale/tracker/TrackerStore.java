package io.zonestack.guard.downscale.tracker;

import java.util.Map;

/** A place that holds one page of entries for each namespace, changed by compare-and-set. */
interface TrackerStore {
  /** Names a namespace's page for a user. */
  String where(String namespace);

  /** A missing page loads as an empty one, and the first {@link Page#put} creates it. */
  Page load(String namespace) throws ZoneTrackerException;

  /** A namespace's entries at one moment. */
  interface Page {
    /** The JSON text of each entry, unchecked. */
    Map<String, String> entries();

    /** Sets one entry. Returns false, with no effect, if the page changed since it was loaded. */
    boolean put(String key, String json) throws ZoneTrackerException;
  }
}

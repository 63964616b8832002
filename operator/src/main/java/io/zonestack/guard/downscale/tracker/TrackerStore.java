package io.zonestack.guard.downscale.tracker;

import java.util.Map;

/** A place that holds one page of entries for each namespace, changed by compare-and-set. */
interface TrackerStore {
  /** Names a namespace's page for a user. */
  String where(String namespace);

  /** A missing page loads as an empty one, and the first write creates it. */
  Page load(String namespace) throws ZoneTrackerException;

  /** A namespace's entries at one moment, each as unchecked JSON text. */
  record Page(Map<String, String> entries, Writer writer) {}

  /** Writes on the condition that a page is as it was loaded. */
  interface Writer {
    /** Sets one entry. Returns false, with no effect, if the page has changed. */
    boolean put(String key, String json) throws ZoneTrackerException;
  }
}

package io.zonestack.guard.downscale.tracker;

import java.io.IOException;
import java.util.Map;

/** A place that holds one page of entries for each namespace, changed by compare-and-set. */
interface TrackerStore {
  /** Names a namespace's page for a user. */
  String where(String namespace);

  /**
   * A missing page loads as an empty one, and the first write creates it. A page that is corrupt
   * throws {@link EntryFormat#corrupt}. Any other exception means that the store is unreachable.
   */
  Page load(String namespace) throws IOException;

  /** A namespace's entries at one moment, each as unchecked JSON text. */
  record Page(Map<String, String> entries, Writer writer) {}

  /** Writes on the condition that a page is as it was loaded. */
  interface Writer {
    /** Sets one entry. Returns false, with no effect, if the page has changed. */
    boolean put(String key, String json) throws IOException;
  }
}

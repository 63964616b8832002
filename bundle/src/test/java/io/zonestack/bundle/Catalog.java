package io.zonestack.bundle;

import static io.zonestack.install.Installation.NAME;
import static io.zonestack.install.Installation.VERSION;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/** OLM's file-based catalog: the package, its channel and its bundle. */
final class Catalog {
  static final String CHANNEL = "candidate";

  private Catalog() {}

  /** Returns the text of the catalog that lists this ClusterServiceVersion. */
  static String of(ObjectNode csv, String operatorImage) {
    String name = csv.at("/metadata/name").asText();
    ObjectNode entry = document("olm.package", NAME).put("defaultChannel", CHANNEL);
    entry.set("icon", csv.at("/spec/icon/0"));
    ObjectNode channel = document("olm.channel", CHANNEL).put("package", NAME);
    // The replaced release needs no entry of its own: OLM knows it from the installed CSV.
    String replaces = csv.at("/spec/replaces").asText();
    channel.putArray("entries").addObject().put("name", name).put("replaces", replaces);

    String image = operatorImage.replaceFirst("(:[^/]*|@.*)?$", "-bundle:" + VERSION);
    ObjectNode bundle = document("olm.bundle", name).put("package", NAME).put("image", image);
    ArrayNode properties = bundle.putArray("properties");
    property(properties, "olm.package").put("packageName", NAME).put("version", VERSION);
    for (JsonNode owned : csv.at("/spec/customresourcedefinitions/owned")) {
      property(properties, "olm.gvk")
          .put("group", "zonestack.io")
          .put("kind", owned.path("kind").asText())
          .put("version", owned.path("version").asText());
    }
    ObjectNode listing = property(properties, "olm.csv.metadata");
    listing.set("labels", csv.at("/metadata/labels"));
    listing.set("annotations", csv.at("/metadata/annotations"));
    for (String field :
        "description displayName installModes keywords maturity minKubeVersion provider"
            .split(" ")) {
      listing.set(field, csv.at("/spec/" + field));
    }
    ArrayNode related = bundle.putArray("relatedImages");
    related.addAll((ArrayNode) csv.at("/spec/relatedImages"));
    related.addObject().put("name", "bundle").put("image", image);
    return Yaml.file(List.of(entry, channel, bundle));
  }

  private static ObjectNode document(String schema, String name) {
    return Yaml.TREES.createObjectNode().put("schema", schema).put("name", name);
  }

  private static ObjectNode property(ArrayNode properties, String type) {
    return properties.addObject().put("type", type).putObject("value");
  }
}

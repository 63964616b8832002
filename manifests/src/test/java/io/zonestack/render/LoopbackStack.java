package io.zonestack.render;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.Keys;
import io.zonestack.plan.Component;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Stacks;
import io.zonestack.plan.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Runs each of a plan's Loki components as a process on a loopback address of its own. Only the
 * addresses, the paths and the store differ from what is rendered.
 */
final class LoopbackStack {
  private final Plan plan;
  private final Path root;
  private final String network = "127.77." + ThreadLocalRandom.current().nextInt(256) + ".";
  private final Map<Component, Process> processes = new EnumMap<>(Component.class);

  LoopbackStack(Plan plan, Path root) {
    this.plan = plan;
    this.root = root;
  }

  String address(Component component) {
    return network + (component.ordinal() + 1);
  }

  /** The directory that stands for the component's /etc/loki and /var/loki. */
  Path home(Component component) {
    return root.resolve(component.id());
  }

  /** The component's container, as it is rendered. */
  JsonNode container(Component component) {
    return pod(component).at("/containers/0");
  }

  void start(Component component) throws IOException {
    Path home = home(component);
    mountConfigMaps(component);
    Path config = home.resolve("config/config.yaml");
    Files.writeString(config, onLoopback(Files.readString(config), component));
    List<String> command = new ArrayList<>(List.of(System.getenv("LOKI_BIN")));
    container(component)
        .get("args")
        .forEach(flag -> command.add(flag.asText().replace("/etc/loki", home.toString())));
    var builder =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(home.resolve("log").toFile());
    builder.environment().clear();
    builder.environment().put("POD_IP", address(component));
    builder.environment().put(Keys.ZONE_ENV, "a");
    processes.put(component, builder.start());
  }

  void assertRunning() {
    processes.forEach(
        (component, process) -> {
          if (!process.isAlive()) {
            assertThat(home(component).resolve("log"))
                .content()
                .as("%s has exited", component)
                .isNull();
          }
        });
  }

  void stop() throws InterruptedException {
    for (Process process : processes.values()) {
      process.destroyForcibly().waitFor();
    }
  }

  /** Ends one component as a crash would. */
  void kill(Component component) throws InterruptedException {
    processes.remove(component).destroyForcibly().waitFor();
  }

  /** The directory that stands for the bucket. */
  Path store() {
    return root.resolve("store");
  }

  private String onLoopback(String rendered, Component component) {
    // Writing the file again would quote a variable that stands for a number.
    String text =
        rendered
            .replace("${INDEX_READY_DAYS:-0}", "0")
            .replaceAll("/(etc|var)/loki", home(component).toString())
            .replace("store: s3", "store: filesystem")
            .replace(plan.hostOf(plan.name() + "-gossip-ring"), address(Component.INGESTER));
    for (Component server : Component.values()) {
      text = text.replaceAll(plan.nameOf(server) + "-(http|grpc)[.\\w]+:", address(server) + ":");
    }
    ObjectNode config = Stacks.read(text).get(0);
    for (String server : List.of("server", "internal_server")) {
      Trees.at(config, server)
          .put("http_listen_address", address(component))
          .put("grpc_listen_address", address(component));
    }
    Trees.at(config, "memberlist").putArray("bind_addr").add(address(component));
    Trees.at(config, "common.storage.object_store")
        .removeAll()
        .putObject("filesystem")
        .put("dir", store().toString());
    if (config.get("ruler_storage") instanceof ObjectNode rules) {
      rules.retain("storage_prefix").put("backend", "filesystem");
      rules.putObject("filesystem").put("dir", store().toString());
    }
    return Output.yaml(config);
  }

  private JsonNode pod(Component component) {
    return Renderer.trees(plan).stream()
        .map(object -> object.at("/spec/template"))
        .filter(
            pod -> pod.at("/metadata/labels").path(Keys.COMPONENT).asText().equals(component.id()))
        .findFirst()
        .orElseThrow()
        .get("spec");
  }

  private void mountConfigMaps(Component component) throws IOException {
    Map<String, String> paths = new HashMap<>();
    for (JsonNode mount : container(component).get("volumeMounts")) {
      paths.put(mount.get("name").asText(), mount.get("mountPath").asText());
    }
    for (JsonNode volume : pod(component).get("volumes")) {
      for (ObjectNode object : Renderer.trees(plan)) {
        if (object.at("/metadata/name").equals(volume.at("/configMap/name"))) {
          String path = paths.get(volume.get("name").asText());
          Path directory = home(component).resolve(path.replaceFirst("^(/etc/loki)?/", ""));
          Files.createDirectories(directory);
          for (Map.Entry<String, JsonNode> file : object.path("data").properties()) {
            Files.writeString(directory.resolve(file.getKey()), file.getValue().asText());
          }
        }
      }
    }
  }
}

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
    return Renderer.trees(plan).stream()
        .map(object -> object.at("/spec/template"))
        .filter(
            pod -> pod.at("/metadata/labels").path(Keys.COMPONENT).asText().equals(component.id()))
        .findFirst()
        .orElseThrow()
        .at("/spec/containers/0");
  }

  void start(Component component) throws IOException {
    Path home = home(component);
    Files.writeString(
        Files.createDirectories(home.resolve("runtime")).resolve("runtime-config.yaml"),
        file("runtime-config.yaml"));
    Files.writeString(
        Files.createDirectories(home.resolve("config")).resolve("config.yaml"), config(component));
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

  private String config(Component component) {
    String text =
        file("config.yaml")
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
        .put("dir", root.resolve("store").toString());
    return Output.yaml(config);
  }

  private String file(String name) {
    return Renderer.trees(plan).stream()
        .map(object -> object.path("data").path(name))
        .filter(JsonNode::isTextual)
        .findFirst()
        .orElseThrow()
        .asText();
  }
}

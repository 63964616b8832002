package io.zonestack.guard.downscale.tracker;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.zonestack.kube.Clients;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class TrackerClassLoadingTest {
  /** Opens the default tracker, which makes no call, in whatever loader holds this class. */
  public static final class OpenDefault implements Runnable {
    @Override
    public void run() {
      Config config = Config.empty();
      config.setMasterUrl("https://cluster.invalid/");
      try (KubernetesClient client = Clients.create(config)) {
        ZoneTracker.open(ZoneTracker.DEFAULT_URL, client);
      }
    }
  }

  @Test
  void theDefaultStoreLoadsNoCloudSdk() throws Exception {
    List<URL> classPath = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
      classPath.add(Path.of(entry).toUri().toURL());
    }
    List<String> loaded = new CopyOnWriteArrayList<>();
    try (URLClassLoader loader =
        new URLClassLoader(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader()) {
          @Override
          protected Class<?> findClass(String name) throws ClassNotFoundException {
            loaded.add(name);
            return super.findClass(name);
          }
        }) {
      ((Runnable) loader.loadClass(OpenDefault.class.getName()).getConstructor().newInstance())
          .run();
    }

    assertThat(loaded)
        .contains(ConfigMapStore.class.getName())
        .noneMatch(name -> name.matches("(software\\.amazon|com\\.azure|com\\.google)\\..*"));
  }
}

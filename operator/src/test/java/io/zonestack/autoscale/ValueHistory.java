package io.zonestack.autoscale;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.ToIntFunction;

/** One number of each object of a kind, after every write that a watch saw. */
final class ValueHistory<T extends HasMetadata> implements ResourceEventHandler<T>, AutoCloseable {
  private final Map<String, Integer> now = new TreeMap<>();
  private final List<Map<String, Integer>> states = new CopyOnWriteArrayList<>();
  private final ToIntFunction<T> number;
  private final SharedIndexInformer<T> informer;

  ValueHistory(TestNamespace space, Class<T> type, ToIntFunction<T> number) {
    this.number = number;
    informer = space.cluster().client().resources(type).inNamespace(space.name()).inform(this);
  }

  List<Map<String, Integer>> states() {
    return List.copyOf(states);
  }

  List<Integer> totals() {
    return states.stream().map(state -> state.values().stream().reduce(0, Integer::sum)).toList();
  }

  @Override
  public void onAdd(T object) {
    now.put(object.getMetadata().getName(), number.applyAsInt(object));
    states.add(Map.copyOf(now));
  }

  @Override
  public void onUpdate(T before, T object) {
    onAdd(object);
  }

  @Override
  public void onDelete(T object, boolean missed) {
    now.remove(object.getMetadata().getName());
    states.add(Map.copyOf(now));
  }

  @Override
  public void close() {
    informer.close();
  }
}

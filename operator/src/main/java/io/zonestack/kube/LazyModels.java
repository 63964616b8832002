package io.zonestack.kube;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBuilder;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.SettableBeanProperty;
import io.fabric8.kubernetes.api.model.KubernetesResource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes Jackson study a nested Kubernetes type only when an object has such a field. For a Pod it
 * would otherwise describe every kind of volume, probe and affinity, and keep megabytes for that.
 */
final class LazyModels extends BeanDeserializerModifier {
  private static final long serialVersionUID = 1;

  @Override
  public BeanDeserializerBuilder updateBuilder(
      DeserializationConfig config, BeanDescription bean, BeanDeserializerBuilder builder) {
    List<SettableBeanProperty> fields = new ArrayList<>();
    builder.getProperties().forEachRemaining(fields::add);
    for (SettableBeanProperty field : fields) {
      JavaType type = field.getType();
      if (type.isTypeOrSubTypeOf(KubernetesResource.class) && !field.hasValueDeserializer()) {
        builder.addOrReplaceProperty(field.withValueDeserializer(onFirstUse(type)), true);
      }
    }
    return builder;
  }

  private static JsonDeserializer<Object> onFirstUse(JavaType type) {
    return new JsonDeserializer<>() {
      @Override
      public Object deserialize(JsonParser parser, DeserializationContext context)
          throws IOException {
        return context.readValue(parser, type);
      }
    };
  }
}

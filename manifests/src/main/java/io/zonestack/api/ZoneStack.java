package io.zonestack.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;

/**
 * A Grafana Loki installation that is spread over availability zones.
 *
 * <p>Every stack that the API server accepts must deserialize, or one bad stack would stall the
 * watch of all. So the schema bounds every integer of the spec. Kubernetes' own types have integers
 * without bounds, so fields of those types stay JSON trees until the planner has checked them.
 */
@Group("zonestack.io")
@Version("v1")
@ShortNames("zs")
@JsonClassDescription("A Grafana Loki installation that is spread over availability zones.")
@AdditionalPrinterColumn(name = "Ready", jsonPath = ".status.summary.ready")
@AdditionalPrinterColumn(name = "Reason", jsonPath = ".status.summary.reason")
@AdditionalPrinterColumn(name = "Ingesters", jsonPath = ".status.summary.ingesters")
@AdditionalPrinterColumn(
    name = "Zones",
    jsonPath = ".status.summary.zones",
    type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(name = "Size", jsonPath = ".spec.size")
@ValidationRule(
    value = ZoneRules.SAME_KEYS,
    fieldPath = ".spec.replication.zones",
    message =
        "the topology keys cannot change while ingesters run; "
            + "restore those in status.applied.topologyKeys, or create a new stack")
@ValidationRule(
    value = ZoneRules.STAYS_PINNED,
    fieldPath = ".spec.replication.zones",
    message =
        "the ingester layout cannot change from Pinned to Spread while ingesters run; "
            + "keep values, or create a new stack")
public class ZoneStack extends CustomResource<ZoneStackSpec, ZoneStackStatus>
    implements Namespaced {
  public static final String API_VERSION = "zonestack.io/v1";
  public static final String KIND = "ZoneStack";
  private static final long serialVersionUID = 1L;
}

package io.zonestack.gateway.access;

import io.vertx.core.Future;
import io.zonestack.gateway.access.Tenants.LabelValues;
import io.zonestack.gateway.request.Endpoint;
import io.zonestack.gateway.request.LokiRequest;
import io.zonestack.gateway.request.Refusal;
import io.zonestack.logql.Scope;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Decides by Kubernetes' RBAC, which can grant the logs of single namespaces. */
record ClusterRbac(ApiServer cluster, List<String> adminGroups, LabelValues loki)
    implements Authorizer {
  private static final Set<String> BY_NAMESPACE = Set.of("application", "network");

  /** Each namespace costs a review. */
  private static final int MAX_NAMESPACES = 1000;

  private static final int REVIEWS_AT_ONCE = 8;

  @Override
  public Future<Scope> authorize(Caller caller, Credentials credentials, LokiRequest request) {
    String tenant = request.route().tenant();
    return cluster
        .allows(caller, request.writes() ? "create" : "get", tenant, "")
        .compose(
            everywhere -> {
              boolean whole = request.writes() || !BY_NAMESPACE.contains(tenant);
              if (everywhere && (whole || !Collections.disjoint(caller.groups(), adminGroups))) {
                return Future.succeededFuture(Scope.EVERYTHING);
              }
              if (whole) {
                throw Authorizer.denied(caller, request);
              }
              return everywhere
                  ? ownProjects(credentials, request)
                  : grantedNamespaces(caller, credentials, request);
            });
  }

  /**
   * On OpenShift a cluster-wide grant reaches the caller's projects. Elsewhere it reaches
   * everything.
   */
  private Future<Scope> ownProjects(Credentials credentials, LokiRequest request) {
    return cluster
        .hasProjects()
        .compose(
            openShift -> {
              if (!openShift) {
                return Future.succeededFuture(Scope.EVERYTHING);
              }
              Namespaces asked = Namespaces.of(request);
              return cluster
                  .projectsOf(credentials)
                  .map(
                      all ->
                          scope(
                              asked,
                              all.stream()
                                  .filter(name -> asked.open() || asked.named().contains(name))
                                  .toList()));
            });
  }

  private Future<Scope> grantedNamespaces(
      Caller caller, Credentials credentials, LokiRequest request) {
    Namespaces asked = Namespaces.of(request);
    Future<List<String>> unnamed =
        asked.open() ? candidates(credentials, request, asked) : Future.succeededFuture(List.of());
    return unnamed.compose(
        more -> {
          List<String> names =
              Stream.concat(asked.named().stream(), more.stream())
                  .distinct()
                  .filter(Namespaces::isName)
                  .toList();
          if (names.size() > MAX_NAMESPACES) {
            throw new Refusal(
                403,
                "a request may cover up to " + MAX_NAMESPACES + " namespaces; " + nameThem(asked));
          }
          return allowedOf(
                  names, name -> cluster.allows(caller, "get", request.route().tenant(), name))
              .map(allowed -> scope(asked, allowed));
        });
  }

  /** Reviews a few at a time, so that a long list does not queue ahead of other callers. */
  private static Future<List<String>> allowedOf(
      List<String> names, Function<String, Future<Boolean>> review) {
    List<String> allowed = new ArrayList<>();
    Future<?> done = Future.succeededFuture();
    for (int from = 0; from < names.size(); from += REVIEWS_AT_ONCE) {
      List<String> batch = names.subList(from, Math.min(names.size(), from + REVIEWS_AT_ONCE));
      done =
          done.compose(
              unused ->
                  Future.all(
                      batch.stream()
                          .map(name -> review.apply(name).map(yes -> yes && allowed.add(name)))
                          .toList()));
    }
    return done.map(allowed);
  }

  /**
   * The namespaces to review for a selector that names none. Plain Kubernetes cannot list a user's
   * namespaces, so Loki is asked which ones have lines in the request's time range. That would miss
   * some for a query, which can look further back, and for a tail.
   */
  private Future<List<String>> candidates(
      Credentials credentials, LokiRequest request, Namespaces asked) {
    return cluster
        .hasProjects()
        .compose(
            openShift -> {
              if (openShift) {
                return cluster.projectsOf(credentials);
              }
              boolean runsQuery =
                  Set.of(Endpoint.QUERY, Endpoint.QUERY_RANGE, Endpoint.TAIL)
                      .contains(request.route().endpoint());
              if (runsQuery && !request.selectors().isEmpty()) {
                throw new Refusal(403, "you may not read all namespaces; " + nameThem(asked));
              }
              return Future.all(
                      asked.labels().stream()
                          .map(label -> loki.of(request.route().tenant(), label, request))
                          .toList())
                  .map(lists -> lists.<List<String>>list().stream().flatMap(List::stream).toList());
            });
  }

  private static Scope scope(Namespaces asked, List<String> allowed) {
    if (allowed.isEmpty()) {
      throw new Refusal(
          403,
          "you may read none of the namespaces that this request covers; ask for a RoleBinding");
    }
    return asked.scope(allowed);
  }

  private static String nameThem(Namespaces asked) {
    return "name yours in each selector, as in {" + asked.labels().get(0) + "=~\"a|b\"}";
  }
}

apiVersion: operators.coreos.com/v1alpha1
kind: CatalogSource
metadata:
  name: zonestack
  namespace: zonestack-system
spec:
  displayName: zonestack
  sourceType: grpc
  # The image that you built from catalog.Dockerfile and pushed.
  image: registry.example.com/zonestack-catalog:0.2.0
  grpcPodConfig:
    securityContextConfig: restricted

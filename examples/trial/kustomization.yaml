# A small Loki in three zones with an S3 server of its own: kubectl apply -k examples/trial
# NOT FOR REAL LOGS. The bucket is one pod on one volume, its key is in these files, and Loki
# authenticates nobody. docs/trial.md goes from here to a first query.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: zonestack-trial
resources:
  - namespace.yaml
  - s3.yaml
  - stack.yaml

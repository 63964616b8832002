# Three workers, one in each zone: kind create cluster --config examples/trial/kind.yaml
apiVersion: kind.x-k8s.io/v1alpha4
kind: Cluster
name: zonestack
nodes:
  - role: control-plane
  - role: worker
    labels: {topology.kubernetes.io/zone: zone-a}
  - role: worker
    labels: {topology.kubernetes.io/zone: zone-b}
  - role: worker
    labels: {topology.kubernetes.io/zone: zone-c}

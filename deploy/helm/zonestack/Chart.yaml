# Written by bundle/generate. Do not edit.
apiVersion: v2
name: zonestack
description: "Runs Grafana Loki and other replicated services across zones."
version: "0.2.0"
appVersion: "0.2.0"
kubeVersion: ">=1.30.0-0"

apiVersion: v2
name: slipway
description: Upgrades fleets of RKE2 and K3s clusters node by node, within what each cluster can spare
type: application
version: 0.1.0-SNAPSHOT
appVersion: 0.1.0-SNAPSHOT
kubeVersion: ">=1.27.0-0"
keywords: [rke2, k3s, upgrade, kafka]
annotations:
  licenses: Apache-2.0

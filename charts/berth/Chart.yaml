apiVersion: v2
name: berth
description: Decides who holds which port, address and subnet in a Kubernetes cluster, and keeps it true
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
keywords: [nodeport, ipam, load-balancer, pod-cidr]

# Gardener's local ingress gateways: one for the cluster and one for each of three zones.
# Each status lists every Node and then a fixed address, which is last because DNS records are made from that entry.
# Put in the addresses that your host routes. With a single zone, keep the first Pin and drop its policy.
apiVersion: berth.dev/v1alpha1
kind: Pin
metadata:
  name: istio-ingress
spec:
  service: {namespace: istio-ingress, name: istio-ingressgateway}
  nodePorts: {tcp: 30443}
  externalTrafficPolicy: Local
  loadBalancer: {nodeAddresses: true, addresses: [172.18.255.1]}
---
apiVersion: berth.dev/v1alpha1
kind: Pin
metadata:
  name: istio-ingress--0
spec:
  service: {namespace: istio-ingress--0, name: istio-ingressgateway}
  nodePorts: {tcp: 30444}
  externalTrafficPolicy: Local
  loadBalancer: {nodeAddresses: true, addresses: [172.18.255.10]}
---
apiVersion: berth.dev/v1alpha1
kind: Pin
metadata:
  name: istio-ingress--1
spec:
  service: {namespace: istio-ingress--1, name: istio-ingressgateway}
  nodePorts: {tcp: 30445}
  externalTrafficPolicy: Local
  loadBalancer: {nodeAddresses: true, addresses: [172.18.255.11]}
---
apiVersion: berth.dev/v1alpha1
kind: Pin
metadata:
  name: istio-ingress--2
spec:
  service: {namespace: istio-ingress--2, name: istio-ingressgateway}
  nodePorts: {tcp: 30446}
  externalTrafficPolicy: Local
  loadBalancer: {nodeAddresses: true, addresses: [172.18.255.12]}

# Gardener's local ingress gateways: one for the cluster and one for each of three zones.
apiVersion: berth.dev/v1alpha1
kind: Pin
metadata:
  name: istio-ingress
spec:
  service: {namespace: istio-ingress, name: istio-ingressgateway}
  nodePorts: {tcp: 30443}
  externalTrafficPolicy: Local
---
apiVersion: berth.dev/v1alpha1
kind: Pin
metadata:
  name: istio-ingress--0
spec:
  service: {namespace: istio-ingress--0, name: istio-ingressgateway}
  nodePorts: {tcp: 30444}
  externalTrafficPolicy: Local
---
apiVersion: berth.dev/v1alpha1
kind: Pin
metadata:
  name: istio-ingress--1
spec:
  service: {namespace: istio-ingress--1, name: istio-ingressgateway}
  nodePorts: {tcp: 30445}
  externalTrafficPolicy: Local
---
apiVersion: berth.dev/v1alpha1
kind: Pin
metadata:
  name: istio-ingress--2
spec:
  service: {namespace: istio-ingress--2, name: istio-ingressgateway}
  nodePorts: {tcp: 30446}
  externalTrafficPolicy: Local

# Metropolis runs the API server with --service-node-port-range=1-65535, so a Service
# could be given a port of the operating system. The presets keep those ports out of its reach.
apiVersion: berth.dev/v1alpha1
kind: Reservation
metadata:
  name: metropolis
spec:
  type: NodePort
  preset: metropolis
  evict: AutoAssigned
---
apiVersion: berth.dev/v1alpha1
kind: Reservation
metadata:
  name: kubernetes
spec:
  type: NodePort
  preset: kubernetes
  evict: AutoAssigned

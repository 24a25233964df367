# Ports on the Gateway edge/public. For more than 64, set its spec.allowedListeners.namespaces.from to Same.
apiVersion: berth.dev/v1alpha1
kind: Pool
metadata:
  name: edge
spec:
  type: Port
  ranges: [53, 54000-54999]
  autoRanges: [54000-54999]
  quota: 20
  forward:
    gateway: { namespace: edge, name: public }
---
apiVersion: berth.dev/v1alpha1
kind: Forward
metadata:
  name: postgres
  namespace: team-a
spec:
  pool: edge
  target: { service: postgres, port: 5432 }
---
apiVersion: berth.dev/v1alpha1
kind: Forward
metadata:
  name: dns
  namespace: team-a
spec:
  pool: edge
  port: 53
  protocols: [TCP, UDP]
  target: { service: coredns, port: 53 }

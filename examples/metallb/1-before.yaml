# Sample Services as MetalLB's users write them. A move to Berth changes none of them.
apiVersion: v1
kind: Namespace
metadata:
  name: edge
---
apiVersion: v1
kind: Service
metadata:
  name: web
  namespace: edge
spec:
  type: LoadBalancer
  selector: { app: web }
  ports: [{ name: https, port: 443 }]
---
apiVersion: v1
kind: Service
metadata:
  name: mail
  namespace: edge
spec:
  type: LoadBalancer
  loadBalancerIP: 198.51.100.25
  selector: { app: mail }
  ports: [{ name: smtp, port: 25 }]
---
apiVersion: v1
kind: Service
metadata:
  name: dns-tcp
  namespace: edge
  annotations:
    metallb.universe.tf/allow-shared-ip: dns
    metallb.universe.tf/loadBalancerIPs: 198.51.100.53
spec:
  type: LoadBalancer
  selector: { app: dns }
  ports: [{ name: dns, port: 53, protocol: TCP }]
---
apiVersion: v1
kind: Service
metadata:
  name: dns-udp
  namespace: edge
  annotations:
    metallb.io/allow-shared-ip: dns
spec:
  type: LoadBalancer
  selector: { app: dns }
  ports: [{ name: dns, port: 53, protocol: UDP }]

# Ports on a running ingress-nginx. Its controller must be started with
#   --tcp-services-configmap=ingress-nginx/tcp-services --udp-services-configmap=ingress-nginx/udp-services
apiVersion: berth.dev/v1alpha1
kind: Pool
metadata:
  name: nginx
spec:
  type: Port
  ranges: [49152-65534]
  forward:
    ingressNginx:
      namespace: ingress-nginx
      service: ingress-nginx-controller
      tcpConfigMap: tcp-services
      udpConfigMap: udp-services
---
# Any free port, to a Service port by name. The Service is told each client's address in a PROXY header.
apiVersion: berth.dev/v1alpha1
kind: Forward
metadata:
  name: mail
  namespace: team-a
spec:
  pool: nginx
  target: { service: mail, port: submission }
  proxyProtocol: { encode: true }

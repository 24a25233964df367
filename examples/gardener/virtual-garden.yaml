# For a cluster where the virtual garden's gateway stands in the place of istio-ingress. It may be applied beside
# pins.yaml: of the two Pins on 30443 and 172.18.255.1, the one whose Service exists stands,
# and the other reports Conflict.
apiVersion: berth.dev/v1alpha1
kind: Pin
metadata:
  name: virtual-garden-istio-ingress
spec:
  service: {namespace: virtual-garden-istio-ingress, name: istio-ingressgateway}
  nodePorts: {tcp: 30443}
  externalTrafficPolicy: Local
  loadBalancer: {nodeAddresses: true, addresses: [172.18.255.1]}

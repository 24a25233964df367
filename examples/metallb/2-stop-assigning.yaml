# MetalLB goes on announcing the range, and from now on gives out only addresses that a Service names.
apiVersion: metallb.io/v1beta1
kind: IPAddressPool
metadata:
  name: public
  namespace: metallb-system
spec:
  addresses: [198.51.100.1-198.51.100.62]
  autoAssign: false

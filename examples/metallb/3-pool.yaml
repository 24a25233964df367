# Berth adopts every address in use, chooses the next ones, and tells MetalLB through its annotation.
apiVersion: berth.dev/v1alpha1
kind: Pool
metadata:
  name: public # MetalLB's name for it, so that address-pool annotations keep their meaning
spec:
  type: Address
  ranges: [198.51.100.1-198.51.100.62]
  loadBalancer:
    default: true # a Service's class cannot be changed, and MetalLB's have none
    announcer: MetalLB

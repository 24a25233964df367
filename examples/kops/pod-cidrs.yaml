# Bare-metal kOps: each Node gets the pod CIDRs of the Host of its name, once they have been checked.
apiVersion: berth.dev/v1alpha1
kind: Pool
metadata:
  name: kops-hosts
spec:
  type: Subnet
  nodes:
    kopsHosts: true

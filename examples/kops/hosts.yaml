# Two sample machines. In a real cluster `kops toolbox enroll` makes the Hosts.
apiVersion: kops.k8s.io/v1alpha2
kind: Host
metadata:
  name: vm0
  namespace: kops-system
spec:
  instanceGroup: control-plane-main
  podCIDRs: [100.96.0.0/24, "fd00:10:123:45::/96"]
---
apiVersion: kops.k8s.io/v1alpha2
kind: Host
metadata:
  name: vm1
  namespace: kops-system
spec:
  instanceGroup: nodes-main
  podCIDRs: [100.96.1.0/24, "fd00:10:123:45:0:1::/96"]

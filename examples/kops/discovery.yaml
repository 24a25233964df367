# The headless Services that kOps makes for a .k8s.local cluster, and their names for CoreDNS's hosts plugin.
apiVersion: berth.dev/v1alpha1
kind: Discovery
metadata:
  name: control-plane
spec:
  clusterName: demo.k8s.local
  kops:
    etcdClusters: [main, events]
  hostsConfigMap:
    namespace: kube-system
    name: coredns

# No Service gets these node ports, and traffic to them still reaches the daemon on the host.
apiVersion: berth.dev/v1alpha1
kind: Reservation
metadata:
  name: wireguard
spec:
  type: NodePort
  values: [30500, 30600-30609]
  reason: WireGuard listens here on every node

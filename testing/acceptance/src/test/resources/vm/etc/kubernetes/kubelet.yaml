apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
address: 127.0.0.1
authentication: {anonymous: {enabled: true}, webhook: {enabled: false}}
authorization: {mode: AlwaysAllow}
cgroupDriver: systemd
resolvConf: ""
makeIPTablesUtilChains: false
# The kubelet renews its Lease four times in this period, and Slipway waits for a renewal after each restart.
nodeLeaseDurationSeconds: 16

# The built-in catalogue of RKE2 and K3s releases, and the rules that every upgrade is checked against.
# docs/reference/files.md explains the fields. Users can extend or replace it with a file in the same format.
#
# The versions and dates come from the release notes in rancher/rke2-docs and k3s-io/docs. RKE2's etcd and containerd
# versions come from its Git tags. RKE2 has no release notes before v1.24, so those dates are the tagged commits'.
catalogue:
  etcdStopOvers:
    - etcd: 3.5.26
      reason: members that were removed long ago can otherwise come back and cost the quorum
    - etcd: 3.6.11
      reason: etcd does not support a rolling upgrade from earlier patches

  hazards:
    - since: [v1.25.0+rke2r1]
      message: a server with the profile cis-1.5 or cis-1.6 no longer starts
      remedy: if you set one of those, change it to cis-1.23 in the node's config.yaml just before it is upgraded
    - containerd: 2.0.0
      hosts: containerd-template
      message: containerd 2 arrives, and a config.toml.tmpl that was copied from a rendered file may no longer work
      remedy: if a node has such a template, make it include the base template, or write a config-v3.toml.tmpl
    - since: [v1.35.0]
      hosts: cgroup-v1
      message: the kubelet no longer starts on a host with cgroup v1
      remedy: move such hosts to cgroup v2 first, or set the kubelet's failCgroupV1 to false
    - since: [v1.29.13+rke2r1, v1.30.9+rke2r1, v1.31.5+rke2r1, v1.32.1+rke2r1]
      addOns: [rke2-snapshot-validation-webhook]
      message: the chart of the volume snapshots' validation webhook is dropped
      remedy: remove any HelmChartConfig or monitoring that refers to it
    - since: [v1.32.0+k3s1]
      addOns: [traefik]
      message: Traefik 3 replaces Traefik 2
      remedy: check your IngressRoutes, Middlewares and HelmChartConfig against Traefik's guide to migrating from v2 to v3
    - since: [v1.33.13+rke2r1, v1.34.9+rke2r1, v1.35.6+rke2r1, v1.36.2+rke2r1, v1.33.13+k3s1, v1.34.9+k3s1, v1.35.6+k3s1, v1.36.2+k3s1]
      addOns: [rke2-traefik, traefik]
      message: Traefik's chart goes to version 40, which renames the value providers.kubernetesIngressNginx
      remedy: if a HelmChartConfig sets that, rename it to kubernetesIngressNGINX
    - since: [v1.36.0+rke2r1]
      addOns: [rke2-ingress-nginx]
      message: the core image tarball no longer holds ingress-nginx
      remedy: an air-gapped cluster that keeps ingress-nginx needs the tarball rke2-images-ingress-nginx too
    - since: [v1.37.0+rke2r1]
      addOns: [rke2-ingress-nginx]
      message: the ingress-nginx chart is announced to be removed, except with prime
      remedy: if the cluster still runs the bundled ingress-nginx, move to Traefik first

  # The flags and feature gates up to v1.34 are those that upstream's programs list in one minor and refuse in a later one.
  # The entries for v1.29 stand for all of v1.26 to v1.29. Those for v1.35 are from its release notes and may be incomplete,
  # and etcd's are from its upgrade guides.
  removals:
    - since: [v1.29.0]
      component: kubelet
      flags: [
        add-dir-header, alsologtostderr, log-backtrace-at, log-dir, log-file, log-file-max-size, logtostderr, one-output,
        skip-headers, skip-log-headers, stderrthreshold, container-runtime, master-service-namespace]
    - since: [v1.29.0]
      component: kube-proxy
      flags: [
        add-dir-header, alsologtostderr, log-backtrace-at, log-dir, log-file, log-file-max-size, logtostderr, one-output,
        skip-headers, skip-log-headers, stderrthreshold, udp-timeout]
    - since: [v1.29.0]
      component: kube-apiserver
      flags: [
        add-dir-header, alsologtostderr, log-backtrace-at, log-dir, log-file, log-file-max-size, logtostderr, one-output,
        skip-headers, skip-log-headers, stderrthreshold, identity-lease-duration-seconds, identity-lease-renew-interval-seconds,
        master-service-namespace]
    - since: [v1.29.0]
      component: kube-scheduler
      flags: [
        add-dir-header, alsologtostderr, log-backtrace-at, log-dir, log-file, log-file-max-size, logtostderr, one-output,
        skip-headers, skip-log-headers, stderrthreshold, lock-object-name, lock-object-namespace]
    - since: [v1.29.0]
      component: kube-controller-manager
      flags: [
        add-dir-header, alsologtostderr, log-backtrace-at, log-dir, log-file, log-file-max-size, logtostderr, one-output,
        skip-headers, skip-log-headers, stderrthreshold, pod-eviction-timeout]
    - since: [v1.30.0]
      component: kubelet
      flags: [azure-container-registry-config]
    - since: [v1.31.0]
      component: kubelet
      flags: [iptables-drop-bit, iptables-masquerade-bit, keep-terminated-pod-volumes]
    - since: [v1.31.0]
      component: kube-proxy
      flags: [proxy-port-range]
    - since: [v1.31.0]
      component: kube-apiserver
      flags: [cloud-provider-gce-l7lb-src-cidrs]
    - since: [v1.31.0]
      component: kube-controller-manager
      flags: [volume-host-allow-local-loopback, volume-host-cidr-denylist]
    - since: [v1.33.0]
      component: kube-apiserver
      flags: [cloud-config, cloud-provider]
    - since: [v1.34.0]
      component: kubelet
      flags: [cloud-config, register-schedulable]
    - since: [v1.35.0]
      component: kubelet
      flags: [pod-infra-container-image]
    - since: [v1.33.11, v1.34.0]
      component: etcd
      flags: [enable-v2, experimental-enable-v2v3, proxy, "proxy-*"]
    - since: [v1.37.0]
      component: etcd
      flags: ["experimental-*"]
    - since: [v1.29.0]
      featureGates: [
        CSIMigrationvSphere, CronJobTimeZone, DelegateFSGroupToCSIDriver, DevicePlugins, DownwardAPIHugePages,
        EndpointSliceTerminatingCondition, GRPCContainerProbe, JobMutableNodeSchedulingDirectives, JobTrackingWithFinalizers,
        KubeletCredentialProviders, LegacyServiceAccountTokenNoAutoGeneration, MixedProtocolLBService, MultiCIDRRangeAllocator,
        NetworkPolicyStatus, OpenAPIV3, PodHasNetworkCondition, ProbeTerminationGracePeriod, RetroactiveDefaultStorageClass,
        SeccompDefault, ServiceIPStaticSubrange, ServiceInternalTrafficPolicy, TopologyManager,
        UserNamespacesStatelessPodsSupport, WindowsHostProcessContainers]
    - since: [v1.30.0]
      featureGates: [
        APISelfSubjectReview, CSIMigrationAzureFile, ExpandedDNSConfig, ExperimentalHostUserNamespaceDefaulting,
        IPTablesOwnershipCleanup, KubeletPodResources, KubeletPodResourcesGetAllocatable, ProxyTerminatingEndpoints,
        SecurityContextDeny]
    - since: [v1.31.0]
      featureGates: [
        APIPriorityAndFairness, CSIMigrationRBD, CSINodeExpandSecret, CustomResourceValidationExpressions,
        InTreePluginAWSUnregister, InTreePluginAzureDiskUnregister, InTreePluginAzureFileUnregister, InTreePluginGCEUnregister,
        InTreePluginOpenStackUnregister, InTreePluginRBDUnregister, InTreePluginvSphereUnregister, JobReadyPods, ReadWriteOncePod]
    - since: [v1.32.0]
      featureGates: [
        CloudDualStackNodeIPs, DRAControlPlaneController, HPAContainerMetrics, KMSv2, LegacyServiceAccountTokenCleanUp,
        MinDomainsInPodTopologySpread, NewVolumeManagerReconstruction, NodeOutOfServiceVolumeDetach, PodHostIPs,
        ServerSideFieldValidation, StableLoadBalancerNodeSet, ValidatingAdmissionPolicy, ZeroLimitedNominalConcurrencyShares]
    - since: [v1.33.0]
      featureGates: [
        APIListChunking, AdmissionWebhookMatchConditions, AggregatedDiscoveryEndpoint, AppArmor, AppArmorFields, CPUManager,
        DisableCloudProviders, DisableKubeletCloudCredentialProviders, JobPodFailurePolicy, KubeProxyDrainingTerminatingNodes,
        PDBUnhealthyPodEvictionPolicy, PersistentVolumeLastPhaseTransitionTime, RemainingItemCount, VolumeCapacityPriority]
    - since: [v1.34.0]
      featureGates: [DevicePluginCDIDevices, ElasticIndexedJob, PodDisruptionConditions, StatefulSetStartOrdinal]
    - since: [v1.35.0]
      featureGates: [ComponentSLIs, SizeMemoryBackedVolumes, UserNamespacesPodSecurityStandards]
    - since: [v1.25.0]
      apis: [
        autoscaling/v2beta1/HorizontalPodAutoscaler, batch/v1beta1/CronJob, discovery.k8s.io/v1beta1/EndpointSlice,
        events.k8s.io/v1beta1/Event, node.k8s.io/v1beta1/RuntimeClass, policy/v1beta1/PodDisruptionBudget,
        policy/v1beta1/PodSecurityPolicy]
    - since: [v1.26.0]
      apis: [
        autoscaling/v2beta2/HorizontalPodAutoscaler, flowcontrol.apiserver.k8s.io/v1beta1/FlowSchema,
        flowcontrol.apiserver.k8s.io/v1beta1/PriorityLevelConfiguration]
    - since: [v1.27.0]
      apis: [storage.k8s.io/v1beta1/CSIStorageCapacity]
    - since: [v1.29.0]
      apis: [flowcontrol.apiserver.k8s.io/v1beta2/FlowSchema, flowcontrol.apiserver.k8s.io/v1beta2/PriorityLevelConfiguration]
    - since: [v1.32.0]
      apis: [flowcontrol.apiserver.k8s.io/v1beta3/FlowSchema, flowcontrol.apiserver.k8s.io/v1beta3/PriorityLevelConfiguration]
    - since: [v1.34.0]
      apis: [resource.k8s.io/v1alpha3/DeviceClass, resource.k8s.io/v1alpha3/ResourceClaim, resource.k8s.io/v1alpha3/ResourceClaimTemplate]

  releases:
    # RKE2 v1.22
    - {version: v1.22.3+rke2r1, date: 2021-11-02, etcd: 3.5.0, containerd: 1.5.7}
    - {version: v1.22.4+rke2r1, date: 2021-12-02, etcd: 3.5.0, containerd: 1.5.8}
    - {version: v1.22.4+rke2r2, date: 2021-12-06, etcd: 3.5.0, containerd: 1.5.8}
    - {version: v1.22.5+rke2r1, date: 2021-12-22, etcd: 3.5.0, containerd: 1.5.8}
    - {version: v1.22.5+rke2r2, date: 2022-01-07, etcd: 3.5.0, containerd: 1.5.8}
    - {version: v1.22.6+rke2r1, date: 2022-01-19, etcd: 3.5.1, containerd: 1.5.9}
    - {version: v1.22.7+rke2r1, date: 2022-02-17, etcd: 3.5.1, containerd: 1.5.9}
    - {version: v1.22.7+rke2r2, date: 2022-03-11, etcd: 3.5.1, containerd: 1.5.9}
    - {version: v1.22.8+rke2r1, date: 2022-03-30, etcd: 3.5.1, containerd: 1.5.10}
    - {version: v1.22.9+rke2r1, date: 2022-04-25, etcd: 3.5.3, containerd: 1.5.11}
    - {version: v1.22.9+rke2r2, date: 2022-05-03, etcd: 3.5.3, containerd: 1.5.11}
    - {version: v1.22.10+rke2r1, date: 2022-06-02, etcd: 3.5.4, containerd: 1.5.11}
    - {version: v1.22.10+rke2r2, date: 2022-06-10, etcd: 3.5.4, containerd: 1.5.13}
    - {version: v1.22.11+rke2r1, date: 2022-07-01, etcd: 3.5.4, containerd: 1.5.13}
    - {version: v1.22.12+rke2r1, date: 2022-07-19, etcd: 3.5.4, containerd: 1.5.13}
    - {version: v1.22.13+rke2r1, date: 2022-08-18, etcd: 3.5.4, containerd: 1.5.13}
    - {version: v1.22.15+rke2r1, date: 2022-09-21, etcd: 3.5.4, containerd: 1.5.13}
    - {version: v1.22.15+rke2r2, date: 2022-10-11, etcd: 3.5.4, containerd: 1.5.13}
    - {version: v1.22.16+rke2r1, date: 2022-11-10, etcd: 3.5.4, containerd: 1.5.13}
    - {version: v1.22.17+rke2r1, date: 2022-12-12, etcd: 3.5.4, containerd: 1.5.16}
    # RKE2 v1.23
    - {version: v1.23.1+rke2r1, date: 2021-12-23, etcd: 3.5.0, containerd: 1.5.8}
    - {version: v1.23.1+rke2r2, date: 2022-01-07, etcd: 3.5.0, containerd: 1.5.8}
    - {version: v1.23.3+rke2r1, date: 2022-01-27, etcd: 3.5.1, containerd: 1.5.9}
    - {version: v1.23.4+rke2r1, date: 2022-02-22, etcd: 3.5.1, containerd: 1.5.9}
    - {version: v1.23.4+rke2r2, date: 2022-03-11, etcd: 3.5.1, containerd: 1.5.10}
    - {version: v1.23.5+rke2r1, date: 2022-03-30, etcd: 3.5.1, containerd: 1.5.10}
    - {version: v1.23.6+rke2r1, date: 2022-04-25, etcd: 3.5.3, containerd: 1.5.11}
    - {version: v1.23.6+rke2r2, date: 2022-05-03, etcd: 3.5.3, containerd: 1.5.11}
    - {version: v1.23.7+rke2r1, date: 2022-06-02, etcd: 3.5.4, containerd: 1.5.11}
    - {version: v1.23.7+rke2r2, date: 2022-06-10, etcd: 3.5.4, containerd: 1.5.13}
    - {version: v1.23.8+rke2r1, date: 2022-07-01, etcd: 3.5.4, containerd: 1.5.13}
    - {version: v1.23.9+rke2r1, date: 2022-07-19, etcd: 3.5.4, containerd: 1.5.13}
    - {version: v1.23.10+rke2r1, date: 2022-08-18, etcd: 3.5.4, containerd: 1.5.13}
    - {version: v1.23.12+rke2r1, date: 2022-09-21, etcd: 3.5.4, containerd: 1.5.13}
    - {version: v1.23.13+rke2r1, date: 2022-10-17, etcd: 3.5.4, containerd: 1.5.13}
    - {version: v1.23.14+rke2r1, date: 2022-11-15, etcd: 3.5.4, containerd: 1.5.13}
    - {version: v1.23.15+rke2r1, date: 2022-12-13, etcd: 3.5.4, containerd: 1.5.16}
    - {version: v1.23.16+rke2r1, date: 2023-01-23, etcd: 3.5.4, containerd: 1.5.16}
    - {version: v1.23.17+rke2r1, date: 2023-02-28, etcd: 3.5.4, containerd: 1.5.16}
    # RKE2 v1.24
    - {version: v1.24.1+rke2r2, date: 2022-06-13, etcd: 3.5.4, containerd: 1.6.6}
    - {version: v1.24.2+rke2r1, date: 2022-07-05, etcd: 3.5.4, containerd: 1.6.6}
    - {version: v1.24.3+rke2r1, date: 2022-07-21, etcd: 3.5.4, containerd: 1.6.6}
    - {version: v1.24.4+rke2r1, date: 2022-08-26, etcd: 3.5.4, containerd: 1.6.6}
    - {version: v1.24.6+rke2r1, date: 2022-09-27, etcd: 3.5.4, containerd: 1.6.8}
    - {version: v1.24.7+rke2r1, date: 2022-10-20, etcd: 3.5.4, containerd: 1.6.8}
    - {version: v1.24.8+rke2r1, date: 2022-11-18, etcd: 3.5.4, containerd: 1.6.8}
    - {version: v1.24.9+rke2r1, date: 2022-12-20, etcd: 3.5.4, containerd: 1.6.12}
    - {version: v1.24.9+rke2r2, date: 2023-01-10, etcd: 3.5.4, containerd: 1.6.14}
    - {version: v1.24.10+rke2r1, date: 2023-01-27, etcd: 3.5.4, containerd: 1.6.15}
    - {version: v1.24.11+rke2r1, date: 2023-03-10, etcd: 3.5.4, containerd: 1.6.15}
    - {version: v1.24.12+rke2r1, date: 2023-03-27, etcd: 3.5.4, containerd: 1.6.19}
    - {version: v1.24.13+rke2r1, date: 2023-04-21, etcd: 3.5.7, containerd: 1.6.19}
    - {version: v1.24.14+rke2r1, date: 2023-05-30, etcd: 3.5.7, containerd: 1.7.1}
    - {version: v1.24.15+rke2r1, date: 2023-06-27, etcd: 3.5.7, containerd: 1.7.1}
    - {version: v1.24.16+rke2r1, date: 2023-07-28, etcd: 3.5.7, containerd: 1.7.1}
    - {version: v1.24.17+rke2r1, date: 2023-09-06, etcd: 3.5.9, containerd: 1.7.3}
    # RKE2 v1.25
    - {version: v1.25.0+rke2r1, date: 2022-09-15, etcd: 3.5.4, containerd: 1.6.8}
    - {version: v1.25.2+rke2r1, date: 2022-09-27, etcd: 3.5.4, containerd: 1.6.8}
    - {version: v1.25.3+rke2r1, date: 2022-10-20, etcd: 3.5.4, containerd: 1.6.8}
    - {version: v1.25.4+rke2r1, date: 2022-11-18, etcd: 3.5.4, containerd: 1.6.8}
    - {version: v1.25.5+rke2r1, date: 2022-12-20, etcd: 3.5.4, containerd: 1.6.12}
    - {version: v1.25.5+rke2r2, date: 2023-01-10, etcd: 3.5.4, containerd: 1.6.14}
    - {version: v1.25.6+rke2r1, date: 2023-01-26, etcd: 3.5.4, containerd: 1.6.15}
    - {version: v1.25.7+rke2r1, date: 2023-03-10, etcd: 3.5.4, containerd: 1.6.15}
    - {version: v1.25.8+rke2r1, date: 2023-03-27, etcd: 3.5.4, containerd: 1.6.19}
    - {version: v1.25.9+rke2r1, date: 2023-04-21, etcd: 3.5.7, containerd: 1.6.19}
    - {version: v1.25.10+rke2r1, date: 2023-05-30, etcd: 3.5.7, containerd: 1.7.1}
    - {version: v1.25.11+rke2r1, date: 2023-06-27, etcd: 3.5.7, containerd: 1.7.1}
    - {version: v1.25.12+rke2r1, date: 2023-07-28, etcd: 3.5.7, containerd: 1.7.1}
    - {version: v1.25.13+rke2r1, date: 2023-09-06, etcd: 3.5.9, containerd: 1.7.3}
    - {version: v1.25.14+rke2r1, date: 2023-09-18, etcd: 3.5.9, containerd: 1.7.3}
    - {version: v1.25.15+rke2r1, date: 2023-10-31, etcd: 3.5.9, containerd: 1.7.7}
    - {version: v1.25.15+rke2r2, date: 2023-11-08, etcd: 3.5.9, containerd: 1.7.7}
    - {version: v1.25.16+rke2r1, date: 2023-12-05, etcd: 3.5.9, containerd: 1.7.7}
    - {version: v1.25.16+rke2r2, date: 2024-02-28, etcd: 3.5.9, containerd: 1.7.7}
    # RKE2 v1.26
    - {version: v1.26.0+rke2r1, date: 2022-12-15, etcd: 3.5.5, containerd: 1.6.12}
    - {version: v1.26.0+rke2r2, date: 2023-01-10, etcd: 3.5.5, containerd: 1.6.14}
    - {version: v1.26.1+rke2r1, date: 2023-01-26, etcd: 3.5.5, containerd: 1.6.15}
    - {version: v1.26.2+rke2r1, date: 2023-03-10, etcd: 3.5.5, containerd: 1.6.15}
    - {version: v1.26.3+rke2r1, date: 2023-03-27, etcd: 3.5.5, containerd: 1.6.19}
    - {version: v1.26.4+rke2r1, date: 2023-04-21, etcd: 3.5.7, containerd: 1.6.19}
    - {version: v1.26.5+rke2r1, date: 2023-05-30, etcd: 3.5.7, containerd: 1.7.1}
    - {version: v1.26.6+rke2r1, date: 2023-06-27, etcd: 3.5.7, containerd: 1.7.1}
    - {version: v1.26.7+rke2r1, date: 2023-07-28, etcd: 3.5.7, containerd: 1.7.1}
    - {version: v1.26.8+rke2r1, date: 2023-09-06, etcd: 3.5.9, containerd: 1.7.3}
    - {version: v1.26.9+rke2r1, date: 2023-09-18, etcd: 3.5.9, containerd: 1.7.3}
    - {version: v1.26.10+rke2r1, date: 2023-10-31, etcd: 3.5.9, containerd: 1.7.7}
    - {version: v1.26.10+rke2r2, date: 2023-11-08, etcd: 3.5.9, containerd: 1.7.7}
    - {version: v1.26.11+rke2r1, date: 2023-12-05, etcd: 3.5.9, containerd: 1.7.7}
    - {version: v1.26.12+rke2r1, date: 2023-12-26, etcd: 3.5.9, containerd: 1.7.11}
    - {version: v1.26.13+rke2r1, date: 2024-02-06, etcd: 3.5.9, containerd: 1.7.11}
    - {version: v1.26.14+rke2r1, date: 2024-02-29, etcd: 3.5.9, containerd: 1.7.11}
    - {version: v1.26.15+rke2r1, date: 2024-03-20, etcd: 3.5.9, containerd: 1.7.11}
    # RKE2 v1.27
    - {version: v1.27.1+rke2r1, date: 2023-04-27, etcd: 3.5.7, containerd: 1.6.19}
    - {version: v1.27.2+rke2r1, date: 2023-05-30, etcd: 3.5.7, containerd: 1.7.1}
    - {version: v1.27.3+rke2r1, date: 2023-06-27, etcd: 3.5.7, containerd: 1.7.1}
    - {version: v1.27.4+rke2r1, date: 2023-07-28, etcd: 3.5.7, containerd: 1.7.1}
    - {version: v1.27.5+rke2r1, date: 2023-09-06, etcd: 3.5.9, containerd: 1.7.3}
    - {version: v1.27.6+rke2r1, date: 2023-09-18, etcd: 3.5.9, containerd: 1.7.3}
    - {version: v1.27.7+rke2r1, date: 2023-10-31, etcd: 3.5.9, containerd: 1.7.7}
    - {version: v1.27.7+rke2r2, date: 2023-11-08, etcd: 3.5.9, containerd: 1.7.7}
    - {version: v1.27.8+rke2r1, date: 2023-12-05, etcd: 3.5.9, containerd: 1.7.7}
    - {version: v1.27.9+rke2r1, date: 2023-12-26, etcd: 3.5.9, containerd: 1.7.11}
    - {version: v1.27.10+rke2r1, date: 2024-02-06, etcd: 3.5.9, containerd: 1.7.11}
    - {version: v1.27.11+rke2r1, date: 2024-02-29, etcd: 3.5.9, containerd: 1.7.11}
    - {version: v1.27.12+rke2r1, date: 2024-03-20, etcd: 3.5.9, containerd: 1.7.11}
    - {version: v1.27.13+rke2r1, date: 2024-04-29, etcd: 3.5.9, containerd: 1.7.11}
    - {version: v1.27.14+rke2r1, date: 2024-05-22, etcd: 3.5.9, containerd: 1.7.11}
    - {version: v1.27.15+rke2r1, date: 2024-07-01, etcd: 3.5.13, containerd: 1.7.17}
    - {version: v1.27.16+rke2r1, date: 2024-08-01, etcd: 3.5.13, containerd: 1.7.17}
    - {version: v1.27.16+rke2r2, date: 2024-08-26, etcd: 3.5.13, containerd: 1.7.20}
    # RKE2 v1.28
    - {version: v1.28.2+rke2r1, date: 2023-09-18, etcd: 3.5.9, containerd: 1.7.3}
    - {version: v1.28.3+rke2r1, date: 2023-10-31, etcd: 3.5.9, containerd: 1.7.7}
    - {version: v1.28.3+rke2r2, date: 2023-11-08, etcd: 3.5.9, containerd: 1.7.7}
    - {version: v1.28.4+rke2r1, date: 2023-12-05, etcd: 3.5.9, containerd: 1.7.7}
    - {version: v1.28.5+rke2r1, date: 2023-12-26, etcd: 3.5.9, containerd: 1.7.11}
    - {version: v1.28.6+rke2r1, date: 2024-02-06, etcd: 3.5.9, containerd: 1.7.11}
    - {version: v1.28.7+rke2r1, date: 2024-02-29, etcd: 3.5.9, containerd: 1.7.11}
    - {version: v1.28.8+rke2r1, date: 2024-03-20, etcd: 3.5.9, containerd: 1.7.11}
    - {version: v1.28.9+rke2r1, date: 2024-04-29, etcd: 3.5.9, containerd: 1.7.11}
    - {version: v1.28.10+rke2r1, date: 2024-05-22, etcd: 3.5.9, containerd: 1.7.11}
    - {version: v1.28.11+rke2r1, date: 2024-07-01, etcd: 3.5.13, containerd: 1.7.17}
    - {version: v1.28.12+rke2r1, date: 2024-08-01, etcd: 3.5.13, containerd: 1.7.17}
    - {version: v1.28.13+rke2r1, date: 2024-08-26, etcd: 3.5.13, containerd: 1.7.20}
    - {version: v1.28.14+rke2r1, date: 2024-09-23, etcd: 3.5.13, containerd: 1.7.21}
    - {version: v1.28.15+rke2r1, date: 2024-10-30, etcd: 3.5.13, containerd: 1.7.22}
    # RKE2 v1.29
    - {version: v1.29.0+rke2r1, date: 2023-12-22, etcd: 3.5.9, containerd: 1.7.11}
    - {version: v1.29.1+rke2r1, date: 2024-02-06, etcd: 3.5.9, containerd: 1.7.11}
    - {version: v1.29.2+rke2r1, date: 2024-02-29, etcd: 3.5.9, containerd: 1.7.11}
    - {version: v1.29.3+rke2r1, date: 2024-03-20, etcd: 3.5.9, containerd: 1.7.11}
    - {version: v1.29.4+rke2r1, date: 2024-04-29, etcd: 3.5.9, containerd: 1.7.11}
    - {version: v1.29.5+rke2r1, date: 2024-05-22, etcd: 3.5.9, containerd: 1.7.11}
    - {version: v1.29.6+rke2r1, date: 2024-07-01, etcd: 3.5.13, containerd: 1.7.17}
    - {version: v1.29.7+rke2r1, date: 2024-08-01, etcd: 3.5.13, containerd: 1.7.17}
    - {version: v1.29.8+rke2r1, date: 2024-08-26, etcd: 3.5.13, containerd: 1.7.20}
    - {version: v1.29.9+rke2r1, date: 2024-09-23, etcd: 3.5.13, containerd: 1.7.21}
    - {version: v1.29.10+rke2r1, date: 2024-10-30, etcd: 3.5.13, containerd: 1.7.22}
    - {version: v1.29.11+rke2r1, date: 2024-12-06, etcd: 3.5.16, containerd: 1.7.23}
    - {version: v1.29.12+rke2r1, date: 2024-12-18, etcd: 3.5.16, containerd: 1.7.23}
    - {version: v1.29.13+rke2r1, date: 2025-01-27, etcd: 3.5.16, containerd: 1.7.23}
    - {version: v1.29.14+rke2r1, date: 2025-02-27, etcd: 3.5.18, containerd: 1.7.23}
    - {version: v1.29.15+rke2r1, date: 2025-03-26, etcd: 3.5.19, containerd: 1.7.26}
    # RKE2 v1.30
    - {version: v1.30.0+rke2r1, date: 2024-05-09, etcd: 3.5.9, containerd: 1.7.11}
    - {version: v1.30.1+rke2r1, date: 2024-05-22, etcd: 3.5.9, containerd: 1.7.11}
    - {version: v1.30.2+rke2r1, date: 2024-07-01, etcd: 3.5.13, containerd: 1.7.17}
    - {version: v1.30.3+rke2r1, date: 2024-08-01, etcd: 3.5.13, containerd: 1.7.17}
    - {version: v1.30.4+rke2r1, date: 2024-08-26, etcd: 3.5.13, containerd: 1.7.20}
    - {version: v1.30.5+rke2r1, date: 2024-09-23, etcd: 3.5.13, containerd: 1.7.21}
    - {version: v1.30.6+rke2r1, date: 2024-10-30, etcd: 3.5.13, containerd: 1.7.22}
    - {version: v1.30.7+rke2r1, date: 2024-12-06, etcd: 3.5.16, containerd: 1.7.23}
    - {version: v1.30.8+rke2r1, date: 2024-12-18, etcd: 3.5.16, containerd: 1.7.23}
    - {version: v1.30.9+rke2r1, date: 2025-01-27, etcd: 3.5.16, containerd: 1.7.23}
    - {version: v1.30.10+rke2r1, date: 2025-02-27, etcd: 3.5.18, containerd: 1.7.23}
    - {version: v1.30.11+rke2r1, date: 2025-03-26, etcd: 3.5.19, containerd: 1.7.26}
    - {version: v1.30.12+rke2r1, date: 2025-05-01, etcd: 3.5.21, containerd: 1.7.26}
    - {version: v1.30.13+rke2r1, date: 2025-05-21, etcd: 3.5.21, containerd: 1.7.27}
    - {version: v1.30.14+rke2r1, date: 2025-06-27, etcd: 3.5.21, containerd: 1.7.27}
    - {version: v1.30.14+rke2r2, date: 2025-07-25, etcd: 3.5.21, containerd: 1.7.27}
    - {version: v1.30.14+rke2r4, date: 2025-09-18, etcd: 3.5.21, containerd: 1.7.27}
    # RKE2 v1.31
    - {version: v1.31.0+rke2r1, date: 2024-09-04, etcd: 3.5.13, containerd: 1.7.20}
    - {version: v1.31.1+rke2r1, date: 2024-09-23, etcd: 3.5.13, containerd: 1.7.21}
    - {version: v1.31.2+rke2r1, date: 2024-10-30, etcd: 3.5.13, containerd: 1.7.22}
    - {version: v1.31.3+rke2r1, date: 2024-12-06, etcd: 3.5.16, containerd: 1.7.23}
    - {version: v1.31.4+rke2r1, date: 2024-12-18, etcd: 3.5.16, containerd: 1.7.23}
    - {version: v1.31.5+rke2r1, date: 2025-01-27, etcd: 3.5.16, containerd: 1.7.23}
    - {version: v1.31.6+rke2r1, date: 2025-02-27, etcd: 3.5.18, containerd: 2.0.2}
    - {version: v1.31.7+rke2r1, date: 2025-03-26, etcd: 3.5.19, containerd: 2.0.4}
    - {version: v1.31.8+rke2r1, date: 2025-05-01, etcd: 3.5.21, containerd: 2.0.4}
    - {version: v1.31.9+rke2r1, date: 2025-05-21, etcd: 3.5.21, containerd: 2.0.5}
    - {version: v1.31.10+rke2r1, date: 2025-06-27, etcd: 3.5.21, containerd: 2.0.5}
    - {version: v1.31.11+rke2r1, date: 2025-07-25, etcd: 3.5.21, containerd: 2.0.5}
    - {version: v1.31.12+rke2r1, date: 2025-08-23, etcd: 3.5.21, containerd: 2.0.5}
    - {version: v1.31.13+rke2r1, date: 2025-09-18, etcd: 3.5.21, containerd: 2.1.4}
    - {version: v1.31.14+rke2r1, date: 2025-11-20, etcd: 3.5.21, containerd: 2.1.5}
    - {version: v1.31.14+rke2r2, date: 2026-03-18, etcd: 3.5.21, containerd: 2.1.5}
    # RKE2 v1.32
    - {version: v1.32.0+rke2r1, date: 2025-01-03, etcd: 3.5.16, containerd: 1.7.23}
    - {version: v1.32.1+rke2r1, date: 2025-01-27, etcd: 3.5.16, containerd: 1.7.23}
    - {version: v1.32.2+rke2r1, date: 2025-02-27, etcd: 3.5.18, containerd: 2.0.2}
    - {version: v1.32.3+rke2r1, date: 2025-03-26, etcd: 3.5.19, containerd: 2.0.4}
    - {version: v1.32.4+rke2r1, date: 2025-05-01, etcd: 3.5.21, containerd: 2.0.4}
    - {version: v1.32.5+rke2r1, date: 2025-05-21, etcd: 3.5.21, containerd: 2.0.5}
    - {version: v1.32.6+rke2r1, date: 2025-06-27, etcd: 3.5.21, containerd: 2.0.5}
    - {version: v1.32.7+rke2r1, date: 2025-07-25, etcd: 3.5.21, containerd: 2.0.5}
    - {version: v1.32.8+rke2r1, date: 2025-08-23, etcd: 3.5.21, containerd: 2.0.5}
    - {version: v1.32.9+rke2r1, date: 2025-09-18, etcd: 3.5.21, containerd: 2.1.4}
    - {version: v1.32.10+rke2r1, date: 2025-11-20, etcd: 3.5.21, containerd: 2.1.5}
    - {version: v1.32.11+rke2r1, date: 2025-12-18, etcd: 3.5.25, containerd: 2.1.5}
    - {version: v1.32.11+rke2r3, date: 2026-02-04, etcd: 3.5.26, containerd: 2.1.5}
    - {version: v1.32.12+rke2r1, date: 2026-02-13, etcd: 3.5.26, containerd: 2.1.5}
    - {version: v1.32.13+rke2r1, date: 2026-03-05, etcd: 3.5.26, containerd: 2.1.5}
    # RKE2 v1.33
    - {version: v1.33.0+rke2r1, date: 2025-05-07, etcd: 3.5.21, containerd: 2.0.4}
    - {version: v1.33.1+rke2r1, date: 2025-05-21, etcd: 3.5.21, containerd: 2.0.5}
    - {version: v1.33.2+rke2r1, date: 2025-06-27, etcd: 3.5.21, containerd: 2.0.5}
    - {version: v1.33.3+rke2r1, date: 2025-07-25, etcd: 3.5.21, containerd: 2.0.5}
    - {version: v1.33.4+rke2r1, date: 2025-08-23, etcd: 3.5.21, containerd: 2.0.5}
    - {version: v1.33.5+rke2r1, date: 2025-09-18, etcd: 3.5.21, containerd: 2.1.4}
    - {version: v1.33.6+rke2r1, date: 2025-11-20, etcd: 3.5.21, containerd: 2.1.5}
    - {version: v1.33.7+rke2r1, date: 2025-12-18, etcd: 3.5.25, containerd: 2.1.5}
    - {version: v1.33.7+rke2r3, date: 2026-02-04, etcd: 3.5.26, containerd: 2.1.5}
    - {version: v1.33.8+rke2r1, date: 2026-02-13, etcd: 3.5.26, containerd: 2.1.5}
    - {version: v1.33.9+rke2r1, date: 2026-03-05, etcd: 3.5.26, containerd: 2.1.5}
    - {version: v1.33.10+rke2r1, date: 2026-03-28, etcd: 3.5.26, containerd: 2.2.2}
    - {version: v1.33.10+rke2r3, date: 2026-04-08, etcd: 3.5.26, containerd: 2.2.2}
    - {version: v1.33.11+rke2r1, date: 2026-04-24, etcd: 3.6.7, containerd: 2.2.3}
    - {version: v1.33.12+rke2r1, date: 2026-05-18, etcd: 3.6.7, containerd: 2.2.3}
    - {version: v1.33.12+rke2r2, date: 2026-05-28, etcd: 3.6.7, containerd: 2.2.3}
    - {version: v1.33.13+rke2r1, date: 2026-06-25, etcd: 3.6.12, containerd: 2.2.5}
    - {version: v1.33.13+rke2r2, date: 2026-08-04, etcd: 3.6.14, containerd: 2.2.6}
    # RKE2 v1.34
    - {version: v1.34.1+rke2r1, date: 2025-09-17, etcd: 3.6.4, containerd: 2.1.4}
    - {version: v1.34.2+rke2r1, date: 2025-11-20, etcd: 3.6.5, containerd: 2.1.5}
    - {version: v1.34.3+rke2r1, date: 2025-12-18, etcd: 3.6.6, containerd: 2.1.5}
    - {version: v1.34.3+rke2r3, date: 2026-02-04, etcd: 3.6.7, containerd: 2.1.5}
    - {version: v1.34.4+rke2r1, date: 2026-02-13, etcd: 3.6.7, containerd: 2.1.5}
    - {version: v1.34.5+rke2r1, date: 2026-03-05, etcd: 3.6.7, containerd: 2.1.5}
    - {version: v1.34.6+rke2r1, date: 2026-03-28, etcd: 3.6.7, containerd: 2.2.2}
    - {version: v1.34.6+rke2r3, date: 2026-04-08, etcd: 3.6.7, containerd: 2.2.2}
    - {version: v1.34.7+rke2r1, date: 2026-04-24, etcd: 3.6.7, containerd: 2.2.3}
    - {version: v1.34.8+rke2r1, date: 2026-05-18, etcd: 3.6.7, containerd: 2.2.3}
    - {version: v1.34.8+rke2r2, date: 2026-05-28, etcd: 3.6.7, containerd: 2.2.3}
    - {version: v1.34.9+rke2r1, date: 2026-06-25, etcd: 3.6.12, containerd: 2.2.5}
    - {version: v1.34.10+rke2r1, date: 2026-08-04, etcd: 3.6.14, containerd: 2.2.6}
    # RKE2 v1.35
    - {version: v1.35.0+rke2r1, date: 2025-12-30, etcd: 3.6.6, containerd: 2.1.5}
    - {version: v1.35.0+rke2r3, date: 2026-02-04, etcd: 3.6.7, containerd: 2.1.5}
    - {version: v1.35.1+rke2r1, date: 2026-02-13, etcd: 3.6.7, containerd: 2.1.5}
    - {version: v1.35.2+rke2r1, date: 2026-03-05, etcd: 3.6.7, containerd: 2.1.5}
    - {version: v1.35.3+rke2r1, date: 2026-03-28, etcd: 3.6.7, containerd: 2.2.2}
    - {version: v1.35.3+rke2r3, date: 2026-04-08, etcd: 3.6.7, containerd: 2.2.2}
    - {version: v1.35.4+rke2r1, date: 2026-04-24, etcd: 3.6.7, containerd: 2.2.3}
    - {version: v1.35.5+rke2r1, date: 2026-05-18, etcd: 3.6.7, containerd: 2.2.3}
    - {version: v1.35.5+rke2r2, date: 2026-05-29, etcd: 3.6.7, containerd: 2.2.3}
    - {version: v1.35.6+rke2r1, date: 2026-06-25, etcd: 3.6.12, containerd: 2.2.5}
    - {version: v1.35.7+rke2r1, date: 2026-08-04, etcd: 3.6.14, containerd: 2.2.6}
    # RKE2 v1.36
    - {version: v1.36.0+rke2r1, date: 2026-05-12, etcd: 3.6.7, containerd: 2.2.3}
    - {version: v1.36.1+rke2r1, date: 2026-05-18, etcd: 3.6.7, containerd: 2.2.3}
    - {version: v1.36.1+rke2r2, date: 2026-05-28, etcd: 3.6.7, containerd: 2.2.3}
    - {version: v1.36.2+rke2r1, date: 2026-06-25, etcd: 3.6.12, containerd: 2.3.2}
    - {version: v1.36.3+rke2r1, date: 2026-08-04, etcd: 3.6.14, containerd: 2.3.3}
    # K3s v1.24
    - {version: v1.24.1+k3s1, date: 2022-06-11, etcd: 3.5.3, containerd: 1.5.11}
    - {version: v1.24.2+k3s1, date: 2022-06-27, etcd: 3.5.3, containerd: 1.6.6}
    - {version: v1.24.2+k3s2, date: 2022-07-06, etcd: 3.5.3, containerd: 1.5.13}
    - {version: v1.24.3+k3s1, date: 2022-07-19, etcd: 3.5.3, containerd: 1.5.13}
    - {version: v1.24.4+k3s1, date: 2022-08-25, etcd: 3.5.3, containerd: 1.5.13}
    - {version: v1.24.6+k3s1, date: 2022-09-28, etcd: 3.5.3, containerd: 1.6.8}
    - {version: v1.24.7+k3s1, date: 2022-10-25, etcd: 3.5.3, containerd: 1.6.8}
    - {version: v1.24.8+k3s1, date: 2022-11-18, etcd: 3.5.3, containerd: 1.6.8}
    - {version: v1.24.9+k3s1, date: 2022-12-20, etcd: 3.5.3, containerd: 1.6.12}
    - {version: v1.24.9+k3s2, date: 2023-01-11, etcd: 3.5.3, containerd: 1.6.14}
    - {version: v1.24.10+k3s1, date: 2023-01-26, etcd: 3.5.3, containerd: 1.6.15}
    - {version: v1.24.11+k3s1, date: 2023-03-10, etcd: 3.5.3, containerd: 1.6.15}
    - {version: v1.24.12+k3s1, date: 2023-03-27, etcd: 3.5.3, containerd: 1.6.19}
    - {version: v1.24.13+k3s1, date: 2023-04-20, etcd: 3.5.3, containerd: 1.6.19}
    - {version: v1.24.14+k3s1, date: 2023-05-26, etcd: 3.5.3, containerd: 1.7.1}
    - {version: v1.24.15+k3s1, date: 2023-06-26, etcd: 3.5.3, containerd: 1.7.1}
    - {version: v1.24.16+k3s1, date: 2023-07-27, etcd: 3.5.3, containerd: 1.7.1}
    - {version: v1.24.17+k3s1, date: 2023-09-05, etcd: 3.5.3, containerd: 1.7.3}
    # K3s v1.25
    - {version: v1.25.0+k3s1, date: 2022-09-12, etcd: 3.5.3, containerd: 1.5.13}
    - {version: v1.25.2+k3s1, date: 2022-09-28, etcd: 3.5.3, containerd: 1.6.8}
    - {version: v1.25.3+k3s1, date: 2022-10-25, etcd: 3.5.3, containerd: 1.6.8}
    - {version: v1.25.4+k3s1, date: 2022-11-18, etcd: 3.5.3, containerd: 1.6.8}
    - {version: v1.25.5+k3s1, date: 2022-12-20, etcd: 3.5.3, containerd: 1.6.12}
    - {version: v1.25.5+k3s2, date: 2023-01-11, etcd: 3.5.3, containerd: 1.6.14}
    - {version: v1.25.6+k3s1, date: 2023-01-26, etcd: 3.5.3, containerd: 1.6.15}
    - {version: v1.25.7+k3s1, date: 2023-03-10, etcd: 3.5.3, containerd: 1.6.15}
    - {version: v1.25.8+k3s1, date: 2023-03-27, etcd: 3.5.3, containerd: 1.6.19}
    - {version: v1.25.9+k3s1, date: 2023-04-20, etcd: 3.5.3, containerd: 1.6.19}
    - {version: v1.25.10+k3s1, date: 2023-05-26, etcd: 3.5.3, containerd: 1.7.1}
    - {version: v1.25.11+k3s1, date: 2023-06-26, etcd: 3.5.3, containerd: 1.7.1}
    - {version: v1.25.12+k3s1, date: 2023-07-27, etcd: 3.5.3, containerd: 1.7.1}
    - {version: v1.25.13+k3s1, date: 2023-09-05, etcd: 3.5.3, containerd: 1.7.3}
    - {version: v1.25.14+k3s1, date: 2023-09-20, etcd: 3.5.3, containerd: 1.7.6}
    - {version: v1.25.15+k3s1, date: 2023-10-30, etcd: 3.5.3, containerd: 1.7.7}
    - {version: v1.25.15+k3s2, date: 2023-11-08, etcd: 3.5.3, containerd: 1.7.7}
    - {version: v1.25.16+k3s4, date: 2023-12-07, etcd: 3.5.3, containerd: 1.7.7}
    # K3s v1.26
    - {version: v1.26.0+k3s1, date: 2022-12-21, etcd: 3.5.5, containerd: 1.6.12}
    - {version: v1.26.0+k3s2, date: 2023-01-11, etcd: 3.5.5, containerd: 1.6.14}
    - {version: v1.26.1+k3s1, date: 2023-01-26, etcd: 3.5.5, containerd: 1.6.15}
    - {version: v1.26.2+k3s1, date: 2023-03-10, etcd: 3.5.5, containerd: 1.6.15}
    - {version: v1.26.3+k3s1, date: 2023-03-27, etcd: 3.5.5, containerd: 1.6.19}
    - {version: v1.26.4+k3s1, date: 2023-04-20, etcd: 3.5.7, containerd: 1.6.19}
    - {version: v1.26.5+k3s1, date: 2023-05-26, etcd: 3.5.7, containerd: 1.7.1}
    - {version: v1.26.6+k3s1, date: 2023-06-26, etcd: 3.5.7, containerd: 1.7.1}
    - {version: v1.26.7+k3s1, date: 2023-07-27, etcd: 3.5.7, containerd: 1.7.1}
    - {version: v1.26.8+k3s1, date: 2023-09-05, etcd: 3.5.9, containerd: 1.7.3}
    - {version: v1.26.9+k3s1, date: 2023-09-20, etcd: 3.5.9, containerd: 1.7.6}
    - {version: v1.26.10+k3s1, date: 2023-10-30, etcd: 3.5.9, containerd: 1.7.7}
    - {version: v1.26.10+k3s2, date: 2023-11-08, etcd: 3.5.9, containerd: 1.7.7}
    - {version: v1.26.11+k3s2, date: 2023-12-07, etcd: 3.5.9, containerd: 1.7.7}
    - {version: v1.26.12+k3s1, date: 2023-12-27, etcd: 3.5.9, containerd: 1.7.11}
    - {version: v1.26.13+k3s2, date: 2024-02-06, etcd: 3.5.9, containerd: 1.7.11}
    - {version: v1.26.14+k3s1, date: 2024-02-29, etcd: 3.5.9, containerd: 1.7.11}
    - {version: v1.26.15+k3s1, date: 2024-03-25, etcd: 3.5.9, containerd: 1.7.11}
    # K3s v1.27
    - {version: v1.27.1+k3s1, date: 2023-04-27, etcd: 3.5.7, containerd: 1.6.19}
    - {version: v1.27.2+k3s1, date: 2023-05-26, etcd: 3.5.7, containerd: 1.7.1}
    - {version: v1.27.3+k3s1, date: 2023-06-26, etcd: 3.5.7, containerd: 1.7.1}
    - {version: v1.27.4+k3s1, date: 2023-07-27, etcd: 3.5.7, containerd: 1.7.1}
    - {version: v1.27.5+k3s1, date: 2023-09-05, etcd: 3.5.9, containerd: 1.7.3}
    - {version: v1.27.6+k3s1, date: 2023-09-20, etcd: 3.5.9, containerd: 1.7.6}
    - {version: v1.27.7+k3s1, date: 2023-10-30, etcd: 3.5.9, containerd: 1.7.7}
    - {version: v1.27.7+k3s2, date: 2023-11-08, etcd: 3.5.9, containerd: 1.7.7}
    - {version: v1.27.8+k3s2, date: 2023-12-07, etcd: 3.5.9, containerd: 1.7.7}
    - {version: v1.27.9+k3s1, date: 2023-12-27, etcd: 3.5.9, containerd: 1.7.11}
    - {version: v1.27.10+k3s2, date: 2024-02-06, etcd: 3.5.9, containerd: 1.7.11}
    - {version: v1.27.11+k3s1, date: 2024-02-29, etcd: 3.5.9, containerd: 1.7.11}
    - {version: v1.27.12+k3s1, date: 2024-03-25, etcd: 3.5.9, containerd: 1.7.11}
    - {version: v1.27.13+k3s1, date: 2024-04-25, etcd: 3.5.9, containerd: 1.7.15}
    - {version: v1.27.14+k3s1, date: 2024-05-22, etcd: 3.5.9, containerd: 1.7.15}
    - {version: v1.27.15+k3s1, date: 2024-06-25, etcd: 3.5.13, containerd: 1.7.17}
    - {version: v1.27.15+k3s2, date: 2024-07-03, etcd: 3.5.13, containerd: 1.7.17}
    - {version: v1.27.16+k3s1, date: 2024-07-31, etcd: 3.5.13, containerd: 1.7.17}
    # K3s v1.28
    - {version: v1.28.1+k3s1, date: 2023-09-08, etcd: 3.5.9, containerd: 1.7.3}
    - {version: v1.28.2+k3s1, date: 2023-09-20, etcd: 3.5.9, containerd: 1.7.6}
    - {version: v1.28.3+k3s1, date: 2023-10-30, etcd: 3.5.9, containerd: 1.7.7}
    - {version: v1.28.3+k3s2, date: 2023-11-08, etcd: 3.5.9, containerd: 1.7.7}
    - {version: v1.28.4+k3s2, date: 2023-12-06, etcd: 3.5.9, containerd: 1.7.7}
    - {version: v1.28.5+k3s1, date: 2023-12-27, etcd: 3.5.9, containerd: 1.7.11}
    - {version: v1.28.6+k3s2, date: 2024-02-06, etcd: 3.5.9, containerd: 1.7.11}
    - {version: v1.28.7+k3s1, date: 2024-02-29, etcd: 3.5.9, containerd: 1.7.11}
    - {version: v1.28.8+k3s1, date: 2024-03-25, etcd: 3.5.9, containerd: 1.7.11}
    - {version: v1.28.9+k3s1, date: 2024-04-25, etcd: 3.5.9, containerd: 1.7.15}
    - {version: v1.28.10+k3s1, date: 2024-05-22, etcd: 3.5.9, containerd: 1.7.15}
    - {version: v1.28.11+k3s1, date: 2024-06-25, etcd: 3.5.13, containerd: 1.7.17}
    - {version: v1.28.11+k3s2, date: 2024-07-03, etcd: 3.5.13, containerd: 1.7.17}
    - {version: v1.28.12+k3s1, date: 2024-07-31, etcd: 3.5.13, containerd: 1.7.17}
    - {version: v1.28.13+k3s1, date: 2024-08-21, etcd: 3.5.13, containerd: 1.7.20}
    - {version: v1.28.14+k3s1, date: 2024-09-19, etcd: 3.5.13, containerd: 1.7.21}
    - {version: v1.28.15+k3s1, date: 2024-10-26, etcd: 3.5.13, containerd: 1.7.22}
    # K3s v1.29
    - {version: v1.29.0+k3s1, date: 2023-12-22, etcd: 3.5.9, containerd: 1.7.11}
    - {version: v1.29.1+k3s2, date: 2024-02-06, etcd: 3.5.9, containerd: 1.7.11}
    - {version: v1.29.2+k3s1, date: 2024-02-29, etcd: 3.5.9, containerd: 1.7.11}
    - {version: v1.29.3+k3s1, date: 2024-03-25, etcd: 3.5.9, containerd: 1.7.11}
    - {version: v1.29.4+k3s1, date: 2024-04-25, etcd: 3.5.9, containerd: 1.7.15}
    - {version: v1.29.5+k3s1, date: 2024-05-22, etcd: 3.5.9, containerd: 1.7.15}
    - {version: v1.29.6+k3s1, date: 2024-06-25, etcd: 3.5.13, containerd: 1.7.17}
    - {version: v1.29.6+k3s2, date: 2024-07-03, etcd: 3.5.13, containerd: 1.7.17}
    - {version: v1.29.7+k3s1, date: 2024-07-31, etcd: 3.5.13, containerd: 1.7.17}
    - {version: v1.29.8+k3s1, date: 2024-08-21, etcd: 3.5.13, containerd: 1.7.20}
    - {version: v1.29.9+k3s1, date: 2024-09-19, etcd: 3.5.13, containerd: 1.7.21}
    - {version: v1.29.10+k3s1, date: 2024-10-26, etcd: 3.5.13, containerd: 1.7.22}
    - {version: v1.29.11+k3s1, date: 2024-12-04, etcd: 3.5.16, containerd: 1.7.23}
    - {version: v1.29.12+k3s1, date: 2024-12-18, etcd: 3.5.16, containerd: 1.7.23}
    - {version: v1.29.13+k3s1, date: 2025-01-28, etcd: 3.5.16, containerd: 1.7.23}
    - {version: v1.29.14+k3s1, date: 2025-02-27, etcd: 3.5.18, containerd: 1.7.23}
    - {version: v1.29.15+k3s1, date: 2025-03-25, etcd: 3.5.19, containerd: 1.7.26}
    # K3s v1.30
    - {version: v1.30.0+k3s1, date: 2024-05-10, etcd: 3.5.9, containerd: 1.7.15}
    - {version: v1.30.1+k3s1, date: 2024-05-22, etcd: 3.5.9, containerd: 1.7.15}
    - {version: v1.30.2+k3s1, date: 2024-06-25, etcd: 3.5.13, containerd: 1.7.17}
    - {version: v1.30.2+k3s2, date: 2024-07-03, etcd: 3.5.13, containerd: 1.7.17}
    - {version: v1.30.3+k3s1, date: 2024-07-31, etcd: 3.5.13, containerd: 1.7.17}
    - {version: v1.30.4+k3s1, date: 2024-08-21, etcd: 3.5.13, containerd: 1.7.20}
    - {version: v1.30.5+k3s1, date: 2024-09-19, etcd: 3.5.13, containerd: 1.7.21}
    - {version: v1.30.6+k3s1, date: 2024-10-26, etcd: 3.5.13, containerd: 1.7.22}
    - {version: v1.30.7+k3s1, date: 2024-12-04, etcd: 3.5.16, containerd: 1.7.23}
    - {version: v1.30.8+k3s1, date: 2024-12-18, etcd: 3.5.16, containerd: 1.7.23}
    - {version: v1.30.9+k3s1, date: 2025-01-28, etcd: 3.5.16, containerd: 1.7.23}
    - {version: v1.30.10+k3s1, date: 2025-02-27, etcd: 3.5.18, containerd: 1.7.23}
    - {version: v1.30.11+k3s1, date: 2025-03-25, etcd: 3.5.19, containerd: 1.7.26}
    - {version: v1.30.12+k3s1, date: 2025-05-01, etcd: 3.5.21, containerd: 1.7.26}
    - {version: v1.30.13+k3s1, date: 2025-05-23, etcd: 3.5.21, containerd: 1.7.27}
    - {version: v1.30.14+k3s1, date: 2025-06-30, etcd: 3.5.21, containerd: 1.7.27}
    - {version: v1.30.14+k3s2, date: 2025-07-26, etcd: 3.5.21, containerd: 1.7.27}
    # K3s v1.31
    - {version: v1.31.0+k3s1, date: 2024-09-02, etcd: 3.5.13, containerd: 1.7.20}
    - {version: v1.31.1+k3s1, date: 2024-09-19, etcd: 3.5.13, containerd: 1.7.21}
    - {version: v1.31.2+k3s1, date: 2024-10-26, etcd: 3.5.13, containerd: 1.7.22}
    - {version: v1.31.3+k3s1, date: 2024-12-04, etcd: 3.5.16, containerd: 1.7.23}
    - {version: v1.31.4+k3s1, date: 2024-12-18, etcd: 3.5.16, containerd: 1.7.23}
    - {version: v1.31.5+k3s1, date: 2025-01-28, etcd: 3.5.16, containerd: 1.7.23}
    - {version: v1.31.6+k3s1, date: 2025-02-27, etcd: 3.5.18, containerd: 2.0.2}
    - {version: v1.31.7+k3s1, date: 2025-03-25, etcd: 3.5.19, containerd: 2.0.4}
    - {version: v1.31.8+k3s1, date: 2025-05-01, etcd: 3.5.21, containerd: 2.0.4}
    - {version: v1.31.9+k3s1, date: 2025-05-23, etcd: 3.5.21, containerd: 2.0.5}
    - {version: v1.31.10+k3s1, date: 2025-06-30, etcd: 3.5.21, containerd: 2.0.5}
    - {version: v1.31.11+k3s1, date: 2025-07-26, etcd: 3.5.21, containerd: 2.0.5}
    - {version: v1.31.12+k3s1, date: 2025-08-25, etcd: 3.5.21, containerd: 2.0.5}
    - {version: v1.31.13+k3s1, date: 2025-09-22, etcd: 3.5.21, containerd: 2.1.4}
    - {version: v1.31.14+k3s1, date: 2025-11-20, etcd: 3.5.21, containerd: 2.1.5}
    # K3s v1.32
    - {version: v1.32.0+k3s1, date: 2025-01-10, etcd: 3.5.16, containerd: 1.7.23}
    - {version: v1.32.1+k3s1, date: 2025-01-28, etcd: 3.5.16, containerd: 1.7.23}
    - {version: v1.32.2+k3s1, date: 2025-02-27, etcd: 3.5.18, containerd: 2.0.2}
    - {version: v1.32.3+k3s1, date: 2025-03-25, etcd: 3.5.19, containerd: 2.0.4}
    - {version: v1.32.4+k3s1, date: 2025-05-01, etcd: 3.5.21, containerd: 2.0.4}
    - {version: v1.32.5+k3s1, date: 2025-05-23, etcd: 3.5.21, containerd: 2.0.5}
    - {version: v1.32.6+k3s1, date: 2025-06-30, etcd: 3.5.21, containerd: 2.0.5}
    - {version: v1.32.7+k3s1, date: 2025-07-26, etcd: 3.5.21, containerd: 2.0.5}
    - {version: v1.32.8+k3s1, date: 2025-08-25, etcd: 3.5.21, containerd: 2.0.5}
    - {version: v1.32.9+k3s1, date: 2025-09-22, etcd: 3.5.21, containerd: 2.1.4}
    - {version: v1.32.10+k3s1, date: 2025-11-20, etcd: 3.5.21, containerd: 2.1.5}
    - {version: v1.32.11+k3s1, date: 2025-12-19, etcd: 3.5.25, containerd: 2.1.5}
    - {version: v1.32.11+k3s3, date: 2026-02-03, etcd: 3.5.26, containerd: 2.1.5}
    - {version: v1.32.12+k3s1, date: 2026-02-12, etcd: 3.5.26, containerd: 2.1.5}
    - {version: v1.32.13+k3s1, date: 2026-03-04, etcd: 3.5.26, containerd: 2.1.5}
    # K3s v1.33
    - {version: v1.33.0+k3s1, date: 2025-05-08, etcd: 3.5.21, containerd: 2.0.4}
    - {version: v1.33.1+k3s1, date: 2025-05-23, etcd: 3.5.21, containerd: 2.0.5}
    - {version: v1.33.2+k3s1, date: 2025-06-30, etcd: 3.5.21, containerd: 2.0.5}
    - {version: v1.33.3+k3s1, date: 2025-07-26, etcd: 3.5.21, containerd: 2.0.5}
    - {version: v1.33.4+k3s1, date: 2025-08-25, etcd: 3.5.21, containerd: 2.0.5}
    - {version: v1.33.5+k3s1, date: 2025-09-22, etcd: 3.5.21, containerd: 2.1.4}
    - {version: v1.33.6+k3s1, date: 2025-11-20, etcd: 3.5.21, containerd: 2.1.5}
    - {version: v1.33.7+k3s1, date: 2025-12-19, etcd: 3.5.25, containerd: 2.1.5}
    - {version: v1.33.7+k3s3, date: 2026-02-03, etcd: 3.5.26, containerd: 2.1.5}
    - {version: v1.33.8+k3s1, date: 2026-02-12, etcd: 3.5.26, containerd: 2.1.5}
    - {version: v1.33.9+k3s1, date: 2026-03-04, etcd: 3.5.26, containerd: 2.1.5}
    - {version: v1.33.10+k3s1, date: 2026-03-28, etcd: 3.5.26, containerd: 2.2.2}
    - {version: v1.33.11+k3s1, date: 2026-04-27, etcd: 3.6.7, containerd: 2.2.3}
    - {version: v1.33.12+k3s1, date: 2026-05-20, etcd: 3.6.7, containerd: 2.2.3}
    - {version: v1.33.13+k3s1, date: 2026-06-24, etcd: 3.6.12, containerd: 2.2.5}
    - {version: v1.33.13+k3s2, date: 2026-08-04, etcd: 3.6.14, containerd: 2.2.5}
    # K3s v1.34
    - {version: v1.34.1+k3s1, date: 2025-09-22, etcd: 3.6.4, containerd: 2.1.4}
    - {version: v1.34.2+k3s1, date: 2025-11-20, etcd: 3.6.5, containerd: 2.1.5}
    - {version: v1.34.3+k3s1, date: 2025-12-19, etcd: 3.6.6, containerd: 2.1.5}
    - {version: v1.34.3+k3s3, date: 2026-02-03, etcd: 3.6.7, containerd: 2.1.5}
    - {version: v1.34.4+k3s1, date: 2026-02-12, etcd: 3.6.7, containerd: 2.1.5}
    - {version: v1.34.5+k3s1, date: 2026-03-04, etcd: 3.6.7, containerd: 2.1.5}
    - {version: v1.34.6+k3s1, date: 2026-03-28, etcd: 3.6.7, containerd: 2.2.2}
    - {version: v1.34.7+k3s1, date: 2026-04-27, etcd: 3.6.7, containerd: 2.2.3}
    - {version: v1.34.8+k3s1, date: 2026-05-20, etcd: 3.6.7, containerd: 2.2.3}
    - {version: v1.34.9+k3s1, date: 2026-06-24, etcd: 3.6.12, containerd: 2.2.5}
    - {version: v1.34.10+k3s1, date: 2026-08-04, etcd: 3.6.14, containerd: 2.2.5}
    - {version: v1.34.11+k3s1, date: 2026-08-27, etcd: 3.6.14, containerd: 2.2.7}
    - {version: v1.34.12+k3s1, date: 2026-09-30, etcd: 3.6.14, containerd: 2.2.7}
    # K3s v1.35
    - {version: v1.35.0+k3s1, date: 2025-12-23, etcd: 3.6.6, containerd: 2.1.5}
    - {version: v1.35.0+k3s3, date: 2026-02-03, etcd: 3.6.7, containerd: 2.1.5}
    - {version: v1.35.1+k3s1, date: 2026-02-12, etcd: 3.6.7, containerd: 2.1.5}
    - {version: v1.35.2+k3s1, date: 2026-03-04, etcd: 3.6.7, containerd: 2.1.5}
    - {version: v1.35.3+k3s1, date: 2026-03-28, etcd: 3.6.7, containerd: 2.2.2}
    - {version: v1.35.4+k3s1, date: 2026-04-27, etcd: 3.6.7, containerd: 2.2.3}
    - {version: v1.35.5+k3s1, date: 2026-05-20, etcd: 3.6.7, containerd: 2.2.3}
    - {version: v1.35.6+k3s1, date: 2026-06-24, etcd: 3.6.12, containerd: 2.2.5}
    - {version: v1.35.7+k3s1, date: 2026-08-04, etcd: 3.6.14, containerd: 2.2.5}
    - {version: v1.35.8+k3s1, date: 2026-08-27, etcd: 3.6.14, containerd: 2.2.7}
    - {version: v1.35.9+k3s1, date: 2026-09-30, etcd: 3.6.14, containerd: 2.2.7}
    # K3s v1.36
    - {version: v1.36.0+k3s1, date: 2026-05-06, etcd: 3.6.7, containerd: 2.2.3}
    - {version: v1.36.1+k3s1, date: 2026-05-20, etcd: 3.6.7, containerd: 2.2.3}
    - {version: v1.36.2+k3s1, date: 2026-06-24, etcd: 3.6.12, containerd: 2.3.2}
    - {version: v1.36.3+k3s1, date: 2026-08-04, etcd: 3.6.14, containerd: 2.3.2}
    - {version: v1.36.4+k3s1, date: 2026-08-27, etcd: 3.6.14, containerd: 2.3.4}
    - {version: v1.36.5+k3s1, date: 2026-09-30, etcd: 3.6.14, containerd: 2.3.4}
    # K3s v1.37
    - {version: v1.37.0+k3s1, date: 2026-09-14, etcd: 3.7.1, containerd: 2.3.4}
    - {version: v1.37.1+k3s1, date: 2026-09-30, etcd: 3.7.1, containerd: 2.3.4}

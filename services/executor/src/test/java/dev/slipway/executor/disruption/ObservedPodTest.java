package dev.slipway.executor.disruption;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ObservedPodTest {
    @ParameterizedTest
    @CsvSource({
        "apps/v1, StatefulSet, Always, true",
        "batch/v1, Job, Never, false",
        "kubevirt.io/v1, VirtualMachineInstance, Never, true"
    })
    void aPodThatIsNeverRestartedServesOnlyIfItRunsAVirtualMachine(
            String api, String kind, String policy, boolean serves) {
        Pod pod = new KubernetesSerialization().unmarshal("""
                {"metadata": {"namespace": "shop", "name": "a", "creationTimestamp": "2026-01-01T00:00:00Z",
                              "ownerReferences": [{"apiVersion": "%s", "kind": "%s", "name": "a", "controller": true}]},
                 "spec": {"restartPolicy": "%s"},
                 "status": {"conditions": [{"type": "Ready", "status": "True"}]}}
                """.formatted(api, kind, policy), Pod.class);

        assertThat(ObservedPod.of(pod).orElseThrow().isReady()).isEqualTo(serves);
    }
}

package dev.slipway.executor.readers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.executor.eviction.PodFacts;
import dev.slipway.executor.eviction.UnevictablePods;
import dev.slipway.executor.forecast.PodRequirements;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadersTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        {"nodeID":"w1","created":"2026-01-01T00:00:00Z","TTL":0}                        | [w1]
        {"nodeID":"w1","created":"2026-01-01T01:00:00.5+01:00","TTL":7200000000000}     | [w1]
        {"nodeID":"w1","created":"2026-01-01T00:00:00Z","TTL":1800000000000}            | []
        {"maxOwners":2,"locks":[{"nodeID":"w1"},{"nodeID":"w2"}]}                       | [w1, w2]
        {"nodeID":                                                                      | []
        ''                                                                              | []
        """)
    void readsBothFormsOfKuredsLock(String annotation, String holders) {
        assertThat(OtherControllerReader.lockHolders(annotation, Instant.parse("2026-01-01T01:00:00Z")))
                .hasToString(holders);
    }

    @Test
    void aPodRequestsTheSumOfItsContainersAndSidecarsOrItsLargestInitContainer() {
        PodRequirements requirements = new PodReader(daemonSet -> true).requirements(Json.MAPPER.readTree("""
            {"metadata": {"namespace": "shop", "name": "web-5d9-x", "labels": {"pod-template-hash": "5d9"},
                          "ownerReferences": [{"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "web-5d9", "controller": true}]},
             "spec": {"containers": [{"resources": {"requests": {"cpu": "250m", "memory": "1Mi"}}}, {"resources": {"requests": {"cpu": "1"}}}],
                      "initContainers": [{"restartPolicy": "Always", "resources": {"requests": {"cpu": "50m"}}},
                                         {"resources": {"requests": {"cpu": "1", "memory": "2M"}}}]}}
            """));

        assertThat(requirements.requests()).isEqualTo(Map.of("pods", 1000L, "cpu", 1300L, "memory", 2_000_000_000L));
        assertThat(requirements.replicaOf()).contains(new ObjectRef("Deployment", "shop", "web"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        {"podUid":"u1","replicaSet":"web-5d9","replicaSetUid":"u2","podTemplateHash":"5d9","minAvailable":1}    | true
        {"podUid":"u0","replicaSet":"web-5d9","replicaSetUid":"u2","podTemplateHash":"5d9","minAvailable":1}    | false
        {"podUid":"u1","replicaSet":"web","replicaSetUid":"u2","podTemplateHash":"5d9","minAvailable":1}        | false
        {"podUid":"u1","replicaSet":"../web-5d9","replicaSetUid":"u2","podTemplateHash":"5d9","minAvailable":1} | false
        {"podUid":"u1"}                                                                                         | false
        {}                                                                                                      | false
        null                                                                                                    | false
        true                                                                                                    | false
        {"podUid":                                                                                              | false
        """)
    void aDetachedPodBelongsToItsDeploymentOnlyByAnAnnotationThatSlipwayCouldHaveWritten(
            String surge, boolean belongs) {
        PodFacts pod = new PodReader(daemonSet -> true)
                .facts(Json.MAPPER.valueToTree(Map.of(
                        "metadata",
                        Map.of(
                                "namespace",
                                "shop",
                                "name",
                                "web-5d9-x",
                                "uid",
                                "u1",
                                "annotations",
                                Map.of("slipway.dev/surge", surge)))));

        assertThat(pod.workload()).isEqualTo(belongs ? new ObjectRef("Deployment", "shop", "web") : null);
    }

    @Test
    void anotherGroupsDaemonSetIsAnyController() {
        PodFacts pod = new PodReader(daemonSet -> false).facts(Json.MAPPER.readTree("""
            {"metadata": {"ownerReferences": [{"apiVersion": "apps.kruise.io/v1alpha1", "kind": "DaemonSet", "name": "x", "controller": true}]}}
            """));

        assertThat(pod.owner()).isEqualTo(PodFacts.Owner.OTHER_CONTROLLER);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        shop        |                                                                           | {}                     | true
        shop        | "cluster-autoscaler.kubernetes.io/safe-to-evict": "false"                 | {}                     | true
        shop        | "cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes": "shm"     | {}                     | true
        shop        | "cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes": "a,cache" | {}                     | false
        shop        | "cluster-autoscaler.kubernetes.io/safe-to-evict": "true"                  | {}                     | false
        shop        | "slipway.dev/drain": "evict"                                              | {}                     | false
        shop        |                                                                           | {"medium": "Memory"}    | false
        shop        |                                                                           | {"medium": "HugePages"} | false
        kube-system |                                                                           | {}                     | false
        """)
    void anEmptyDirBlocksUnlessItIsExemptOrMayBeDeleted(
            String namespace, String annotation, String volume, boolean blocksByDefault) {
        List<PodFacts> pod = List.of(new PodReader(daemonSet -> true)
                .facts(Json.MAPPER.readTree("""
            {"metadata": {"namespace": "%s", "name": "web-0", "annotations": {%s},
                          "ownerReferences": [{"apiVersion": "apps/v1", "kind": "StatefulSet", "name": "web", "controller": true}]},
             "spec": {"volumes": [{"name": "shm", "emptyDir": {"medium": "Memory"}}, {"name": "cache", "emptyDir": %s}]}}
            """.formatted(namespace, annotation == null ? "" : annotation, volume))));

        assertThat(UnevictablePods.among(pod, DrainOptions.DEFAULT).isPresent()).isEqualTo(blocksByDefault);
        assertThat(UnevictablePods.among(pod, DrainOptions.DEFAULT.withEmptyDir(true, false)))
                .isPresent();
        assertThat(UnevictablePods.among(pod, DrainOptions.DEFAULT.withEmptyDir(false, true)))
                .isEmpty();
    }
}

package dev.slipway.executor.eviction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.executor.eviction.SurgeDecision.Impossible;
import dev.slipway.executor.eviction.SurgeDecision.NotNeeded;
import dev.slipway.executor.eviction.SurgeDecision.Obstacle;
import dev.slipway.executor.eviction.SurgeDecision.ReplaceFirst;
import dev.slipway.executor.readers.PdbReader;
import dev.slipway.executor.readers.WorkloadReader;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.JsonNode;

class SurgeDecisionTest {
    private TestPod pod = TestPod.pod("web-1");
    private DrainOptions options = DrainOptions.DEFAULT;
    private String kind = "Deployment";
    private String spec = "replicas: 1";
    private String annotation = "evict";
    private List<PdbFacts> pdbs = List.of();
    private boolean exclusive;
    private String serviceSelector = "app=web";
    private boolean otherNode = true;
    private boolean permitted = true;

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "replicas: 1 | 0 | 1",
                "replicas: 1, strategy: {rollingUpdate: {maxUnavailable: 1}} | 0 | 1",
                "replicas: 3 | 2 | 3",
                "replicas: 3 | 1 | 2",
                "replicas: 3 | 3 | 0",
                "replicas: 4 | 3 | 0",
                "replicas: 4 | 2 | 3",
                "replicas: 2, strategy: {rollingUpdate: {maxUnavailable: '50%'}} | 1 | 0",
                "replicas: 0 | 0 | 0"
            })
    void aPodIsReplacedFirstIfItsStrategyCannotSpareIt(String deployment, int others, int minAvailable) {
        spec = deployment;
        assertThat(decide(others)).isEqualTo(minAvailable == 0 ? new NotNeeded() : new ReplaceFirst(minAvailable));
    }

    @Test
    void aPodThatServesNothingOrIsNotEvictedNeedsNoReplacement() {
        for (TestPod each :
                List.of(TestPod.pod("web-1").ready(false), TestPod.pod("web-1").annotated("leave"))) {
            pod = each;
            assertThat(decide(0)).isEqualTo(new NotNeeded());
        }
    }

    @Test
    void aBudgetThatNeedsEveryPodIsOpenedUnlessItForbidsDisruption() {
        spec = "replicas: 4";
        pdbs = List.of(pdb("minAvailable: 4"));
        assertThat(decide(3)).isEqualTo(new ReplaceFirst(4));
        for (String forbidding : List.of("maxUnavailable: 0", "maxUnavailable: '0%'", "minAvailable: '100%'")) {
            pdbs = List.of(pdb(forbidding));
            assertThat(decide(3)).isEqualTo(new Impossible(Obstacle.PDB_FORBIDS));
        }
    }

    @Test
    void theObstacleThatIsHardestToRemoveIsGiven() {
        permitted = false;
        assertThat(decide(0)).isEqualTo(new Impossible(Obstacle.NOT_PERMITTED));
        options = options.withSurge(false);
        assertThat(decide(0)).isEqualTo(new Impossible(Obstacle.SWITCHED_OFF));
        otherNode = false;
        assertThat(decide(0)).isEqualTo(new Impossible(Obstacle.NO_OTHER_NODE));
        serviceSelector = "pod-template-hash=abc";
        assertThat(decide(0)).isEqualTo(new Impossible(Obstacle.SELECTED_BY_HASH));
        exclusive = true;
        assertThat(decide(0)).isEqualTo(new Impossible(Obstacle.EXCLUSIVE_VOLUME));
        for (String strategy : List.of("type: Recreate", "rollingUpdate: {maxSurge: 0}")) {
            spec = "replicas: 1, strategy: {" + strategy + "}";
            assertThat(decide(0)).isEqualTo(new Impossible(Obstacle.STRATEGY));
        }
        kind = "StatefulSet";
        assertThat(decide(0)).isEqualTo(new Impossible(Obstacle.NOT_A_DEPLOYMENT));
    }

    @Test
    void theOwnersAnnotationOverridesItsSpecAndThePodsComesFirst() {
        spec = "replicas: 1, strategy: {type: Recreate}";
        exclusive = true;
        annotation = "surge";
        assertThat(decide(0)).isEqualTo(new ReplaceFirst(1));
        pod.annotated("evict");
        assertThat(decide(0)).isEqualTo(new ReplaceFirst(1));
        pod.annotated("no-surge");
        assertThat(decide(0)).isEqualTo(new Impossible(Obstacle.ANNOTATED_OFF));
        assertThat(pod.facts().hasUnknownAnnotation()).isFalse();
    }

    private SurgeDecision decide(int others) {
        WorkloadFacts workload = WorkloadReader.read(
                kind,
                json("{metadata: {namespace: 'shop', name: 'web', annotations: {'slipway.dev/drain': '" + annotation
                        + "'}}, spec: {" + spec.replace("Recreate", "'Recreate'") + "}}"));
        Map<ObjectRef, Selector> services =
                Map.of(new ObjectRef("Service", "shop", "web"), Selector.parse(serviceSelector));
        return SurgeDecision.of(
                pod.facts(),
                options,
                new SurgeFacts(workload, pdbs, exclusive, services, otherNode, permitted),
                others);
    }

    private static PdbFacts pdb(String limit) {
        return PdbReader.read(json("{metadata: {namespace: 'shop', name: 'web'}, spec: {selector: {}, " + limit
                        + "}, status: {currentHealthy: 4, desiredHealthy: 4, expectedPods: 4}}"))
                .orElseThrow();
    }

    private static JsonNode json(String text) {
        return Json.MAPPER
                .reader()
                .withFeatures(JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_UNQUOTED_PROPERTY_NAMES)
                .readTree(text);
    }
}

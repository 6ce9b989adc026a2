package dev.slipway.executor.eviction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.executor.eviction.WorkloadEvictions.Detach;
import dev.slipway.executor.eviction.WorkloadEvictions.Evict;
import dev.slipway.executor.eviction.WorkloadEvictions.Reattach;
import dev.slipway.executor.eviction.WorkloadEvictions.Verdict;
import dev.slipway.executor.eviction.WorkloadEvictions.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The node {@code w1} is being drained. */
class WorkloadEvictionsTest {
    private static final Map<String, String> ATTACHED = Map.of("app", "web", SurgeFacts.HASH_LABEL, "5d9");

    private int replicas = 1;
    private int maxSurge = 1;
    private String annotation;
    private List<PdbFacts> pdbs = List.of();
    private boolean hasOtherNode = true;
    private boolean canRecover = true;
    private String createFailure;

    @Test
    void theOnlyPodIsEvictedOnceItsReplacementIsAvailable() {
        assertThat(decide(serving("web-1", "w1"))).containsExactly(new Detach(1));
        assertThat(waitOf(detached("web-1", "w1", 1), starting("w2"))).endsWith("pod web-new is starting");
        assertThat(decide(detached("web-1", "w1", 1), serving("web-new", "w2"))).containsExactly(new Evict());
        createFailure = "exceeded quota";
        assertThat(waitOf(detached("web-1", "w1", 1))).endsWith("no pod can be created: exceeded quota");
    }

    @Test
    void aPodThatWasOnlyAnnotatedBeforeACrashIsStillDetached() {
        Replica annotated = new Replica(serving("web-1", "w1").pod(), true, surge(1), "");
        assertThat(decide(annotated)).containsExactly(new Detach(1));
    }

    @Test
    void maxSurgeAlsoCountsThePodsThatOtherDrainsHaveDetached() {
        replicas = 2;
        assertThat(decide(serving("web-1", "w1"), serving("web-2", "w1")))
                .map(Object::getClass)
                .containsExactly(Detach.class, Wait.class);
        assertThat(decide(serving("web-1", "w1"), detached("web-2", "w2", 2)))
                .singleElement()
                .isInstanceOf(Wait.class);
        maxSurge = 2;
        assertThat(decide(serving("web-1", "w1"), serving("web-2", "w1")))
                .containsExactly(new Detach(2), new Detach(2));
    }

    @Test
    void oneReplacementLetsOnlyOnePodGo() {
        replicas = 2;
        maxSurge = 2;
        assertThat(decide(detached("web-1", "w1", 2), detached("web-2", "w1", 2), serving("web-new", "w2")))
                .map(Object::getClass)
                .containsExactly(Evict.class, Wait.class);
    }

    @Test
    void aDetachedPodIsPutBackOnceItMayNotBeReplaced() {
        annotation = SurgeFacts.OFF;
        assertThat(decide(detached("web-1", "w1", 1), starting("w2"))).containsExactly(new Reattach());

        annotation = null;
        hasOtherNode = false;
        assertThat(decide(detached("web-1", "w1", 1), starting(""))).containsExactly(new Reattach());
        assertThat(waitOf(detached("web-1", "w1", 1), starting("w2"))).contains("until its replacement");
    }

    @Test
    void anExtraPodDoesNotOpenABudgetThatForbidsEveryEviction() {
        pdbs = List.of(pdb(0, true));
        assertThat(decide(detached("web-1", "w1", 1), serving("web-new", "w2"))).containsExactly(new Reattach());
    }

    @Test
    void aWorkloadThatWasScaledToZeroIsNotWaitedFor() {
        replicas = 0;
        assertThat(decide(detached("web-1", "w1", 1))).containsExactly(new Evict());
    }

    @Test
    void withoutASurgeTheLastOfSeveralReplicasStaysWhileAnotherCanStart() {
        replicas = 2;
        maxSurge = 0;
        assertThat(decide(serving("web-1", "w1"), serving("web-2", "w1")))
                .map(Object::getClass)
                .containsExactly(Evict.class, Wait.class);
        assertThat(waitOf(serving("web-2", "w1"), starting("w2"))).contains("is the last available pod");

        canRecover = false;
        assertThat(decide(serving("web-2", "w1"), starting(""))).containsExactly(new Evict());

        canRecover = true;
        pdbs = List.of(pdb(2, false));
        assertThat(decide(serving("web-2", "w1"), starting("w2"))).containsExactly(new Evict());
    }

    private String waitOf(Replica... pods) {
        return ((Wait) decide(pods).getFirst()).reason().message();
    }

    private List<Verdict> decide(Replica... pods) {
        WorkloadFacts workload = new WorkloadFacts(
                new ObjectRef("Deployment", "shop", "web"),
                Selector.parse("app=web"),
                replicas,
                maxSurge,
                0,
                Duration.ZERO,
                annotation);
        SurgeFacts facts = new SurgeFacts(workload, pdbs, false, Map.of(), hasOtherNode, true);
        List<PodFacts> due = Stream.of(pods)
                .map(Replica::pod)
                .filter(pod -> pod.node().equals("w1"))
                .toList();
        return List.copyOf(new WorkloadEvictions(List.of(pods), canRecover, createFailure)
                .decide(due, due.stream().collect(Collectors.toMap(PodFacts::uid, pod -> facts)), DrainOptions.DEFAULT)
                .values());
    }

    private static Replica serving(String name, String node) {
        return new Replica(TestPod.pod(name).on(node).labelled(ATTACHED).facts(), true, null, "");
    }

    private static Replica starting(String node) {
        return new Replica(
                TestPod.pod("web-new").on(node).labelled(ATTACHED).ready(false).facts(), false, null, "is starting");
    }

    private static Replica detached(String name, String node, int minAvailable) {
        return new Replica(TestPod.pod(name).on(node).facts(), true, surge(minAvailable), "");
    }

    private static SurgeRecord surge(int minAvailable) {
        return new SurgeRecord("uid", "web-5d9", "set-uid", "5d9", minAvailable);
    }

    private PdbFacts pdb(int allowed, boolean forbidsDisruption) {
        return new PdbFacts(
                new ObjectRef("PodDisruptionBudget", "shop", "web"),
                "1",
                Selector.parse("app=web"),
                true,
                allowed,
                replicas,
                replicas - allowed,
                replicas,
                false,
                PdbOperator.NONE,
                null,
                forbidsDisruption);
    }
}

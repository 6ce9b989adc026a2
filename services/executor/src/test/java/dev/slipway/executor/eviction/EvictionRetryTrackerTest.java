package dev.slipway.executor.eviction;

import static dev.slipway.contracts.spec.DrainOptions.DEFAULT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.contracts.spec.DrainRule;
import dev.slipway.executor.eviction.PodFacts.Owner;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EvictionRetryTrackerTest {
    private static final Instant NOW = Instant.EPOCH;

    private final List<PodFacts> pods = List.of(pod("a", "uid-a"), pod("b", "uid-b"), pod("c", "uid-c"));
    private final EvictionRetryTracker evictions = new EvictionRetryTracker(pods);

    @ParameterizedTest
    @CsvSource({
        // owner, emptyDir, finished, evictUnmanaged, protectEmptyDir, fate
        "OTHER_CONTROLLER, false, false, false, true, goes",
        "OTHER_CONTROLLER, true, false, false, false, goes",
        "OTHER_CONTROLLER, true, false, true, true, blocks",
        "DAEMON_SET, true, false, true, true, stays",
        "DAEMON_SET, false, true, false, false, goes",
        "KUBELET, true, false, false, true, stays",
        "SLIPWAY, false, true, true, false, stays",
        "NOBODY, false, false, false, false, blocks",
        "NOBODY, false, false, true, false, goes",
        "NOBODY, true, true, false, true, goes"
    })
    void sortsPodsAsKubectlDoes(
            Owner owner,
            boolean emptyDir,
            boolean finished,
            boolean evictUnmanaged,
            boolean protectEmptyDir,
            String drainAction) {
        List<PodFacts> one = List.of(TestPod.pod("p")
                .ownedBy(owner)
                .emptyDir(emptyDir)
                .in(finished ? PodFacts.Phase.FINISHED : PodFacts.Phase.RUNNING)
                .facts());
        boolean blocks = UnevictablePods.among(
                        one, new DrainOptions(true, Duration.ofMinutes(1), evictUnmanaged, protectEmptyDir))
                .isPresent();

        assertThat(
                        blocks
                                ? "blocks"
                                : new EvictionRetryTracker(one)
                                                .due(one, DEFAULT, List.of(), NOW)
                                                .isEmpty()
                                        ? "stays"
                                        : "goes")
                .isEqualTo(drainAction);
    }

    @Test
    void refusedEvictionsAreRetriedAsSoonAndAsFarAsTheirPdbAllows() {
        refuseAll(budget("1", 0));

        assertThat(evictions.due(pods, DEFAULT, budget("1", 0), NOW)).isEmpty();
        assertThat(evictions.due(pods, DEFAULT, budget("2", 0), NOW)).isEmpty();
        assertThat(evictions.due(pods, DEFAULT, budget("3", 2), NOW)).isEqualTo(pods.subList(0, 2));
        assertThat(evictions.due(pods, DEFAULT, List.of(), NOW))
                .as("the budget was deleted")
                .isEqualTo(pods);
    }

    @Test
    void anUnchangedPdbIsRetriedOnlyAfterTheFallbackInterval() {
        refuseAll(budget("1", 1));

        assertThat(evictions.due(pods, DEFAULT, budget("1", 1), NOW.plusMillis(4999)))
                .isEmpty();
        assertThat(evictions.due(pods, DEFAULT, budget("1", 1), NOW.plusSeconds(5)))
                .isEqualTo(pods);
    }

    @Test
    void theWaitNamesThePodsAndThePdb() {
        refuseAll(List.of());
        evictions.accepted(pods.getFirst());

        assertThat(evictions
                        .waitReason(pods, DEFAULT, budget("1", 0))
                        .orElseThrow()
                        .message())
                .isEqualTo("PodDisruptionBudget shop/web holds pods shop/b and shop/c: it needs 3 healthy and has 2");
        assertThat(evictions.waitReason(pods, DEFAULT, List.of()).orElseThrow().message())
                .isEqualTo("pod shop/b cannot be evicted yet: the server's words");
    }

    @Test
    void theWaitForAPrimaryNamesTheSwitchover() {
        List<PodFacts> primary = List.of(TestPod.pod("db-1")
                .labelled(Map.of("cnpg.io/instanceRole", "primary"))
                .facts());
        List<PdbFacts> pdbs = List.of(new PdbFacts(
                new ObjectRef("PodDisruptionBudget", "shop", "db-primary"),
                "1",
                Selector.parse("cnpg.io/instanceRole=primary"),
                true,
                0,
                1,
                1,
                1,
                false,
                PdbOperator.CLOUDNATIVE_PG,
                null,
                false));
        EvictionRetryTracker drain = new EvictionRetryTracker(primary);
        drain.refused(primary.getFirst(), EvictionRetryTracker.Cause.PDB, "the server's words", pdbs, NOW);

        assertThat(drain.waitReason(primary, DEFAULT, pdbs).orElseThrow().message())
                .endsWith("holds pod shop/db-1: it is a database's primary, which has yet to switch over");
    }

    @Test
    void theDrainEndsWhenItsPodsAreGoneEvenIfNewPodsHaveTheirNames() {
        pods.forEach(evictions::accepted);
        assertThat(evictions.waitReason(pods, DEFAULT, List.of()).orElseThrow().code())
                .isEqualTo(ReasonCode.PODS_TERMINATING);

        List<PodFacts> successors = List.of(pod("a", "another-uid"));
        assertThat(evictions.due(successors, DEFAULT, List.of(), NOW)).isEmpty();
        assertThat(evictions.waitReason(successors, DEFAULT, List.of())).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        // annotation, rule, fate
        "leave, , STAYS",
        "wait, , AWAITED",
        "evict, , EVICTED",
        "leave, EVICT, EVICTED",
        "evict, LEAVE, STAYS",
        ", DELETE, DELETED",
        ", WAIT, AWAITED"
    })
    void aRuleOrElseTheAnnotationDecidesAboutABlockingPod(
            String annotation, DrainRule.Treatment rule, PodFacts.DrainAction drainAction) {
        PodFacts pod = TestPod.pod("debug")
                .ownedBy(Owner.NOBODY)
                .emptyDir(true)
                .annotated(annotation)
                .facts();
        DrainOptions options = DEFAULT.withRulesFirst(
                rule == null ? List.of() : List.of(new DrainRule(rule, null, Selector.parse("app=debug"), null)));

        assertThat(pod.drainAction(options)).isEqualTo(drainAction);
        assertThat(UnevictablePods.among(List.of(pod), options)).isEmpty();
    }

    @Test
    void noAnnotationBypassesAPdb() {
        PodFacts pod = TestPod.pod("web-1").annotated("delete").facts();

        assertThat(pod.drainAction(DEFAULT)).isEqualTo(PodFacts.DrainAction.EVICTED);
        assertThat(pod.hasUnknownAnnotation()).isTrue();
    }

    @Test
    void anAwaitedPodHoldsTheDrainUntilItHasFinished() {
        TestPod batch = TestPod.pod("batch").annotated("wait");
        EvictionRetryTracker drain = new EvictionRetryTracker(List.of(batch.facts()));

        assertThat(drain.due(List.of(batch.facts()), DEFAULT, List.of(), NOW)).isEmpty();
        assertThat(drain.waitReason(List.of(batch.facts()), DEFAULT, List.of())
                        .orElseThrow()
                        .code())
                .isEqualTo(ReasonCode.AWAITED_PODS);
        assertThat(drain.waitReason(List.of(batch.in(PodFacts.Phase.FINISHED).facts()), DEFAULT, List.of()))
                .isEmpty();
    }

    @Test
    void onlyThePodThatAnOperatorNamesBypassesItsPdb() {
        refuseAll(budget("1", 0));
        DrainOptions forced =
                DEFAULT.withRulesFirst(List.of(DrainRule.deleting(pods.get(1).ref())));

        assertThat(evictions.due(pods, forced, budget("1", 0), NOW)).containsExactly(pods.get(1));
    }

    private void refuseAll(List<PdbFacts> pdbs) {
        pods.forEach(pod -> evictions.refused(pod, EvictionRetryTracker.Cause.PDB, "the server's words", pdbs, NOW));
    }

    private static List<PdbFacts> budget(String version, int allowed) {
        return List.of(
                new PdbFacts(
                        new ObjectRef("PodDisruptionBudget", "elsewhere", "all"),
                        "0",
                        Selector.EVERYTHING,
                        true,
                        9,
                        9,
                        0,
                        3,
                        false,
                        PdbOperator.NONE,
                        null,
                        false),
                new PdbFacts(
                        new ObjectRef("PodDisruptionBudget", "shop", "web"),
                        version,
                        Selector.parse("app=web"),
                        true,
                        allowed,
                        2,
                        3,
                        3,
                        false,
                        PdbOperator.NONE,
                        null,
                        false));
    }

    private static PodFacts pod(String name, String uid) {
        return TestPod.pod(name).uid(uid).labelled(Map.of("app", "web")).facts();
    }

    @Test
    void onlySlipwaysOwnPodsAndAnOperatorsRuleGetPastProtectEmptyDir() {
        DrainOptions protecting = DEFAULT.withEmptyDir(true, false);
        TestPod pod = TestPod.pod("web-1").emptyDir(true).annotated("evict");
        DrainRule rule = new DrainRule(DrainRule.Treatment.EVICT, "shop", null, null);

        assertThat(pod.facts().losesData(protecting)).isTrue();
        assertThat(pod.facts().losesData(protecting.withRulesFirst(List.of(rule))))
                .isFalse();
        assertThat(pod.labelled(Map.of("app.kubernetes.io/name", "slipway"))
                        .facts()
                        .losesData(protecting))
                .isFalse();
    }
}

package dev.slipway.contracts.rollout;

import dev.slipway.contracts.GenerateBuilder;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.fleet.NodeRole;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.spec.RolloutSpec;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a rollout would do if it started now.
 *
 * @param spec the spec as it would be stored, with its channel resolved
 * @param image the image that the first node would run
 * @param workerLimit how many workers could be out of service at once, after applying the cluster's policy
 * @param nodes the nodes to act on, in order
 * @param leftOut the selected nodes that would not be touched, with the reasons
 * @param done the selected nodes that are at or beyond the target
 * @param notSelected the nodes that the selector or the groups leave out
 * @param inherited nodes that an earlier run left out of service, which this rollout would return to service first
 * @param toLabel nodes that only need the labels which mark them as done
 * @param route the upgrade path, as the versions that every node would get in order; empty if the upgrade goes straight
 *     to its target
 * @param takesSnapshot whether the datastore would be saved before the first server
 * @param estimate absent if the cluster has no history of such work
 * @param auto what a worker concurrency of {@code auto} would save; absent if nothing, or if it is in use
 * @param effect what starting the rollout would do to the cluster's queue; present in the response to a preview or a
 *     start
 * @param passed the checks that ran in full and found nothing. One that was waived or could not be made is not listed
 * @param wayBack what undoes each stage, in order. It is empty for a restart, and for a rollout that has started
 */
@GenerateBuilder
public record Plan(
        RolloutSpec spec,
        @Nullable String image,
        int workerLimit,
        List<Entry> nodes,
        List<LeftOut> leftOut,

        List<String> done,
        List<String> notSelected,
        List<String> inherited,
        List<String> toLabel,
        List<Version> route,
        boolean takesSnapshot,
        @Nullable Estimate estimate,
        @Nullable AutoSaving auto,
        List<Finding> findings,
        @Nullable Effect effect,
        List<PassedCheck> passed,
        List<WayBack> wayBack) {

    /**
     * One node of a plan.
     *
     * @param batch starts at 1. Nodes with the same number could be out of service together, but each starts as soon as
     *     the node budget has room
     * @param drain absent if the node is not drained, or its pods were not checked
     */
    public record Entry(
            String name,
            List<NodeRole> roles,
            @Nullable String zone,
            @Nullable String group,
            String version,
            int batch,
            @Nullable DrainForecast drain) {}

    /**
     * An estimated duration, not counting waits for maintenance windows, gates and approvals.
     *
     * @param basedOn how many nodes' durations the estimate is based on
     */
    public record Estimate(Duration duration, int basedOn) {}

    /**
     * How much sooner the rollout would end with a worker concurrency of {@code auto}.
     *
     * @param workerLimit the most workers that would go together
     * @param percent the share of the rollout's time that would be saved
     * @param duration absent if the cluster has no history of such work
     */
    public record AutoSaving(
            int workerLimit, int percent, @Nullable Duration duration) {
        /** Returns a clause that follows the option's name. */
        public String summary() {
            return "would take up to " + workerLimit + " workers at a time, and save about "
                    + (duration == null ? percent + "% of the time" : MessageText.elapsed(duration));
        }
    }

    /**
     * What starting the plan would do, given the cluster's unfinished rollouts.
     *
     * @param hasWork whether it would start, continue or supersede a rollout
     * @param continues the id of the unfinished rollout that has the same spec
     * @param supersedes the ids of earlier revisions of the same named rollout
     * @param waitsFor the ids of the rollouts that would run first
     */
    public record Effect(boolean hasWork, @Nullable String continues, List<String> supersedes, List<String> waitsFor) {
        public static final Effect NONE = new Effect(false, null, List.of(), List.of());
    }

    public record LeftOut(String name, Reason reason) {}

    /**
     * A group of preflight checks that found nothing.
     *
     * @param summary what was found to be true, in one line
     * @param codes the findings that the group could have reported
     */
    public record PassedCheck(String name, String summary, List<ReasonCode> codes) {

        public PassedCheck {
            codes = List.copyOf(codes);
        }
    }

    public Plan {
        nodes = List.copyOf(nodes);
        leftOut = List.copyOf(leftOut);
        inherited = List.copyOf(inherited);
        toLabel = List.copyOf(toLabel);
        done = List.copyOf(done);
        notSelected = List.copyOf(notSelected);
        route = List.copyOf(route);
        findings = List.copyOf(findings);
        passed = List.copyOf(passed);
        wayBack = List.copyOf(wayBack);
    }

    /** Returns an empty plan, for a request that leads to no work. */
    public static Plan empty(RolloutSpec spec, Finding why) {
        return new Plan(
                spec,
                null,
                1,
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                false,
                null,
                null,
                List.of(why),
                Effect.NONE,
                List.of(),
                List.of());
    }

    /** Returns the first blocker, if there is one. */
    public Optional<Reason> refusal() {
        return Finding.firstBlocker(findings);
    }

    public Plan withNodesAndFindings(List<Entry> someNodes, List<Finding> otherFindings) {
        return PlanBuilder.builder(this)
                .nodes(someNodes)
                .findings(otherFindings)
                .build();
    }

    public Plan withSpec(RolloutSpec other) {
        return PlanBuilder.builder(this).spec(other).build();
    }

    public Plan withPassed(List<PassedCheck> checks) {
        return PlanBuilder.builder(this).passed(checks).build();
    }

    public Plan withWayBack(List<WayBack> stages) {
        return PlanBuilder.builder(this).wayBack(stages).build();
    }

    /** Says where the rollout can no longer be undone node by node, unless it always can. */
    public Optional<String> pointOfNoReturnText() {
        List<String> points = wayBack.stream()
                .filter(WayBack::pointOfNoReturn)
                .map(stage -> "when " + stage.firstNode() + " starts" + (route.isEmpty() ? "" : " on " + stage.to()))
                .toList();
        return Optional.of(String.join(", and again ", points))
                .filter(text -> !text.isEmpty())
                .map(text ->
                        text + (spec.gates().waitsAtPointOfNoReturn() ? "; the rollout waits there for approval" : ""));
    }

    public Plan withEffect(Effect onQueue) {
        return PlanBuilder.builder(this).effect(onQueue).build();
    }

    public boolean hasWork() {
        return !nodes.isEmpty() || !inherited.isEmpty() || !toLabel.isEmpty();
    }
}

package dev.slipway.server.resources;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.client.Failure;
import dev.slipway.server.gitops.FleetView;
import dev.slipway.server.gitops.Gateways;
import dev.slipway.server.gitops.Lanes;
import dev.slipway.server.gitops.RateLimitedTask;
import dev.slipway.server.resources.Health.Phase;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Looks after one resource: it makes its request, keeps its status and finalizer current, and ends its work when it is deleted. */
final class ResourceReconciler {
    /** A channel may have moved or a node joined, so the request is repeated. */
    private static final Duration RESYNC = Duration.ofMinutes(5);

    /** A request that got no answer may still take effect for this long after its resource is gone. */
    private static final Duration LINGER = Duration.ofMinutes(3);

    record Context(FleetView fleet, ResourceRequests requests, ResourceWriter writer, Lanes lanes) {}

    private record Answer(CustomResource.Input input, Outcome outcome) {}

    private final Context context;
    private final @Nullable NamespaceGrant grant;
    private final String workName;
    private final String lane;
    private final RateLimitedTask applying = new RateLimitedTask(RESYNC);
    private final RateLimitedTask ending = new RateLimitedTask(Duration.ofMillis(300));
    private final RateLimitedTask writing = new RateLimitedTask(Duration.ZERO);

    private volatile CustomResource resource;
    private volatile @Nullable Instant goneAt;
    private volatile @Nullable Answer answer;
    private volatile @Nullable String obstacleToEnding;
    private volatile String writtenVersion = "";

    ResourceReconciler(CustomResource resource, @Nullable NamespaceGrant grant, Context context) {
        this.resource = resource;
        this.grant = grant;
        this.context = context;
        this.workName = resource.id().workName();
        this.lane = grant == null ? "refused" : "namespace-" + grant.namespace();
    }

    /**
     * Queues whatever is due, and returns whether there is any reason to be called again.
     *
     * @param latest null if the object is gone
     */
    boolean reconcile(@Nullable CustomResource latest, Instant now) {
        if (latest != null) {
            boolean changed = !latest.input().equals(resource.input());
            resource = latest;
            if (changed) {
                applying.reset();
            }
        }
        Instant since = latest != null ? null : requireNonNullElse(goneAt, now);
        goneAt = since;
        OwnedWork owned = OwnedWork.of(resource.id(), workName, context.fleet);
        if (isEnding()) {
            end(owned, now);
        } else if (grant != null && applying.isDue(now) && !(outcome() instanceof Outcome.Invalid)) {
            applying.start(context.lanes, lane + "-requests", () -> apply(grant));
        }
        if (since != null) {
            return owned.isUnfinished() || now.isBefore(since.plus(LINGER));
        }
        write(owned, now);
        return true;
    }

    private boolean isEnding() {
        return goneAt != null || resource.deleting();
    }

    private @Nullable Outcome outcome() {
        if (grant == null) {
            return new Outcome.Invalid(
                    Health.of(
                            Phase.STALLED,
                            "NamespaceNotAllowed",
                            "the namespace " + resource.id().namespace()
                                    + " may select no cluster; an admin can allow it with --resource-namespace, or gitops.namespaces in the chart"));
        }
        Answer last = answer;
        return last != null && last.input.equals(resource.input()) ? last.outcome : null;
    }

    private boolean apply(NamespaceGrant granted) {
        CustomResource asked = resource;
        if (isEnding()) {
            return true;
        }
        Outcome outcome = context.requests.apply(asked, granted);
        Outcome before = outcome();
        // An outage does not make an earlier answer untrue.
        if (!(outcome instanceof Outcome.Unanswered) || before == null || before instanceof Outcome.Unanswered) {
            answer = new Answer(asked.input(), outcome);
        }
        return !(outcome instanceof Outcome.Refused || outcome instanceof Outcome.Unanswered);
    }

    private void end(OwnedWork owned, Instant now) {
        List<OwnedWork.Step> steps = owned.stepsToEnd();
        if (!steps.isEmpty() && ending.isDue(now)) {
            ending.start(context.lanes, lane + "-deletions", () -> {
                try {
                    steps.forEach(context.requests::send);
                    obstacleToEnding = null;
                    return true;
                } catch (Failure failure) {
                    obstacleToEnding = Gateways.textOf(failure);
                    return false;
                }
            });
        }
    }

    /** The finalizer is there only while work is unfinished, so that most resources can be deleted without Slipway. */
    private void write(OwnedWork owned, Instant now) {
        CustomResource seen = resource;
        if (!writing.isDue(now) || seen.resourceVersion().equals(writtenVersion)) {
            return;
        }
        boolean has = seen.finalizers().contains(CustomResource.FINALIZER);
        boolean needs = owned.isUnfinished();
        ResourceStatus status = health(owned)
                .map(health -> seen.status().next(health, seen.input().generation(), now))
                .orElse(seen.status());
        // Resources with work have a lane of their own, so that their status is prompt during a flood of refusals.
        String queue = needs || has ? "progress" : lane + "-status";
        if (needs && !has && !seen.deleting()) {
            start(queue, seen, () -> context.writer.writeFinalizer(seen, true));
        } else if (!status.equals(seen.status())) {
            start(queue, seen, () -> context.writer.writeStatus(seen, status));
        } else if (has && !needs && !applying.isRunning()) {
            start(queue, seen, () -> context.writer.writeFinalizer(seen, false));
        }
    }

    private void start(String queue, CustomResource seen, BooleanSupplier write) {
        writing.start(context.lanes, queue, () -> {
            boolean written = write.getAsBoolean();
            if (written) {
                writtenVersion = seen.resourceVersion();
            }
            return written;
        });
    }

    private Optional<Health> health(OwnedWork owned) {
        if (!resource.deleting()) {
            return new ResourceHealth(resource, workName, context.fleet).of(outcome(), owned);
        }
        return Optional.of(
                        Health.of(
                                Phase.PROGRESSING,
                                "Deleting",
                                requireNonNullElse(
                                        obstacleToEnding,
                                        "no further node starts, and those in progress are being finished; `slipway status` shows what they wait for")))
                .filter(unused -> owned.isUnfinished());
    }
}

package dev.slipway.gateway.commands;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.Requester;
import dev.slipway.contracts.api.CampaignRequest;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.report.ClusterReadiness;
import dev.slipway.contracts.report.ReadinessPage;
import dev.slipway.contracts.spec.Action;
import dev.slipway.gateway.readmodel.FleetQueries;
import dev.slipway.gateway.readmodel.FleetReadModel;
import dev.slipway.gateway.refusal.ApiRefusal;
import dev.slipway.protocol.command.PlannerCommand;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs the full preflight of a campaign's rollout on each of its clusters, a bounded number at a time. It changes nothing. */
public final class ReadinessService {
    /** The limit is for all requests together, so that they cannot crowd out the checks of real rollouts. */
    static final int MAX_IN_FLIGHT = 16;

    /** A request starts no further cluster after this time, so that it ends before a proxy's timeout. */
    private static final Duration TIME_TO_START = Duration.ofSeconds(20);

    private final CommandDispatcher dispatcher;
    private final FleetReadModel readModel;
    private final CampaignCommandService campaigns;
    private final Semaphore inFlight = new Semaphore(MAX_IN_FLIGHT, true);

    public ReadinessService(CommandDispatcher dispatcher, FleetReadModel readModel, CampaignCommandService campaigns) {
        this.dispatcher = dispatcher;
        this.readModel = readModel;
        this.campaigns = campaigns;
    }

    /** Checks the selected clusters whose names come after {@code after}, in name order, for as long as one request has time. */
    public ReadinessPage check(CampaignRequest request, @Nullable String after, CommandContext context)
            throws InterruptedException {
        return check(request, after, context, TIME_TO_START);
    }

    ReadinessPage check(CampaignRequest request, @Nullable String after, CommandContext context, Duration timeToStart)
            throws InterruptedException {
        long deadline = System.nanoTime() + timeToStart.toNanos();
        CampaignSpec spec = campaigns
                .toCommand(dispatcher.header(context.requester()), request, true, context)
                .request()
                .spec();
        List<Cluster> selected = readModel.read(FleetQueries::clusters).stream()
                .filter(spec::selects)
                .toList();
        if (selected.isEmpty()
                || selected.size()
                        < requireNonNullElse(spec.clusterNames(), List.of()).size()
                || spec.rollout().action() instanceof Action.Revert) {
            // The planner refuses these requests, in the words that it has for a campaign.
            campaigns.preview(request, context);
        }
        List<Future<ClusterReadiness>> results = new ArrayList<>();
        String last = null;
        String next = null;
        try (ExecutorService checks = Executors.newVirtualThreadPerTaskExecutor()) {
            for (Cluster cluster : selected) {
                if (after != null && cluster.name().compareTo(after) <= 0) {
                    continue;
                }
                // Every page makes progress, and never ends between two clusters that share a name.
                if (last == null || last.equals(cluster.name())) {
                    inFlight.acquire();
                } else if (!acquireBefore(deadline)) {
                    next = last;
                    break;
                }
                last = cluster.name();
                results.add(checks.submit(() -> {
                    try {
                        return checkOne(new ClusterCheck(cluster, spec), request.again(), context.requester());
                    } finally {
                        inFlight.release();
                    }
                }));
            }
        }
        return new ReadinessPage(
                results.stream().map(ReadinessService::resultOf).toList(), selected.size(), next);
    }

    private boolean acquireBefore(long deadline) throws InterruptedException {
        long left = deadline - System.nanoTime();
        return left > 0 && inFlight.tryAcquire(left, TimeUnit.NANOSECONDS);
    }

    private ClusterReadiness checkOne(ClusterCheck check, boolean again, Requester requester)
            throws InterruptedException {
        Optional<ClusterReadiness> known = check.fromInventory();
        if (known.isPresent()) {
            return known.get();
        }
        Cluster cluster = check.cluster();
        try {
            return check.fromPlan(dispatcher
                    .send(new PlannerCommand.StartRollout(
                            dispatcher.header(requester),
                            cluster.id(),
                            cluster.revision(),
                            check.rollout(),
                            null,
                            again,
                            List.of(),
                            true))
                    .plan());
        } catch (ApiRefusal refusal) {
            return check.fromRefusal(refusal.problem());
        }
    }

    private static ClusterReadiness resultOf(Future<ClusterReadiness> finished) {
        if (finished.state() != Future.State.SUCCESS) {
            throw new IllegalStateException("a cluster's readiness check failed", finished.exceptionNow());
        }
        return finished.resultNow();
    }
}

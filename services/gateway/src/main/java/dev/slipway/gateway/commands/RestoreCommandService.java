package dev.slipway.gateway.commands;

import dev.slipway.contracts.Requester;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.token.Hold;
import dev.slipway.gateway.readmodel.FleetQueries;
import dev.slipway.gateway.readmodel.FleetReadModel;
import dev.slipway.gateway.refusal.ApiRefusal;
import dev.slipway.protocol.command.CampaignPlannerCommand;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.command.PlannerCommand;
import dev.slipway.protocol.command.PolicyPlannerCommand;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Makes the planner halt all work that was in progress when a restored backup was taken. */
public final class RestoreCommandService {

    /** Commands that arrive together share a transaction, so halting a large fleet takes seconds. */
    private static final int MAX_IN_FLIGHT = 200;

    private final CommandDispatcher dispatcher;
    private final FleetReadModel readModel;

    public RestoreCommandService(CommandDispatcher dispatcher, FleetReadModel readModel) {
        this.dispatcher = dispatcher;
        this.readModel = readModel;
    }

    /**
     * Returns once every halt is committed. Policies are halted first and campaigns next, so that each halt comes after every command that they sent.
     */
    public void haltAll(Requester requester) throws InterruptedException {
        // A campaign whose record is unreadable would not be halted, and would continue once it can be read.
        readModel.read(FleetQueries::unreadable).ifPresent(reason -> {
            throw new ApiRefusal(reason);
        });
        if (!readModel.read(fleet -> fleet.policies().all()).isEmpty()) {
            dispatcher.send(new PolicyPlannerCommand.HaltAfterRestore(dispatcher.header(requester)));
        }
        sendToEach(
                readModel.read(RestoreCommandService::campaignIds),
                CampaignPlannerCommand.HaltAfterRestore::new,
                requester);
        sendToEach(readModel.read(RestoreCommandService::clusterIds), PlannerCommand.HaltAfterRestore::new, requester);
    }

    private static List<String> campaignIds(FleetQueries fleet) {
        return fleet.campaigns().all().stream()
                .filter(campaign -> !campaign.state().isFinished())
                .map(Campaign::id)
                .toList();
    }

    /**
     * Includes idle clusters, which may have an undecided start, and removed clusters, whose work continues if they are
     * added again.
     */
    private static List<String> clusterIds(FleetQueries fleet) {
        return Stream.of(
                        fleet.clusters().stream().map(Cluster::id),
                        fleet.rollouts().stream()
                                .filter(rollout -> !rollout.state().isFinished())
                                .map(Rollout::clusterId),
                        fleet.holds().stream()
                                .filter(hold -> !hold.state().isFinished())
                                .map(Hold::clusterId))
                .flatMap(ids -> ids)
                .distinct()
                .toList();
    }

    private void sendToEach(List<String> ids, BiFunction<Command.Header, String, Command> halt, Requester requester)
            throws InterruptedException {
        List<Callable<Event.Answer>> requests = ids.stream()
                .<Callable<Event.Answer>>map(id -> () -> dispatcher.send(halt.apply(dispatcher.header(requester), id)))
                .toList();
        ExecutorService senders =
                Executors.newFixedThreadPool(MAX_IN_FLIGHT, Thread.ofVirtual().factory());
        try {
            for (Future<Event.Answer> answer :
                    requests.stream().map(senders::submit).toList()) {
                answer.get();
            }
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(e);
        } finally {
            senders.shutdownNow();
        }
    }
}

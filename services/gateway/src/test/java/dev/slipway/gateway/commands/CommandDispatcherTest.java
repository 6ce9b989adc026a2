package dev.slipway.gateway.commands;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.access.ApiRole;
import dev.slipway.contracts.api.Problem;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.fleet.NodeSummary;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.gateway.caller.Caller;
import dev.slipway.gateway.readmodel.FleetReadModel;
import dev.slipway.gateway.refusal.ApiRefusal;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.command.InventoryCommand;
import dev.slipway.runtime.kafka.DecodedRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;
import org.junit.jupiter.api.Test;

class CommandDispatcherTest {

    private static final EventContext ABOUT = EventContext.cluster(Instant.EPOCH, "c", "edge", Requester.SLIPWAY);

    private Consumer<Command> broker = command -> {};
    private final FleetReadModel readModel = new FleetReadModel(() -> false);
    private final CommandDispatcher dispatcher = new CommandDispatcher(
            command -> broker.accept(command), readModel, Duration.ofMillis(100), null, command -> {});
    private final Command command = new InventoryCommand.RemoveCluster(dispatcher.header(Requester.SLIPWAY), "c");

    @Test
    void receivesAnAnswerThatArrivesBeforeTheSendReturns() throws InterruptedException {
        broker = sent -> dispatcher.collectAnswers(List.of(
                new DecodedRecord.Value(new Event.CommandAccepted(ABOUT, "another replica's", "other", 1, null)),
                new DecodedRecord.Value(
                        new Event.CommandAccepted(ABOUT, "ours", sent.header().id(), 2, null))));

        assertThat(dispatcher.send(command).message()).isEqualTo("ours");
    }

    @Test
    void aBrokerThatDoesNotConfirmMakesTheServiceUnavailable() {
        broker = sent -> {
            throw new KafkaException("a fault that this test causes");
        };

        assertThat(assertThrows(ApiRefusal.class, () -> dispatcher.send(command))
                        .problem())
                .extracting(Problem::status, Problem::detail)
                .containsExactly(503, "Kafka did not confirm the command");
    }

    @Test
    void aShutdownEndsTheWait() {
        broker = sent -> dispatcher.close();

        assertThatThrownBy(() -> dispatcher.send(command)).hasMessage("the gateway is shutting down");
    }

    @Test
    void aLateRepeatWaitsBeforeItReportsGoneAndSeesOnlyTheCallersClusters() throws InterruptedException {
        var old = new Event.CommandAccepted(ABOUT, "added", "the first", 1, null);
        var cluster = new Cluster(
                "c", "edge", "", Map.of(), Policy.NONE, NodeSummary.of(List.of()), null, Instant.EPOCH, 1, null);
        readModel.apply(List.of(new DecodedRecord.Value(cluster)));
        var looks = new AtomicInteger();
        CommandContext limited = CommandContext.of(new Caller("ci", ApiRole.ADMIN, Selector.parse("site=north")));

        Cluster shown = dispatcher.awaitInReadModel(
                command,
                old,
                CommandContext.preauthorized(Requester.SLIPWAY),
                fleet -> fleet.clusterAt("c", 1).filter(found -> looks.incrementAndGet() > 1));

        assertThat(shown).isEqualTo(cluster);
        assertThat(assertThrows(
                                ApiRefusal.class,
                                () -> dispatcher.awaitInReadModel(
                                        command, old, limited, fleet -> fleet.clusterAt("c", 1)))
                        .problem()
                        .status())
                .isEqualTo(410);
    }

    @Test
    void aChangeThatNeverReachesTheReadModelIsNotReportedAsFailed() {
        assertThatThrownBy(() -> dispatcher.awaitInReadModel(fleet -> fleet.clusterAt("c", 1)))
                .hasMessageStartingWith("the change was made");
    }

    @Test
    void aCrashOfTheClustersReconcilerEndsTheWaitAsAnInternalError() {
        Reason fault =
                Reason.of(ReasonCode.INTERNAL_ERROR, "the planner failed on this cluster with NullPointerException");
        broker = sent -> dispatcher.collectAnswers(
                List.of(new DecodedRecord.Value(new Event.WaitStarted(ABOUT, fault.message(), fault, List.of()))));
        var patient = new InventoryCommand.RemoveCluster(
                new Command.Header("id", Requester.SLIPWAY, Instant.now().plusSeconds(20)), "c");

        assertThat(assertThrows(ApiRefusal.class, () -> dispatcher.send(patient))
                        .problem())
                .extracting(Problem::status, Problem::detail)
                .containsExactly(500, fault.message());
    }
}

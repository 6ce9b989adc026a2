package dev.slipway.gateway.fleetlock;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.NodeSummary;
import dev.slipway.contracts.identity.Identity;
import dev.slipway.contracts.identity.PasswordCheck;
import dev.slipway.contracts.mark.Mark;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.contracts.token.Hold;
import dev.slipway.gateway.commands.CommandDispatcher;
import dev.slipway.gateway.commands.HoldCommandService;
import dev.slipway.gateway.commands.RestoreGuard;
import dev.slipway.gateway.readmodel.FleetReadModel;
import dev.slipway.gateway.refusal.ApiRefusal;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.command.PlannerCommand;
import dev.slipway.runtime.kafka.DecodedRecord;
import dev.slipway.runtime.reconciler.Standby;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;

class FleetLockTest {
    private static final Requester AGENT = new Requester("api-token:updaters", null);
    private static final FleetLockClient CLIENT = new FleetLockClient("w1", "default");
    private static final Hold HELD = new Hold(
            "h-1",
            "c",
            "edge",
            "w1",
            "w1",
            CLIENT.holder(),
            "a reboot",
            Requester.SLIPWAY,
            Instant.EPOCH,
            Duration.ofHours(1),
            DrainOptions.DEFAULT,
            null,
            null,
            Hold.State.HELD,
            "t1",
            1,
            Instant.EPOCH,
            false,
            null,
            null,
            null,
            1,
            List.of());

    private final FleetReadModel readModel = new FleetReadModel(() -> false);
    private final List<Command> sent = new ArrayList<>();
    private Standby standby = new Standby(false);
    private final CommandDispatcher dispatcher = new CommandDispatcher(
            this::answer, readModel, Duration.ofSeconds(5), null, command -> new RestoreGuard(standby).check(command));
    private final FleetLock lock = new FleetLock(
            readModel,
            new HoldCommandService(dispatcher, readModel),
            new FleetLockSettings(
                    Duration.ZERO,
                    Duration.ofMinutes(1),
                    Duration.ofMinutes(1),
                    Duration.ofMinutes(1),
                    false,
                    false,
                    null));
    private ReasonCode refusal;

    @ParameterizedTest
    @EnumSource(names = {"NODE_HELD", "WRONG_STATE", "NODE_NOT_FOUND"})
    void anUnlockWithoutAKnownHoldAsksThePlannerAndSucceedsIfNothingIsHeld(ReasonCode code)
            throws InterruptedException {
        showCluster(Policy.NONE, true);
        refusal = code;

        lock.unlock("c", CLIENT, AGENT);

        assertThat(sent)
                .singleElement()
                .isInstanceOfSatisfying(
                        PlannerCommand.ReleaseNode.class,
                        release -> assertThat(release.holder()).isEqualTo("fleetlock:w1"));
    }

    @Test
    void withoutThePlannerOnlyAnUnknownClientsUnlockSucceeds() throws InterruptedException {
        showCluster(Policy.NONE, true);
        refusal = ReasonCode.COMMAND_EXPIRED;

        lock.unlock("c", new FleetLockClient("nobody", "default"), AGENT);

        assertThat(sent).isEmpty();
        assertThrows(ApiRefusal.class, () -> lock.unlock("c", CLIENT, AGENT));
    }

    @Test
    void aNodeThatIsHandedOverMayNotRebootOnceItIsLockedOut() throws InterruptedException {
        showCluster(Policy.NONE, true);
        show(HELD);
        lock.lock("c", CLIENT, AGENT);

        show(new Identity(
                "c",
                "w1",
                Identity.State.ACTIVE,
                "w1",
                null,
                null,
                PasswordCheck.mismatch("w1", "it differs", Instant.EPOCH, "hash"),
                false,
                null,
                null,
                List.of(),
                List.of(),
                null));

        assertThat(refusedLock().value()).contains("could not rejoin");
    }

    @Test
    void aNodeThatIsHandedOverMayNotRebootInAFreeze() {
        showCluster(Json.MAPPER.readValue("""
                {"freezes": [{"from": "2000-01-01", "to": "2999-01-01", "timeZone": "UTC"}]}""", Policy.class), true);
        show(HELD);

        assertThat(refusedLock().kind()).isEqualTo("outside_window");
    }

    @Test
    void aLiftedCordonIsRefusedWithARemedy() {
        showCluster(Policy.NONE, false);
        show(HELD);

        assertThat(refusedLock().kind()).isEqualTo("drain_failed");
        assertThat(refusedLock().value()).contains("slipway node release w1 --holder fleetlock:w1");
    }

    @ParameterizedTest
    @EnumSource(names = {"UNMANAGED_PODS", "EMPTYDIR_DATA", "DAEMON_SET_PODS"})
    void podsThatMayNotBeEvictedAreAFailedDrain(ReasonCode code) {
        assertThat(FleetLockError.of(Reason.of(code, "a pod stays")).body().kind())
                .isEqualTo("drain_failed");
    }

    @Test
    void noLockOrUnlockReachesThePlannerUntilARestoreIsConfirmed() throws InterruptedException {
        showCluster(Policy.NONE, true);
        show(HELD);
        standby = Standby.afterRestore(false, () -> {});

        assertThatThrownBy(() -> lock.lock("c", CLIENT, AGENT)).hasMessageContaining("restored from a backup");
        assertThatThrownBy(() -> lock.unlock("c", CLIENT, AGENT)).hasMessageContaining("restored from a backup");
        assertThat(sent).isEmpty();

        standby.confirmRestore();
        lock.lock("c", CLIENT, AGENT);
        assertThat(sent).singleElement().isInstanceOf(PlannerCommand.HoldNode.class);
    }

    private FleetLockError.Body refusedLock() {
        return assertThrows(FleetLockError.class, () -> lock.lock("c", CLIENT, AGENT))
                .body();
    }

    private void showCluster(Policy policy, boolean cordoned) {
        Mark mark = new Mark(Mark.FORMAT, "us", "t1", 1, 1, TokenStep.HELD, true, null);
        Node node = new Node("c", "w1", "w1", List.of(), "", null, true, null, cordoned, mark, Map.of(), 1);
        show(node);
        show(new Cluster(
                "c", "edge", "", Map.of(), policy, NodeSummary.of(List.of(node)), null, Instant.EPOCH, 1, null));
    }

    private void show(StateRecord record) {
        readModel.apply(List.of(new DecodedRecord.Value(record)));
    }

    private void answer(Command command) {
        sent.add(command);
        EventContext about = EventContext.hold(Instant.EPOCH, HELD);
        String id = command.header().id();
        dispatcher.collectAnswers(List.of(new DecodedRecord.Value(
                refusal == null
                        ? new Event.CommandAccepted(about, "yes", id, 1, null)
                        : new Event.CommandRefused(about, "no", id, Reason.of(refusal, "no"), null))));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRebootDeletesEmptyDirDataOnlyWithTheSetting(boolean set) {
        FleetLockSettings settings = new Binder(new MapConfigurationPropertySource(
                        set ? Map.of("slipway.fleetlock.delete-emptydir-data", "true") : Map.of()))
                .bindOrCreate("slipway.fleetlock", FleetLockSettings.class);

        assertThat(settings.requestFor(CLIENT).drain()).isEqualTo(DrainOptions.DEFAULT.withEmptyDir(false, set));
    }
}

package dev.slipway.simulation;

import dev.slipway.contracts.Requester;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.schedule.Schedule;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.contracts.spec.Hook;
import dev.slipway.contracts.spec.Hooks;
import dev.slipway.contracts.spec.ReleaseCatalogue;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.contracts.spec.VersionRules;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.command.PlannerCommand;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Models an operator at the CLI, who sees only committed state. */
final class ModelOperator {
    private static final Duration COMMAND_TIMEOUT = Duration.ofSeconds(25);
    private static final Duration NODE_TIMEOUT = Duration.ofSeconds(40);
    private static final Duration DRAIN_TIMEOUT = Duration.ofSeconds(20);

    /** Without a catalogue no etcd member's revert guard would be armed. */
    private static final VersionRules RELEASES = new VersionRules(
            List.of(),
            List.of(),
            new ReleaseCatalogue(
                    false,
                    Stream.of(ModelWorld.OLD, ModelWorld.NEW, ModelWorld.NEWER)
                            .map(version -> new ReleaseCatalogue.Release(
                                    version, LocalDate.EPOCH, Version.parse("v3.5.26"), Version.parse("v2.1.5")))
                            .toList(),
                    List.of(),
                    List.of(),
                    List.of()));

    private final ModelWorld world;
    private final Scheduler scheduler;

    ModelOperator(ModelWorld world) {
        this.world = world;
        this.scheduler = world.scheduler;
    }

    void startSomething(ModelInstallation installation) {
        start(
                installation,
                scheduler.chance(0.15)
                        ? new Action.RestartService(null)
                        : new Action.Upgrade(scheduler.oneOf(ModelWorld.NEW, ModelWorld.NEW, ModelWorld.NEWER), null),
                scheduler.oneOf(1, 1, 1, 2),
                scheduler.oneOf("", "pool!=a", "pool!=b"));
    }

    void start(ModelInstallation installation, Action action, int workers, String selector) {
        List<Hook> hook = List.of(new Hook(ModelWorld.HOOK, null));
        RolloutSpec spec = RolloutSpec.builder(action)
                .selector(Selector.parse(selector))
                .workerConcurrency(world.usesAuto ? Concurrency.AUTO : Concurrency.of(workers))
                .skipUnready(scheduler.chance(0.2))
                .drain(new DrainOptions(scheduler.chance(0.8), DRAIN_TIMEOUT, false, false))
                .settle(Duration.ofSeconds(scheduler.oneOf(0, 2, 10)))
                .nodeTimeout(NODE_TIMEOUT)
                .revertAfter(Duration.ofSeconds(scheduler.oneOf(25, 25, 50)))
                .versionRules(RELEASES)
                .name(
                        world.faultsEnabled && action instanceof Action.Upgrade && scheduler.chance(0.5)
                                ? "standing"
                                : null)
                .hooks(scheduler.chance(0.2) ? new Hooks(hook, hook, false, null) : Hooks.NONE)
                .schedule(new Schedule(List.of(), List.of(), Duration.ofSeconds(scheduler.oneOf(0, 0, 0, 5))))
                .build();
        send(
                installation,
                new PlannerCommand.StartRollout(header(), ModelCluster.ID, 1, spec, null, false, List.of(), false));
    }

    void sendRandomControl(ModelInstallation installation) {
        if (scheduler.chance(0.5)) {
            revertAnUpgradedNode(installation);
        }
        scheduler.any(installation.unfinished()).ifPresent(rollout -> {
            String verb = scheduler.oneOf("pause", "resume", "abort", "retry", "skip");
            String node = scheduler.any(world.kubelets.hosts.keySet()).orElseThrow();
            control(
                    installation,
                    rollout,
                    RolloutControl.parser().parse(verb, verb.equals("skip") ? Map.of("node", node) : Map.of()));
        });
    }

    private void revertAnUpgradedNode(ModelInstallation installation) {
        scheduler
                .any(world.kubelets.hosts.values().stream()
                        .filter(world.guards::hasUpgraded)
                        .toList())
                .ifPresent(host -> start(installation, new Action.Revert(host.name, null, null), 1, ""));
    }

    void skipANodeInProgress(ModelInstallation installation) {
        scheduler
                .any(installation.plannerState().tokens())
                .ifPresent(token -> installation.unfinished().stream()
                        .findFirst()
                        .ifPresent(rollout -> control(installation, rollout, new RolloutControl.Skip(token.node()))));
    }

    void keepThingsMoving(ModelInstallation installation) {
        installation.unfinished().stream()
                .findFirst()
                .ifPresentOrElse(
                        rollout -> {
                            if (rollout.state() == Rollout.State.PAUSED) {
                                unpause(installation, rollout);
                            }
                        },
                        () -> startSomething(installation));
    }

    /** Applies the remedy for the cause of the pause. */
    void unpause(ModelInstallation installation, Rollout rollout) {
        RolloutControl control = switch (rollout.cause().code()) {
            case API_SERVER_BEHIND, DOWNGRADE -> new RolloutControl.Abort();
            default -> rollout.progress().failed() > 0 ? new RolloutControl.Retry(null) : new RolloutControl.Resume();
        };
        control(installation, rollout, control);
    }

    void override(ModelInstallation installation, String node) {
        send(installation, new PlannerCommand.OverrideToken(header(), ModelCluster.ID, node, "it is stuck"));
    }

    void control(ModelInstallation installation, Rollout rollout, RolloutControl control) {
        send(
                installation,
                new PlannerCommand.ControlRollout(header(), ModelCluster.ID, rollout.id(), control, null, false));
    }

    private void send(ModelInstallation installation, PlannerCommand command) {
        world.note("the operator asks " + installation.id + ": ", command);

        installation.send(command);
    }

    private Command.Header header() {
        return new Command.Header(
                "command-" + world.nextNumber(),
                new Requester("operator", null),
                scheduler.instant().plus(COMMAND_TIMEOUT));
    }
}

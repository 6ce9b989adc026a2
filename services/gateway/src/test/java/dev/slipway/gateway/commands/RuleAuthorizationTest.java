package dev.slipway.gateway.commands;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.access.ApiRole;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignAmendment;
import dev.slipway.contracts.command.PolicyCommand;
import dev.slipway.contracts.command.RuleCommand;
import dev.slipway.contracts.control.CampaignControl;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.policy.PolicyCluster;
import dev.slipway.contracts.policy.UpgradePolicySpec;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rules.DeniedVersion;
import dev.slipway.contracts.rules.FleetFreeze;
import dev.slipway.contracts.rules.FleetSettings;
import dev.slipway.contracts.rules.FreezeSpec;
import dev.slipway.contracts.spec.Amendment;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.command.PolicyPlannerCommand;
import dev.slipway.protocol.command.RulePlannerCommand;
import dev.slipway.runtime.reconciler.Standby;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RuleAuthorizationTest extends FleetFixture {
    private static final CommandContext BOB = as("bob", ApiRole.OPERATOR, "");
    private static final CommandContext LAB_ADMIN = as("lee", ApiRole.ADMIN, "env=lab");
    private static final Version BAD = Version.parse(NEW);

    private final RuleCommandService rules = new RuleCommandService(dispatcher, readModel, null);
    private final PolicyCommandService policies = new PolicyCommandService(dispatcher, readModel, null);
    private final RolloutCommandService rollouts = new RolloutCommandService(dispatcher, readModel, cipher);

    @BeforeEach
    void publishFleet() {
        publish(
                cluster("shop", "prod", OLD, null),
                cluster("lab", "lab", OLD, null),
                freeze("all", "", ANN.requester()),
                freeze("prod", "env=prod", ANN.requester()),
                freeze("lab", "env=lab", new Requester("ann", null, null, true, null)),
                new DeniedVersion(BAD, "a bug", ANN.requester(), Instant.EPOCH),
                rollout("r-1", "running"),
                rollout("r-2", "aborted"),
                json(
                        "{'id': 'c-1', 'spec': {'rollout': {'action': {'type': 'restart-service'}}}, 'requester': {'name': 'ann'}, 'state': 'paused', 'progress': {}, 'createdAt': 0, 'expiresAt': 0}",
                        Campaign.class));
    }

    @Test
    void onlyItsVerifiedAuthorOrAnAdminTakesABrakeBack() {
        for (RuleCommand undo : List.of(
                lift("prod"), add("prod", "env=prod", "shorter"), new RuleCommand.AllowVersion(BAD, null, null))) {
            assertRefused(ReasonCode.FORBIDDEN, () -> send(undo, BOB));
            assertThat(send(undo, ANN)).isEqualTo(undo);
            assertThat(send(undo, ADMIN)).isEqualTo(undo);
        }
        assertRefused(ReasonCode.FORBIDDEN, () -> send(lift("lab"), ANN));
        assertThat(send(add("prod", "env=prod", "a launch"), BOB))
                .as("the same freeze again")
                .isNotNull();
    }

    @Test
    void aLimitedAdminChangesNothingBeyondTheirClusters() {
        assertThat(send(add(null, "tier=web", "why"), LAB_ADMIN)).isEqualTo(add(null, "tier=web,env=lab", "why"));
        assertThat(send(lift("lab"), LAB_ADMIN)).isNotNull();
        assertRefused(ReasonCode.RULE_NOT_FOUND, () -> send(lift("prod"), LAB_ADMIN));
        assertRefused(ReasonCode.NAME_TAKEN, () -> send(add("prod", "", "why"), LAB_ADMIN));
        assertRefused(ReasonCode.ROLLOUT_NOT_FOUND, () -> send(exempt("all", "r-1"), LAB_ADMIN));
        List.of(
                        lift("all"),
                        add("all", "", "narrower"),
                        new RuleCommand.DenyVersion(BAD, "why", null),
                        new RuleCommand.AllowVersion(BAD, null, null),
                        new RuleCommand.SetSettings(FleetSettings.NONE, false, null, null))
                .forEach(wide -> assertRefused(ReasonCode.FORBIDDEN, () -> send(wide, LAB_ADMIN)));
        assertRefused(ReasonCode.FORBIDDEN, () -> policies.toCommand(header, setPolicy(false), LAB_ADMIN));
        assertRefused(
                ReasonCode.CLUSTER_NOT_FOUND,
                () -> policies.toCommand(header, new PolicyCommand.Pin("shop", "why", null), LAB_ADMIN));
        assertThat(policies.toCommand(header, new PolicyCommand.Pin("lab", "why", null), LAB_ADMIN))
                .extracting("request.cluster")
                .isEqualTo("id-lab");
    }

    @Test
    void replacingAPinNeedsTheRightToUnpin() {
        Wait pin = new Wait(Reason.of(ReasonCode.CLUSTER_PINNED, "it was reverted"), Instant.EPOCH);
        publish(new PolicyCluster(
                "id-shop", "shop", null, PolicyCluster.State.PINNED, null, null, null, pin, null, null));
        List<Operation> needed = new ArrayList<>();
        CommandContext sender = CommandContext.authorizedBy(
                required -> needed.addAll(required.descriptions().keySet()), ANN.requester());

        policies.toCommand(header, new PolicyCommand.Pin("lab", "why", null), sender);
        assertThat(needed).doesNotContain(Operation.RELEASE_BRAKE);
        policies.toCommand(header, new PolicyCommand.Pin("shop", "why", null), sender);
        assertThat(needed).contains(Operation.RELEASE_BRAKE);
    }

    @Test
    void anExemptionNeedsAnAdminAndAnUnfinishedRolloutThatTheFreezeStops() {
        assertThat(send(exempt("prod", "r-1"), ADMIN)).isNotNull();
        assertRefused(ReasonCode.FORBIDDEN, () -> send(exempt("prod", "r-1"), ANN));
        assertRefused(ReasonCode.WRONG_STATE, () -> send(exempt("prod", "r-2"), ADMIN));
        assertRefused(ReasonCode.WRONG_STATE, () -> send(exempt("lab", "r-1"), ADMIN));
    }

    @Test
    void anAmendmentThatDeletesPodsNeedsAnAdmin() {
        Amendment deleting = json("{'drainRules': [{'action': 'delete', 'namespace': 'db'}]}", Amendment.class);

        assertRefused(ReasonCode.FORBIDDEN, () -> rollouts.toCommand(header, "r-1", deleting, true, ANN));
        assertRefused(
                ReasonCode.FORBIDDEN,
                () -> campaigns.toCommand(header, "c-1", new CampaignAmendment(deleting, null, null, null), true, ANN));
        assertThat(rollouts.toCommand(header, "r-1", deleting, false, ADMIN)).isNotNull();
    }

    @Test
    void aRequiredReasonIsNeededToGoOnButNotToStop() {
        List<Consumer<CommandContext>> goingOn = List.of(
                context -> rollouts.toCommand(header, "r-1", new RolloutControl.Resume(), " ", false, context),
                context -> campaigns.toCommand(header, "c-1", new CampaignControl.Resume(), null, false, context),
                context -> send(lift("prod"), context),
                context -> send(new RuleCommand.AllowVersion(BAD, null, null), context),
                context -> send(new RuleCommand.SetSettings(FleetSettings.NONE, false, null, null), context),
                context -> policies.toCommand(header, setPolicy(false), context),
                context -> policies.toCommand(header, new PolicyCommand.RemovePolicy("all", null, null), context),
                context -> policies.toCommand(header, new PolicyCommand.Unpin("shop", null, null, null), context));
        goingOn.forEach(request -> request.accept(ADMIN));

        publish(new FleetSettings(Map.of(), true, false, Map.of()));

        goingOn.forEach(request -> assertRefused(ReasonCode.REASON_REQUIRED, () -> request.accept(ADMIN)));
        assertThatNoException().isThrownBy(() -> {
            goingOn.forEach(request -> request.accept(ADMIN.withReason("a CVE")));
            rollouts.toCommand(header, "r-1", new RolloutControl.Resume(), "in the body", false, ADMIN);
            rollouts.toCommand(header, "r-1", new RolloutControl.Resume(), null, true, ADMIN);
            policies.toCommand(header, setPolicy(true), ADMIN);
            List.of(
                            new RolloutControl.Pause(),
                            new RolloutControl.Abort(),
                            new RolloutControl.AnswerHook("w1", "db", true))
                    .forEach(control -> rollouts.toCommand(header, "r-1", control, null, false, ADMIN));
            List.of(new CampaignControl.Pause(), new CampaignControl.Abort())
                    .forEach(control -> campaigns.toCommand(header, "c-1", control, null, false, ADMIN));
        });
    }

    @Test
    void beforeARestoreIsConfirmedBrakesCanOnlyBeApplied() {
        RestoreGuard guard = new RestoreGuard(Standby.afterRestore(false, () -> {}));

        Stream.<Command>of(
                        new RulePlannerCommand(header, add(null, "", "why")),
                        new RulePlannerCommand(header, new RuleCommand.DenyVersion(BAD, "why", null)),
                        new PolicyPlannerCommand.ChangePolicy(header, new PolicyCommand.Pin("id-shop", "why", null)),
                        new PolicyPlannerCommand.ChangePolicy(header, setPolicy(true)),
                        new PolicyPlannerCommand.HaltAfterRestore(header))
                .forEach(guard::check);
        Stream.<Command>of(
                        new RulePlannerCommand(header, lift("all")),
                        new PolicyPlannerCommand.ChangePolicy(header, setPolicy(false)),
                        new PolicyPlannerCommand.ChangePolicy(
                                header, new PolicyCommand.Unpin("id-shop", null, null, null)))
                .forEach(command -> assertRefused(ReasonCode.RESTORE_DETECTED, () -> guard.check(command)));
    }

    private RuleCommand send(RuleCommand request, CommandContext context) {
        return rules.toCommand(header, request, context).request();
    }

    private static RuleCommand add(String name, String selector, String reason) {
        return new RuleCommand.AddFreeze(new FreezeSpec(name, Selector.parse(selector), null, reason), false, null);
    }

    private static RuleCommand lift(String id) {
        return new RuleCommand.LiftFreeze(id, null, null);
    }

    private static RuleCommand exempt(String freeze, String rollout) {
        return new RuleCommand.ExemptRollout(freeze, rollout, "a CVE", null);
    }

    private static PolicyCommand setPolicy(boolean dryRun) {
        return new PolicyCommand.SetPolicy(
                json(
                        "{'name': 'all', 'campaign': {'rollout': {'action': {'type': 'upgrade', 'channel': 'stable'}}}}",
                        UpgradePolicySpec.class),
                dryRun,
                null,
                null);
    }

    private static FleetFreeze freeze(String name, String selector, Requester by) {
        return new FleetFreeze(
                name,
                new FreezeSpec(name, Selector.parse(selector), null, "a launch"),
                by,
                Instant.EPOCH,
                List.of(),
                null);
    }

    private static Rollout rollout(String id, String state) {
        return json("""
        {'id': '%s', 'clusterId': 'id-shop', 'clusterName': 'shop', 'spec': {'action': {'type': 'restart-service'}},
         'requester': {'name': 'ann'}, 'state': '%s', 'progress': {}, 'baseline': {}, 'createdAt': 0}""".formatted(id, state), Rollout.class);
    }
}

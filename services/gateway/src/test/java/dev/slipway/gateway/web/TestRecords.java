package dev.slipway.gateway.web;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.api.CampaignDetail;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.control.CampaignControl;
import dev.slipway.contracts.control.NextAction;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.NodeRole;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.contracts.token.Token;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * Builds state records for tests. Only the fields that the web UI uses are parameters. Times are seconds since the
 * epoch.
 */
public final class TestRecords {

    public static final String OLD = "v1.33.5+k3s1";
    public static final RolloutSpec UPGRADE = RolloutSpec.of(new Action.Upgrade(Version.parse("v1.33.7+k3s1"), null));

    private TestRecords() {}

    public static Instant at(Integer second) {
        return second == null ? null : Instant.ofEpochSecond(second);
    }

    public static Node node(String name, String version, boolean ready, boolean cordoned) {
        return new Node("c", name, name, rolesOf(name), version, null, ready, null, cordoned, null, Map.of(), 1);
    }

    public static RolloutNode rolloutNode(String name, RolloutNode.State state, Integer started, Integer finished) {
        return new RolloutNode(
                "c",
                "r-1",
                name,
                name,
                rolesOf(name),
                null,
                null,
                0,
                OLD,
                state,
                1,
                null,
                null,
                List.of(),
                null,
                List.of(),
                List.of(),
                at(started),
                at(finished),
                List.of());
    }

    public static Rollout running(RolloutSpec spec, Rollout.Baseline baseline, Wait waiting, Version... route) {
        return rollout(Rollout.State.RUNNING, spec, baseline, waiting, route);
    }

    public static Rollout rollout(
            Rollout.State state, RolloutSpec spec, Rollout.Baseline baseline, Wait waiting, Version... route) {
        return new Rollout(
                "r-1",
                "c",
                "edge",
                spec,
                Requester.SLIPWAY,
                state,
                null,
                waiting,
                new Rollout.Progress(0, 0, 0, 0, 0),
                baseline,
                List.of(route),
                route.length == 0 ? null : route[0],
                List.of(),
                List.of(),
                at(0),
                at(0),
                null,
                null,
                1,
                waiting == null
                        ? List.of()
                        : List.of(NextAction.of(
                                "r-1",
                                new RolloutControl.Waive(waiting.reason().code()),
                                waiting.reason().code())),
                null,
                null,
                null,
                null);
    }

    public static Token token(String id, String node, TokenStep step, Wait waiting) {
        return new Token(
                id,
                "c",
                "edge",
                "home",
                1,
                node,
                node,
                Token.Kind.ROLLOUT,
                "r-1",
                null,
                Requester.SLIPWAY,
                at(0),
                Duration.ZERO,
                null,
                null,
                null,
                step,
                waiting,
                List.of(),
                null);
    }

    private static List<NodeRole> rolesOf(String name) {
        return name.startsWith("server") ? List.of(NodeRole.ETCD, NodeRole.CONTROL_PLANE) : List.of();
    }

    public static CampaignMember member(String name, CampaignMember.State state, Reason note) {
        return new CampaignMember(
                "c-1",
                name,
                name,
                Map.of(),
                "rest",
                1,
                "v1.33.7+k3s1",
                state,
                null,
                note == null ? null : new Wait(note, at(0)),
                0,
                false,
                null,
                at(0),
                List.of(),
                Map.of());
    }

    public static CampaignDetail campaign(
            Campaign.State state, Reason cause, List<CampaignControl> offered, CampaignMember... members) {
        CampaignSpec spec = CampaignSpec.withDefaults(
                null, null, null, UPGRADE, null, null, false, null, null, null, null, 0, null, null);
        var wave = new Campaign.WaveState("rest", false, members.length, Duration.ZERO, false, null, at(0), null);
        return new CampaignDetail(
                new Campaign(
                        "c-1",
                        spec,
                        Requester.SLIPWAY,
                        state,
                        cause,
                        null,
                        List.of(wave),
                        Campaign.Progress.of(List.of(members)),
                        List.of(),
                        List.of(),
                        at(0),
                        at(9),
                        null,
                        1,
                        offered.stream()
                                .map(control -> NextAction.of("c-1", control, null))
                                .toList(),
                        null,
                        null),
                List.of(members));
    }
}

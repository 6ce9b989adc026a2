package dev.slipway.cli.rules;

import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.cli.terminal.Table;
import dev.slipway.cli.view.CliText;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.api.PolicyDetail;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.policy.PolicyCluster;
import dev.slipway.contracts.policy.UpgradePolicy;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Renders upgrade policies. */
final class PolicyView {
    private PolicyView() {}

    static List<StyledLine> list(List<PolicyDetail> policies) {
        Table table = new Table("NAME", "CLUSTERS", "FOLLOWS", "CAMPAIGN", "STATE");
        for (PolicyDetail detail : policies) {
            UpgradePolicy policy = detail.policy();
            table.row(
                    policy.name(),
                    clusters(policy.spec().campaign()),
                    policy.spec().summary(),
                    policy.run() == null ? CliText.NONE : policy.run().campaignId(),
                    detail.summary());
        }
        return policies.isEmpty() ? List.of(StyledLine.of("No policies.")) : table.lines();
    }

    static List<StyledLine> show(PolicyDetail detail, Instant now) {
        UpgradePolicy policy = detail.policy();
        UpgradePolicy.Run run = policy.run();
        Table facts = new Table();
        facts.row(StyledLine.of("Policy", Style.DIM), StyledLine.of(policy.name(), Style.BOLD));
        facts.row(
                StyledLine.of("Clusters", Style.DIM),
                clusters(policy.spec().campaign()) + " (" + detail.summary() + ")");
        facts.row(StyledLine.of("Follows", Style.DIM), policy.spec().summary());
        facts.row(
                StyledLine.of("Set by", Style.DIM),
                policy.requester().title()
                        + MessageText.reasonSuffix(policy.requester().reason()));
        facts.row(
                StyledLine.of("Campaign", Style.DIM),
                run == null
                        ? "none is under way"
                        : run.campaignId() + ", asked for " + CliText.ago(run.requestedAt(), now));
        policy.trials()
                .forEach(trial -> facts.row(
                        StyledLine.of("Has run", Style.DIM),
                        trial.version() + " for " + MessageText.elapsed(trial.lengthAt(now))
                                + (trial.since() == null ? ", not counting now" : "")));
        if (detail.clusters().isEmpty()) {
            return facts.lines();
        }
        Table table = new Table("CLUSTER", "STATE", "TARGET", "NOTE");
        for (PolicyCluster cluster : detail.clusters()) {
            Optional<Reason> note = Optional.ofNullable(cluster.note());
            table.row(
                    cluster.clusterName(),
                    state(cluster.state()),
                    CliText.orNone(cluster.target()),
                    note.map(Reason::message).orElse(""));
            note.map(Reason::remedy).ifPresent(remedy -> table.row("", "", "", StyledLine.of(remedy, Style.REMEDY)));
        }
        return Stream.of(facts.lines(), List.of(StyledLine.EMPTY), table.lines())
                .flatMap(List::stream)
                .toList();
    }

    private static String clusters(CampaignSpec campaign) {
        List<String> names = campaign.clusterNames();
        if (names == null) {
            return RulesView.selector(campaign.clusters());
        }
        return MessageText.list(names)
                + (campaign.clusters().equals(Selector.EVERYTHING) ? "" : " with " + campaign.clusters());
    }

    private static StyledLine state(PolicyCluster.State state) {
        return StyledLine.of(
                state.wireName(),
                switch (state) {
                    case CURRENT -> Style.GOOD;
                    case UPGRADING -> Style.BUSY;
                    case BEHIND, PINNED -> Style.WARNING;
                    case UNKNOWN -> Style.BAD;
                });
    }
}

package dev.slipway.cli.view;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.cli.terminal.Table;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.api.CampaignDetail;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.Campaign.WaveState;
import dev.slipway.contracts.campaign.CampaignAmendment;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.campaign.CampaignPlan;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.control.NextAction;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rollout.DisruptionTotals;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Renders campaigns, their plans and their clusters. */
public final class CampaignView {
    /** A wave shows this many of the clusters that need no attention. The JSON has them all. */
    private static final int MAX_ROWS_PER_WAVE = 20;

    private static final int MAX_CLUSTERS_WITH_ACTIONS = 5;

    private CampaignView() {}

    public static List<StyledLine> list(List<Campaign> campaigns, Instant now) {
        if (campaigns.isEmpty()) {
            return List.of(StyledLine.of("No campaigns."));
        }
        Table table = new Table("ID", "NAME", "TARGET", "STATE", "WAVE", "DONE", "FAILED", "AGE");
        for (Campaign campaign : campaigns) {
            table.row(
                    campaign.id(),
                    CliText.orNone(campaign.spec().name()),
                    target(campaign.spec()),
                    state(campaign),
                    campaign.currentWave()
                            .filter(wave -> !campaign.state().isFinished())
                            .map(WaveState::name)
                            .orElse(CliText.NONE),
                    campaign.progress().done() + "/" + campaign.progress().total(),
                    campaign.progress().failed(),
                    CliText.elapsed(campaign.createdAt(), now));
        }
        return table.lines();
    }

    public static List<StyledLine> plan(CampaignSpec spec, CampaignPlan plan) {
        List<StyledLine> lines = new ArrayList<>();
        if (plan.size() > 0) {
            lines.add(StyledLine.of(command(spec, plan), Style.BOLD));
            lines.add(StyledLine.of(limits(spec), Style.DIM));
        }
        for (CampaignPlan.PlannedWave wave : plan.waves()) {
            lines.add(StyledLine.EMPTY);
            lines.add(StyledLine.of(wave.name(), Style.BOLD)
                    .plus("  " + MessageText.count(wave.clusters().size(), "cluster")
                            + terms(wave.approval(), wave.soak())));
            Table table = new Table();
            wave.clusters().stream()
                    .limit(MAX_ROWS_PER_WAVE)
                    .forEach(entry -> table.row(
                            entry.name(),
                            CliText.orNone(entry.from()),
                            entry.to() == null ? "" : "to " + entry.to(),
                            StyledLine.of(
                                    entry.waitsFor() == null
                                            ? ""
                                            : entry.waitsFor().wireName(),
                                    Style.WARNING)));
            lines.addAll(table.indentedLines());
            more(wave.clusters().size()).ifPresent(lines::add);
        }
        if (plan.size() > 0 && !plan.upToDate().isEmpty()) {
            lines.addAll(List.of(
                    StyledLine.EMPTY,
                    StyledLine.of("Up to date already: " + MessageText.list(plan.upToDate()) + ".", Style.DIM)));
        }
        lines.addAll(FindingsView.of(plan.findings(), true));
        return lines;
    }

    public static String command(CampaignSpec spec, CampaignPlan plan) {
        String others =
                spec.versions().stream().map(version -> " or " + version).collect(Collectors.joining());
        return CliText.command(spec.rollout(), MessageText.count(plan.size(), "cluster")) + others;
    }

    /** {@code clusters} gives the versions that the members run now. */
    public static List<StyledLine> show(
            CampaignDetail detail, List<Cluster> clusters, UnaryOperator<String> command, Instant now) {
        Map<String, String> running =
                clusters.stream().collect(Collectors.toMap(Cluster::id, CampaignView::versionsOf));
        Campaign campaign = detail.campaign();
        String reference = campaign.requester().externalRef();
        List<StyledLine> lines = new ArrayList<>(List.of(
                headline(campaign),
                StyledLine.of(
                        "Asked for by " + campaign.requester().title()
                                + (reference == null ? "" : " (" + reference + ")") + " "
                                + CliText.ago(campaign.createdAt(), now)
                                + (campaign.state().isFinished()
                                        ? ""
                                        : "; it expires in " + CliText.elapsed(now, campaign.expiresAt())),
                        Style.DIM),
                StyledLine.of(
                        limits(requireNonNullElse(campaign.amendment(), CampaignAmendment.NONE)
                                .appliedTo(campaign.spec())),
                        Style.DIM)));
        lines.addAll(CliText.reasonOf(campaign.requester()));
        lines.addAll(CliText.amendment(campaign));
        lines.addAll(DisruptionView.of(campaign));
        for (WaveState wave : campaign.waves()) {
            List<CampaignMember> members = membersOf(wave, detail);
            List<CampaignMember> plain =
                    members.stream().filter(member -> !isNotable(member)).toList();
            Set<CampaignMember> hidden =
                    Set.copyOf(plain.subList(Math.min(MAX_ROWS_PER_WAVE, plain.size()), plain.size()));
            lines.addAll(List.of(StyledLine.EMPTY, wave(wave, members)));
            lines.addAll(members(
                    members.stream().filter(member -> !hidden.contains(member)).toList(), running, now));
            more(plain.size()).ifPresent(lines::add);
        }
        List<StyledLine> causes = causes(campaign);
        if (!causes.isEmpty()) {
            lines.add(StyledLine.EMPTY);
            lines.addAll(causes);
        }
        Stream.concat(
                        nextActions(campaign).map(NextAction::commandLine),
                        detail.members().stream()
                                .filter(member -> member.state() == CampaignMember.State.FAILED)
                                .limit(MAX_CLUSTERS_WITH_ACTIONS)
                                .flatMap(member -> member.nextActions().stream()
                                        .map(action -> action.commandLine()
                                                .replace(member.clusterId(), member.clusterName()))))
                .distinct()
                .forEach(words -> lines.add(
                        StyledLine.of(command.apply(words), Style.BOLD).indented()));
        return lines;
    }

    /** Renders the unfinished campaigns, which are shown above the fleet's status. */
    public static List<StyledLine> underWay(List<Campaign> campaigns, UnaryOperator<String> command) {
        return campaigns.stream()
                .flatMap(campaign -> Stream.of(
                                Stream.of(headline(campaign)),
                                causes(campaign).stream().map(StyledLine::indented),
                                nextActions(campaign)
                                        .map(action -> StyledLine.of(command.apply(action.commandLine()), Style.BUSY)
                                                .indented()),
                                Stream.of(StyledLine.EMPTY))
                        .flatMap(Function.identity()))
                .toList();
    }

    /** Returns the published actions that answer the campaign's wait, and all of them once it has stopped. */
    private static Stream<NextAction> nextActions(Campaign campaign) {
        return campaign.cause() != null
                ? campaign.nextActions().stream()
                : Optional.ofNullable(campaign.waiting()).stream()
                        .flatMap(wait -> NextAction.resolving(wait.reason(), campaign.nextActions()).stream());
    }

    /** Renders the live board of a running campaign. */
    public static List<StyledLine> board(CampaignDetail detail, Instant now) {
        Campaign campaign = detail.campaign();
        List<StyledLine> lines = new ArrayList<>(List.of(StyledLine.EMPTY, headline(campaign)));
        campaign.currentWave()
                .ifPresent(wave -> lines.add(wave(wave, membersOf(wave, detail)).indented()));
        lines.addAll(causes(campaign));
        lines.addAll(members(
                detail.members().stream().filter(CampaignView::isNotable).toList(), Map.of(), now));
        return lines;
    }

    /** Renders the clusters that have failed or are straggling, and then the campaign's own cause. */
    public static List<StyledLine> problems(CampaignDetail detail) {
        List<StyledLine> lines = new ArrayList<>();
        List<CampaignMember> troubled = detail.members().stream()
                .filter(member -> member.state() == CampaignMember.State.FAILED
                        || member.state() == CampaignMember.State.STRAGGLING)
                .toList();
        troubled.stream()
                .limit(MAX_ROWS_PER_WAVE)
                .forEach(member -> Optional.ofNullable(member.note())
                        .ifPresent(note -> lines.addAll(CliText.explained(
                                StyledLine.of(member.clusterName() + " ")
                                        .plus(state(member))
                                        .plus(member.rolloutId() == null ? ":" : " in " + member.rolloutId() + ":"),
                                note.reason()))));
        more(troubled.size()).ifPresent(lines::add);
        lines.addAll(causes(detail.campaign()));
        return lines;
    }

    /** Renders a line such as {@code c-1a2b  spring  latest-patch  running  3 of 8 clusters done}. */
    public static StyledLine headline(Campaign campaign) {
        String name = campaign.spec().name();
        return StyledLine.of(campaign.id(), Style.BOLD)
                .plus("  " + (name == null ? "" : name + "  ") + target(campaign.spec()) + "  ")
                .plus(state(campaign))
                .plus("  " + campaign.progress().summary());
    }

    public static List<StyledLine> causes(Campaign campaign) {
        List<StyledLine> lines = new ArrayList<>();
        Optional.ofNullable(campaign.cause())
                .ifPresent(cause -> lines.addAll(CliText.explained(StyledLine.of("Cause:", Style.WARNING), cause)));
        Optional.ofNullable(campaign.waiting())
                .ifPresent(wait ->
                        lines.addAll(CliText.explained(StyledLine.of("Waiting:", Style.WARNING), wait.reason())));
        return lines;
    }

    private static boolean isNotable(CampaignMember member) {
        return switch (member.state()) {
            case ACTIVE, SOAKING, STRAGGLING, FAILED -> true;
            case PENDING, SUCCEEDED, UP_TO_DATE, SKIPPED, MISSED -> false;
        };
    }

    private static List<CampaignMember> membersOf(WaveState wave, CampaignDetail detail) {
        return detail.members().stream()
                .filter(member -> wave.name().equals(member.wave()))
                .toList();
    }

    private static StyledLine wave(WaveState wave, List<CampaignMember> members) {
        boolean notStarted = wave.startedAt() == null || members.isEmpty();
        return StyledLine.of(wave.name(), Style.BOLD)
                .plus("  "
                        + (notStarted
                                ? MessageText.count(wave.size(), "cluster")
                                : Campaign.Progress.of(members).summary())
                        + (wave.approvedBy() == null ? "" : ", approved by " + wave.approvedBy())
                        + terms(wave.awaitsApproval(), wave.soak()));
    }

    private static List<StyledLine> members(List<CampaignMember> members, Map<String, String> running, Instant now) {
        Table table = new Table();
        for (CampaignMember member : members) {
            Instant started = member.startedAt();
            String versions = running.getOrDefault(member.clusterId(), "");
            table.row(
                    member.clusterName(),
                    member.version() == null || member.version().equals(versions)
                            ? versions
                            : (versions + " (target " + member.version() + ")").strip(),
                    state(member),
                    started == null
                            ? ""
                            : CliText.elapsed(
                                    started,
                                    member.state() == CampaignMember.State.ACTIVE
                                                    || member.state() == CampaignMember.State.SOAKING
                                            ? now
                                            : member.since()),
                    StyledLine.of(requireNonNullElse(member.rolloutId(), ""), Style.DIM),
                    member.note() != null
                            ? CliText.message(member.note())
                            : member.totalDisruption()
                                    .map(DisruptionTotals::summary)
                                    .orElse(""));
        }
        return table.indentedLines();
    }

    private static String versionsOf(Cluster cluster) {
        return cluster.nodes().versions().keySet().stream()
                .sorted(Version.TEXT_ORDER)
                .collect(Collectors.joining(", ", "", cluster.problem() == null ? "" : ", last known"));
    }

    private static Optional<StyledLine> more(int rows) {
        return Optional.of(rows - MAX_ROWS_PER_WAVE)
                .filter(over -> over > 0)
                .map(over -> StyledLine.of("and " + over + " more; -o json has them all", Style.DIM)
                        .indented());
    }

    private static String terms(boolean approval, Duration soak) {
        return (approval ? ", after approval" : "")
                + (soak.isZero() ? "" : ", each soaks for " + MessageText.duration(soak));
    }

    private static String limits(CampaignSpec spec) {
        String perLabel = new TreeMap<>(spec.concurrencyPerLabel())
                .entrySet().stream()
                        .map(limit -> ", " + limit.getValue() + " for each " + limit.getKey())
                        .collect(Collectors.joining());
        return "At once: " + spec.concurrency() + perLabel + ". It halts "
                + (spec.maxFailures() == 0
                        ? "at the first failure."
                        : "if a canary or more than " + spec.maxFailures() + " fail.");
    }

    private static String target(CampaignSpec spec) {
        return CliText.target(spec.rollout())
                + spec.versions().stream().map(version -> ", " + version).collect(Collectors.joining());
    }

    private static StyledLine state(Campaign campaign) {
        return campaign.succeededWithout().map(CliText::finishedWithout).orElse(state(campaign.state()));
    }

    private static StyledLine state(CampaignMember member) {
        return member.hasSkippedNodes() ? CliText.finishedWithout("nodes") : state(member.state());
    }

    private static StyledLine state(Campaign.State state) {
        return StyledLine.of(
                state.wireName(),
                switch (state) {
                    case RUNNING -> Style.BUSY;
                    case PAUSED, ABORTING, EXPIRED -> Style.WARNING;
                    case HALTED, ABORTED, FAILED -> Style.BAD;
                    case SUCCEEDED -> Style.GOOD;
                });
    }

    private static StyledLine state(CampaignMember.State state) {
        return StyledLine.of(
                state.wireName(),
                switch (state) {
                    case PENDING -> Style.DIM;
                    case ACTIVE, SOAKING -> Style.BUSY;
                    case STRAGGLING, SKIPPED, MISSED -> Style.WARNING;
                    case FAILED -> Style.BAD;
                    case SUCCEEDED, UP_TO_DATE -> Style.GOOD;
                });
    }
}

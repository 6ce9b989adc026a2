package dev.slipway.cli.view;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.cli.terminal.Line;
import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.terminal.Table;
import dev.slipway.contracts.Words;
import dev.slipway.contracts.api.CampaignDetail;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.Campaign.WaveState;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.campaign.CampaignPlan;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.rollout.Finding;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Campaigns, their plans and their clusters. */
public final class CampaignView {
    /** Of a wave's clusters that need no attention. The JSON has them all. */
    private static final int ROWS_FOR_A_WAVE = 20;

    private CampaignView() {}

    public static List<Line> list(List<Campaign> campaigns, Instant now) {
        if (campaigns.isEmpty()) {
            return List.of(Line.of("No campaigns."));
        }
        Table table = new Table("ID", "NAME", "TARGET", "STATE", "WAVE", "DONE", "FAILED", "AGE");
        for (Campaign campaign : campaigns) {
            table.row(
                    campaign.id(),
                    Phrases.orNone(campaign.spec().name()),
                    target(campaign.spec()),
                    state(campaign.state()),
                    campaign.currentWave()
                            .filter(wave -> !campaign.state().isFinished())
                            .map(WaveState::name)
                            .orElse(Phrases.NONE),
                    campaign.progress().done() + "/" + campaign.progress().total(),
                    campaign.progress().failed(),
                    Phrases.elapsed(campaign.createdAt(), now));
        }
        return table.lines();
    }

    public static List<Line> plan(CampaignSpec spec, CampaignPlan plan) {
        List<Line> lines = new ArrayList<>();
        if (plan.size() > 0) {
            lines.add(Line.of(command(spec, plan), Style.BOLD));
            lines.add(Line.of(limits(spec), Style.DIM));
        }
        for (CampaignPlan.PlannedWave wave : plan.waves()) {
            lines.add(Line.EMPTY);
            lines.add(Line.of(wave.name(), Style.BOLD)
                    .plus("  " + Words.count(wave.clusters().size(), "cluster") + terms(wave.approval(), wave.soak())));
            Table table = new Table();
            wave.clusters().stream()
                    .limit(ROWS_FOR_A_WAVE)
                    .forEach(entry -> table.row(
                            entry.name(),
                            Phrases.orNone(entry.from()),
                            entry.to() == null ? "" : "to " + entry.to(),
                            Line.of(
                                    entry.waitsFor() == null
                                            ? ""
                                            : entry.waitsFor().wireName(),
                                    Style.WARNING)));
            lines.addAll(table.indentedLines());
            more(wave.clusters().size()).ifPresent(lines::add);
        }
        if (plan.size() > 0 && !plan.upToDate().isEmpty()) {
            lines.addAll(List.of(
                    Line.EMPTY, Line.of("Up to date already: " + Words.list(plan.upToDate()) + ".", Style.DIM)));
        }
        if (!plan.findings().isEmpty()) {
            lines.add(Line.EMPTY);
        }
        plan.findings()
                .forEach(finding -> lines.addAll(Phrases.explained(
                        Line.of(
                                finding.severity().wireName() + " "
                                        + finding.reason().code().wireName() + ":",
                                finding.severity() == Finding.Severity.BLOCKER ? Style.BAD : Style.WARNING),
                        finding.reason())));
        return lines;
    }

    public static String command(CampaignSpec spec, CampaignPlan plan) {
        String others =
                spec.versions().stream().map(version -> " or " + version).collect(Collectors.joining());
        return Phrases.command(spec.rollout(), Words.count(plan.size(), "cluster")) + others;
    }

    public static List<Line> show(CampaignDetail detail, Instant now) {
        Campaign campaign = detail.campaign();
        String reference = campaign.requester().externalRef();
        List<Line> lines = new ArrayList<>(List.of(
                headline(campaign),
                Line.of(
                        "Asked for by " + campaign.requester().title()
                                + (reference == null ? "" : " (" + reference + ")") + " "
                                + Phrases.ago(campaign.createdAt(), now)
                                + (campaign.state().isFinished()
                                        ? ""
                                        : "; it expires in " + Phrases.elapsed(now, campaign.expiresAt())),
                        Style.DIM),
                Line.of(limits(campaign.spec()), Style.DIM)));
        for (WaveState wave : campaign.waves()) {
            List<CampaignMember> members = membersOf(wave, detail);
            List<CampaignMember> plain =
                    members.stream().filter(member -> !isNotable(member)).toList();
            Set<CampaignMember> hidden =
                    Set.copyOf(plain.subList(Math.min(ROWS_FOR_A_WAVE, plain.size()), plain.size()));
            lines.addAll(List.of(Line.EMPTY, wave(wave, members)));
            lines.addAll(members(
                    members.stream().filter(member -> !hidden.contains(member)).toList(), now));
            more(plain.size()).ifPresent(lines::add);
        }
        List<Line> causes = causes(campaign);
        if (!causes.isEmpty()) {
            lines.add(Line.EMPTY);
            lines.addAll(causes);
        }
        return lines;
    }

    /** To stand above the fleet's status. */
    public static List<Line> underWay(List<Campaign> campaigns) {
        return campaigns.stream()
                .flatMap(campaign -> Stream.of(
                                Stream.of(headline(campaign)),
                                causes(campaign).stream().map(Line::indented),
                                Stream.of(Line.EMPTY))
                        .flatMap(Function.identity()))
                .toList();
    }

    /** For a terminal, while it goes on. */
    public static List<Line> board(CampaignDetail detail, Instant now) {
        Campaign campaign = detail.campaign();
        List<Line> lines = new ArrayList<>(List.of(Line.EMPTY, headline(campaign)));
        campaign.currentWave()
                .ifPresent(wave -> lines.add(wave(wave, membersOf(wave, detail)).indented()));
        lines.addAll(causes(campaign));
        lines.addAll(members(
                detail.members().stream().filter(CampaignView::isNotable).toList(), now));
        return lines;
    }

    /** What stands between a campaign and its success: the clusters that failed or straggle, and then its own cause. */
    public static List<Line> troubles(CampaignDetail detail) {
        List<Line> lines = new ArrayList<>();
        List<CampaignMember> troubled = detail.members().stream()
                .filter(member -> member.state() == CampaignMember.State.FAILED
                        || member.state() == CampaignMember.State.STRAGGLING)
                .toList();
        troubled.stream()
                .limit(ROWS_FOR_A_WAVE)
                .forEach(member -> Optional.ofNullable(member.note())
                        .ifPresent(note -> lines.addAll(Phrases.explained(
                                Line.of(member.clusterName() + " ")
                                        .plus(state(member.state()))
                                        .plus(member.rolloutId() == null ? ":" : " in " + member.rolloutId() + ":"),
                                note.reason()))));
        more(troubled.size()).ifPresent(lines::add);
        lines.addAll(causes(detail.campaign()));
        return lines;
    }

    /** {@code c-1a2b  spring  latest-patch  running  3 of 8 clusters done}. */
    public static Line headline(Campaign campaign) {
        String name = campaign.spec().name();
        return Line.of(campaign.id(), Style.BOLD)
                .plus("  " + (name == null ? "" : name + "  ") + target(campaign.spec()) + "  ")
                .plus(state(campaign.state()))
                .plus("  " + campaign.progress().tally());
    }

    public static List<Line> causes(Campaign campaign) {
        List<Line> lines = new ArrayList<>();
        Optional.ofNullable(campaign.cause())
                .ifPresent(cause -> lines.addAll(Phrases.explained(Line.of("Cause:", Style.WARNING), cause)));
        Optional.ofNullable(campaign.waiting())
                .ifPresent(wait -> lines.addAll(Phrases.explained(Line.of("Waiting:", Style.WARNING), wait.reason())));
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

    private static Line wave(WaveState wave, List<CampaignMember> members) {
        boolean untold = wave.startedAt() == null || members.isEmpty();
        return Line.of(wave.name(), Style.BOLD)
                .plus("  "
                        + (untold
                                ? Words.count(wave.size(), "cluster")
                                : Campaign.Progress.of(members).tally())
                        + (wave.approvedBy() == null ? "" : ", approved by " + wave.approvedBy())
                        + terms(wave.awaitsApproval(), wave.soak()));
    }

    private static List<Line> members(List<CampaignMember> members, Instant now) {
        Table table = new Table();
        for (CampaignMember member : members) {
            Instant started = member.startedAt();
            table.row(
                    member.clusterName(),
                    requireNonNullElse(member.version(), ""),
                    state(member.state()),
                    started == null
                            ? ""
                            : Phrases.elapsed(
                                    started,
                                    member.state() == CampaignMember.State.ACTIVE
                                                    || member.state() == CampaignMember.State.SOAKING
                                            ? now
                                            : member.since()),
                    Line.of(requireNonNullElse(member.rolloutId(), ""), Style.DIM),
                    Phrases.message(member.note()));
        }
        return table.indentedLines();
    }

    private static Optional<Line> more(int rows) {
        return Optional.of(rows - ROWS_FOR_A_WAVE)
                .filter(over -> over > 0)
                .map(over -> Line.of("and " + over + " more; -o json has them all", Style.DIM)
                        .indented());
    }

    private static String terms(boolean approval, Duration soak) {
        return (approval ? ", after approval" : "") + (soak.isZero() ? "" : ", each soaks for " + Words.duration(soak));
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
        return Phrases.target(spec.rollout())
                + spec.versions().stream().map(version -> ", " + version).collect(Collectors.joining());
    }

    private static Line state(Campaign.State state) {
        return Line.of(
                state.wireName(),
                switch (state) {
                    case RUNNING -> Style.BUSY;
                    case PAUSED, ABORTING, EXPIRED -> Style.WARNING;
                    case HALTED, ABORTED, FAILED -> Style.BAD;
                    case SUCCEEDED -> Style.GOOD;
                });
    }

    private static Line state(CampaignMember.State state) {
        return Line.of(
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

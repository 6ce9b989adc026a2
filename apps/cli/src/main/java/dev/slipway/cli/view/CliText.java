package dev.slipway.cli.view;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignAmendment;
import dev.slipway.contracts.fleet.NodeRole;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.remedy.SuggestedCommand;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.schedule.Schedule;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.Amendment;
import dev.slipway.contracts.spec.RolloutSpec;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The phrases and table cells that several views share. */
public final class CliText {
    public static final String NONE = "-";

    /** Follows a figure from a cluster that cannot be reached. */
    public static final String LAST_KNOWN = " (last known)";

    private static final DateTimeFormatter MOMENT = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

    private CliText() {}

    public static String elapsed(Instant from, Instant to) {
        return MessageText.elapsed(to.isBefore(from) ? Duration.ZERO : Duration.between(from, to));
    }

    /** Formats a time to the second. The zone is left out because it is the user's own. */
    public static String moment(Instant at, ZoneId zone) {
        return MOMENT.format(at.atZone(zone));
    }

    public static String ago(Instant then, Instant now) {
        return elapsed(then, now) + " ago";
    }

    public static String roles(List<NodeRole> roles) {
        return roles.isEmpty()
                ? "worker"
                : roles.stream().map(NodeRole::wireName).collect(Collectors.joining(","));
    }

    public static String orNone(@Nullable Object value) {
        return value == null ? NONE : value.toString();
    }

    /** Returns what follows a cluster's name in a headline, such as {@code to v1.33.7+rke2r3} or {@code restart}. */
    public static String purpose(RolloutSpec spec) {
        return (spec.action() instanceof Action.Upgrade ? "to " : "") + target(spec);
    }

    /** Returns the target, followed by the current hop unless that is the last one. */
    public static String target(Rollout rollout) {
        Version hop = rollout.stop();
        return target(rollout.spec())
                + (hop == null || hop.equals(rollout.route().getLast()) ? "" : ", now " + hop);
    }

    /** Returns the target in the short form for a table column. */
    public static String target(RolloutSpec spec) {
        return switch (spec.action()) {
            case Action.Upgrade upgrade -> upgrade.versionOrChannel();
            case Action.Job job -> jobIn(spec, job);
            case Action.RestartService restart -> "restart";
            case Action.RotateCertificates rotation -> "certificate rotation";
            case Action.Revert revert -> "revert of " + revert.node();
        };
    }

    public static String command(RolloutSpec spec, String cluster) {
        return switch (spec.action()) {
            case Action.Upgrade upgrade -> "Upgrade " + cluster + " to " + upgrade.versionOrChannel();
            case Action.Job job -> "Run the " + jobIn(spec, job) + " on " + cluster;
            case Action.RestartService restart -> "Restart the service on the nodes of " + cluster;
            case Action.RotateCertificates rotation -> "Rotate the certificates of " + cluster;
            case Action.Revert revert -> "Revert " + revert.title() + " in " + cluster;
        };
    }

    /**
     * Names the cluster in a suggested command that lacks it. The id of a rollout or a campaign is unique in an
     * installation, but a node's name is not.
     */
    public static String inCluster(String words, String cluster) {
        return SuggestedCommand.parse(words).inCluster(cluster).line();
    }

    /** Renders the reason that someone gave for a request, if they gave one. */
    static List<StyledLine> reasonOf(Requester requester) {
        return Stream.ofNullable(requester.reason())
                .map(reason -> StyledLine.of("Reason: " + reason, Style.DIM))
                .toList();
    }

    /** Renders what operators have changed since the rollout was accepted. */
    public static List<StyledLine> amendment(Rollout rollout) {
        return amended(requireNonNullElse(rollout.amendment(), Amendment.NONE).changesTo(rollout.spec()));
    }

    public static List<StyledLine> amendment(Campaign campaign) {
        return amended(
                requireNonNullElse(campaign.amendment(), CampaignAmendment.NONE).changesTo(campaign.spec()));
    }

    private static List<StyledLine> amended(List<String> changes) {
        return changes.stream()
                .map(change -> StyledLine.of("Amended: " + change, Style.DIM))
                .toList();
    }

    static String completedAction(RolloutSpec spec, String cluster) {
        return switch (spec.action()) {
            case Action.Upgrade upgrade -> "Upgraded " + cluster + " to " + upgrade.versionOrChannel();
            case Action.Job job -> "Ran the " + jobIn(spec, job) + " on " + cluster;
            case Action.RestartService restart -> "Restarted the service on the nodes of " + cluster;
            case Action.RotateCertificates rotation -> "Rotated the certificates of " + cluster;
            case Action.Revert revert -> "Reverted " + revert.title() + " in " + cluster;
        };
    }

    private static String jobIn(RolloutSpec spec, Action.Job job) {
        return spec.name() == null || spec.name().equals(job.version())
                ? job.title()
                : "job " + spec.name() + (job.version() == null ? "" : " " + job.version());
    }

    /** Turns a service's message into a sentence. One that begins with a node's name is not capitalized. */
    public static String sentence(String message) {
        return (message.startsWith("the ") ? "T" + message.substring(1) : message) + ".";
    }

    /** Renders a service's answer to a change. */
    public static StyledLine outcome(String message, boolean dryRun) {
        return StyledLine.of(sentence(message) + (dryRun ? " This was a dry run: nothing was changed." : ""));
    }

    public static String upgradePath(List<Version> hops) {
        return hops.stream().map(Version::toString).collect(Collectors.joining(", then "));
    }

    /** Returns the nodes that are done, as in {@code 3/8}. A rollout chooses its nodes only when it starts. */
    public static String fraction(Rollout rollout) {
        return rollout.startedAt() == null
                ? NONE
                : rollout.progress().done() + "/" + rollout.progress().total();
    }

    static String tally(Rollout.Progress progress) {
        return progress.done() + " of " + MessageText.count(progress.total(), "node") + " done"
                + (progress.failed() == 0 ? "" : ", " + progress.failed() + " failed")
                + (progress.skipped() == 0 ? "" : ", " + progress.skipped() + " skipped");
    }

    public static StyledLine state(Rollout rollout) {
        return rollout.succeededWithout().map(CliText::finishedWithout).orElse(state(rollout.state()));
    }

    static StyledLine finishedWithout(String skipped) {
        return StyledLine.of("finished, " + skipped + " skipped", Style.WARNING);
    }

    private static StyledLine state(Rollout.State state) {
        return StyledLine.of(
                state.wireName(),
                switch (state) {
                    case QUEUED -> Style.DIM;
                    case RUNNING -> Style.BUSY;
                    case PAUSED, ABORTING -> Style.WARNING;
                    case ABORTED -> Style.BAD;
                    case SUCCEEDED -> Style.GOOD;
                });
    }

    static String message(@Nullable Wait wait) {
        return wait == null ? "" : withLocalTime(wait.reason().message());
    }

    public static String withLocalTime(String message) {
        return withLocalTime(message, ZoneId.systemDefault());
    }

    /** Adds the local time at which a maintenance window opens, if the window's zone differs from the user's. */
    public static String withLocalTime(String message, ZoneId zone) {
        return message
                + Schedule.openingIn(message)
                        .filter(opening -> !opening.getOffset()
                                .equals(opening.withZoneSameInstant(zone).getOffset()))
                        .map(opening -> DateTimeFormatter.ofPattern("' ('EEE HH:mm' local time)'", Locale.ENGLISH)
                                .format(opening.withZoneSameInstant(zone)))
                        .orElse("");
    }

    /** Renders a reason after a label, with its remedy on the next line. */
    public static List<StyledLine> explained(StyledLine label, Reason reason) {
        StyledLine cause = label.plus(" " + withLocalTime(reason.message()));
        String remedy = reason.remedy();
        return remedy == null
                ? List.of(cause)
                : List.of(cause, StyledLine.of(remedy, Style.REMEDY).indented());
    }
}

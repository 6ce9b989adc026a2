package dev.slipway.cli.campaign;

import dev.slipway.cli.connection.GatewayConnection;
import dev.slipway.cli.flags.StartFlags;
import dev.slipway.cli.flags.Subcommand;
import dev.slipway.cli.progress.CampaignFollower;
import dev.slipway.cli.progress.FollowResult;
import dev.slipway.cli.report.Readiness;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.cli.view.CampaignView;
import dev.slipway.cli.view.DisruptionView;
import dev.slipway.client.CampaignClient;
import dev.slipway.client.ExitCode;
import dev.slipway.client.Failure;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.api.CampaignDetail;
import dev.slipway.contracts.api.CampaignRequest;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.campaign.CampaignPlan;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.report.ClusterReadiness;
import dev.slipway.contracts.report.ReadinessReport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a campaign from the CLI. It shows the plan, asks for confirmation, starts and follows the campaign, and reports
 * the outcome.
 */
public record CampaignFlow(Subcommand command, Shell shell, GatewayConnection connection) {
    /** The JSON or YAML result of a start. The campaign is null if nothing was started, and only a dry run has the readiness. */
    record Result(
            CampaignPlan plan,
            @Nullable Campaign campaign,
            List<CampaignMember> members,
            @Nullable ReadinessReport readiness) {
        Result(CampaignPlan plan, @Nullable Campaign campaign, List<CampaignMember> members) {
            this(plan, campaign, members, null);
        }
    }

    public ExitCode start(CampaignSpec spec, boolean again, StartFlags flags, @Nullable Duration timeout) {
        CampaignClient campaigns = new CampaignClient(connection.gateway());
        CampaignPlan plan = campaigns.plan(new CampaignRequest(spec));
        Optional<Campaign> last = campaigns.all().stream()
                .filter(campaign -> campaign.spec().isSameSeriesAs(spec))
                .findFirst();
        Optional<Campaign> same = last.filter(campaign -> campaign.answersRequestFor(spec, again)
                && campaign.asPreviousCampaign()
                        .map(precedent -> precedent.rulesOut(plan.targets()))
                        .orElse(true));
        if (same.isEmpty()
                && last.filter(campaign -> !campaign.state().isFinished()).isPresent()) {
            throw Failure.of(last.get().nameTaken());
        }
        if (same.isPresent()) {
            shell.err()
                    .print(StyledLine.of(same.get().id()
                            + (same.get().state().isFinished()
                                    ? " has run this already; --again runs it anew."
                                    : " is doing this already.")));
            return follow(
                    same.get(),
                    flags.noWait || flags.dryRun,
                    timeout,
                    detail -> new Result(plan, detail.campaign(), detail.members()));
        }
        command.textConsole(shell).print(CampaignView.plan(spec, plan));
        if (plan.refusal().isPresent() || plan.size() == 0) {
            return stopAt(plan);
        }
        if (flags.dryRun) {
            return dryRun(spec, plan);
        }
        flags.confirm(shell, CampaignView.command(spec, plan) + "?");
        Campaign started = campaigns
                .start(new CampaignRequest(spec, again, plan.fingerprint()))
                .campaign();
        if (started == null) {
            command.print(shell, new Result(plan, null, List.of()), List.of(StyledLine.of("Nothing is left to do.")));
            return ExitCode.DONE;
        }
        return follow(started, flags.noWait, timeout, detail -> new Result(plan, detail.campaign(), detail.members()));
    }

    /**
     * Follows the campaign and prints the result that {@code document} builds. With {@code noWait}, a running campaign
     * counts as success.
     */
    ExitCode follow(
            Campaign campaign, boolean noWait, @Nullable Duration timeout, Function<CampaignDetail, Object> document) {
        shell.interruption().defer();
        CampaignFollower.Result followed = noWait || campaign.state().isFinished()
                ? new CampaignFollower.Result(
                        FollowResult.Ending.IDLE, new CampaignClient(connection.gateway()).detail(campaign.id()))
                : CampaignFollower.follow(connection, shell, campaign, timeout);
        CampaignDetail detail = followed.detail();
        Campaign.State state = detail.campaign().state();
        command.print(
                shell,
                document.apply(detail),
                Stream.concat(
                                Stream.of(CampaignView.headline(detail.campaign())),
                                DisruptionView.of(detail.campaign()).stream())
                        .toList());
        shell.err().print(CampaignView.problems(detail));
        if (state == Campaign.State.RUNNING || state == Campaign.State.ABORTING) {
            shell.err()
                    .print(StyledLine.of(switch (followed.ending()) {
                                case IDLE -> "";
                                case INTERRUPTED -> "Interrupted. ";
                                case TIMED_OUT -> "Timed out. ";
                                case DISCONNECTED -> "The Slipway server cannot be reached. ";
                            }
                            + "The campaign goes on; to watch it: "
                            + connection.command("campaign watch " + campaign.id())));
        }
        if (followed.ending() == FollowResult.Ending.DISCONNECTED) {
            return ExitCode.UNAVAILABLE;
        }
        return state == Campaign.State.SUCCEEDED || (noWait && state == Campaign.State.RUNNING)
                ? ExitCode.DONE
                : ExitCode.UNFINISHED;
    }

    /** A cluster that cannot be checked only warns, because the campaign would go on without it until it is back. */
    private ExitCode dryRun(CampaignSpec spec, CampaignPlan plan) {
        ReadinessReport readiness = Readiness.check(shell, connection.gateway(), spec);
        List<StyledLine> lines = new ArrayList<>(List.of(StyledLine.EMPTY));
        lines.addAll(Readiness.lines(readiness));
        lines.add(StyledLine.of(
                "This was a dry run: nothing was changed. Each cluster gets its preflight again when it starts."));
        command.print(shell, new Result(plan, null, List.of(), readiness), lines);
        long unchecked = readiness.count(ClusterReadiness.State.UNCHECKED);
        if (unchecked > 0) {
            shell.err().warn(MessageText.count(unchecked, "cluster") + " could not be checked, and may yet be refused");
        }
        return readiness.count(ClusterReadiness.State.REFUSED) > 0 ? ExitCode.UNSAFE : ExitCode.DONE;
    }

    private ExitCode stopAt(CampaignPlan plan) {
        List<StyledLine> verdict = List.of(StyledLine.of("Nothing to do: " + MessageText.list(plan.upToDate())
                + (plan.upToDate().size() == 1 ? " is" : " are") + " up to date."));
        command.print(shell, new Result(plan, null, List.of()), plan.refusal().isPresent() ? List.of() : verdict);
        if (plan.refusal().isPresent()) {
            throw Failure.of(plan.refusal().get());
        }
        return ExitCode.DONE;
    }
}

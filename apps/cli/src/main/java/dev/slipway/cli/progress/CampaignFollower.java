package dev.slipway.cli.progress;

import dev.slipway.cli.connection.GatewayConnection;
import dev.slipway.cli.terminal.Console;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.cli.view.CampaignView;
import dev.slipway.client.CampaignClient;
import dev.slipway.contracts.api.CampaignDetail;
import dev.slipway.contracts.api.Change;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.event.Event;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Shows a campaign's progress until it finishes or stops, or until a timeout, Ctrl-C or a lost connection. */
public final class CampaignFollower {
    /** Why following ended, and the campaign's state at that time. */
    public record Result(FollowResult.Ending ending, CampaignDetail detail) {}

    private final Console console;
    private final EventLines eventLines = new EventLines(false, ZoneId.systemDefault());
    private final Map<String, CampaignMember> members = new HashMap<>();
    private Campaign campaign;
    private boolean synced;

    private CampaignFollower(Console console, Campaign campaign) {
        this.console = console;
        this.campaign = campaign;
    }

    public static Result follow(
            GatewayConnection connection, Shell shell, Campaign campaign, @Nullable Duration timeout) {
        CampaignFollower follower = new CampaignFollower(shell.err(), campaign);
        try (ChangeFeed feed = new ChangeFeed(
                () -> new CampaignClient(connection.gateway()).changes(campaign.id()), connection, shell)) {
            Instant deadline = timeout == null ? Instant.MAX : Instant.now().plus(timeout);
            return new Result(follower.awaitEnding(feed, deadline), follower.detail());
        } finally {
            shell.err().show(List.of());
        }
    }

    private FollowResult.Ending awaitEnding(ChangeFeed feed, Instant deadline) {
        while (true) {
            feed.next().forEach(this::apply);
            if (synced && campaign.state() != Campaign.State.RUNNING && campaign.state() != Campaign.State.ABORTING) {
                return FollowResult.Ending.IDLE;
            }
            if (synced && console.capabilities().live()) {
                console.show(CampaignView.board(detail(), Instant.now()));
            }
            Optional<FollowResult.Ending> earlyEnding =
                    feed.isLost() ? feed.reconnect(deadline) : feed.reasonToStop(deadline);
            if (earlyEnding.isPresent()) {
                return earlyEnding.get();
            }
        }
    }

    private void apply(Change change) {
        switch (change) {
            // This replica of the gateway may lag behind the one that answered the last request.
            case Change.Published(Campaign latest) ->
                campaign = latest.revision() >= campaign.revision() ? latest : campaign;
            case Change.Published(CampaignMember member) -> members.put(member.clusterId(), member);
            case Change.Published(Event event) -> printEvent(event);
            case Change.Synced() -> printInitialState();
            default -> {}
        }
    }

    private void printInitialState() {
        if (!synced && !console.capabilities().live()) {
            console.print(CampaignView.board(detail(), Instant.now()));
        }
        synced = true;
    }

    /** Prints an event, unless the live board shows it already. The board shows waits and the clusters in progress. */
    private void printEvent(Event event) {
        boolean onTheBoard = event instanceof Event.WaitStarted
                || (event instanceof Event.MemberChanged changed
                        && (changed.state() == CampaignMember.State.ACTIVE
                                || changed.state() == CampaignMember.State.SOAKING));
        if (!onTheBoard || !console.capabilities().live()) {
            eventLines.logged(event).ifPresent(console::print);
        }
        if (event instanceof Event.WaitStarted wait
                && wait.reason().remedy() != null
                && !console.capabilities().live()) {
            console.print(StyledLine.of(wait.reason().remedy(), Style.REMEDY).indented());
        }
    }

    private CampaignDetail detail() {
        return new CampaignDetail(
                campaign,
                members.values().stream()
                        .sorted(Comparator.comparingInt(CampaignMember::turn))
                        .toList());
    }
}

package dev.slipway.planner.campaign;

import static java.util.Objects.requireNonNull;

import dev.slipway.contracts.Message;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.ShortId;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.campaign.CampaignPlan;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.spec.Action;
import dev.slipway.protocol.command.CampaignPlannerCommand;
import dev.slipway.protocol.command.CampaignPlannerCommand.StartCampaign;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.command.CommandAdmission;
import dev.slipway.protocol.command.PolicyPlannerCommand;
import dev.slipway.protocol.state.CampaignCheckpoint;
import dev.slipway.protocol.task.ChannelQuery;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The mutable state of one decision: the pending requests, the answers to commands, and the campaign if it exists. */
final class CampaignContext {

    private final CampaignCheckpoint stored;
    private final FleetSnapshot fleet;
    private final List<StartCampaign> undecided;
    private final CommandAdmission admission;
    private final Map<String, ChannelQuery> queries = new TreeMap<>();
    private final List<Supplier<Message>> answers = new ArrayList<>();
    private @Nullable MutableCampaign campaign;
    private @Nullable ClusterCommandTracker commands;

    CampaignContext(CampaignState state, FleetSnapshot fleet) {
        this.stored = state.checkpoint();
        this.fleet = fleet;
        this.undecided = new ArrayList<>(stored.undecided());
        this.admission = new CommandAdmission("planner", stored.answered());
        Campaign accepted = state.campaign();
        if (accepted != null) {
            begin(accepted, state.members());
        }
    }

    FleetSnapshot fleet() {
        return fleet;
    }

    Optional<MutableCampaign> campaign() {
        return Optional.ofNullable(campaign);
    }

    MutableCampaign begin(Campaign accepted, List<CampaignMember> members) {
        campaign = new MutableCampaign(accepted, members, stored, fleet);
        commands = new ClusterCommandTracker(campaign, stored);
        return campaign;
    }

    /** The campaign must exist. */
    ClusterCommandTracker commands() {
        return requireNonNull(commands);
    }

    List<StartCampaign> undecided() {
        return undecided;
    }

    /** Admits each command once, and only before it expires. */
    boolean admits(CampaignPlannerCommand command) {
        return admission.admit(command, undecided.stream(), fleet.now(), reason -> refuse(command, reason));
    }

    /** Returns the campaign that an admitted command is for. A command for a campaign that does not exist is refused. */
    Optional<MutableCampaign> admitted(CampaignPlannerCommand command) {
        if (!admits(command)) {
            return Optional.empty();
        }
        if (campaign == null) {
            refuse(command, Reason.of(ReasonCode.CAMPAIGN_NOT_FOUND, "there is no campaign " + command.campaignId()));
        }
        return campaign();
    }

    boolean hasExpired(Command command) {
        return command.header().hasExpired(fleet.now());
    }

    /**
     * Asks the executor to resolve a channel, and returns empty until it has answered. The query is deleted unless
     * every decision repeats it.
     */
    Optional<ChannelQuery.Answer> ask(StartCampaign start, String subject, Action action, @Nullable Version running) {
        String id = "q-" + ShortId.of(start.header().id(), subject);
        queries.putIfAbsent(id, new ChannelQuery(stored.campaignId(), id, action, running));
        return fleet.channels().stream()
                .filter(answer -> answer.id().equals(id))
                .findFirst();
    }

    /** The answer is built at the end of the decision, so that it names the campaign's final revision. */
    void accept(
            CampaignPlannerCommand command,
            MutableCampaign subject,
            Supplier<String> message,
            @Nullable CampaignPlan plan) {
        answer(
                command,
                () -> new Event.CommandAccepted(
                        about(command),
                        message.get(),
                        command.header().id(),
                        subject.toRecord().revision(),
                        null,
                        plan));
    }

    /** Accepts a command that creates no campaign. */
    void accept(CampaignPlannerCommand command, String message, CampaignPlan plan) {
        tellPolicy(command, Reason.of(ReasonCode.NOTHING_SELECTED, message));
        answer(
                command,
                () -> new Event.CommandAccepted(
                        aboutNothing(command), message, command.header().id(), 0, null, plan));
    }

    void refuse(CampaignPlannerCommand command, Reason reason) {
        tellPolicy(command, reason);
        answer(
                command,
                () -> new Event.CommandRefused(
                        campaign == null ? aboutNothing(command) : about(command),
                        reason.message(),
                        command.header().id(),
                        reason,
                        null));
    }

    CampaignDecision decision() {
        List<String> remembered = admission.answeredIds();
        List<ChannelQuery> open = undecided.isEmpty() ? List.of() : List.copyOf(queries.values());
        CampaignState state = campaign == null
                ? new CampaignState(
                        new CampaignCheckpoint(
                                stored.campaignId(),
                                undecided,
                                Map.of(),
                                Map.of(),
                                List.of(),
                                List.of(),
                                List.of(),
                                0,
                                remembered,
                                null,
                                null,
                                List.of()),
                        null,
                        List.of(),
                        open)
                : new CampaignState(
                        commands().checkpoint(undecided, remembered), campaign.toRecord(), campaign.members(), open);
        List<Message> messages = Stream.<Message>concat(
                        campaign().stream().flatMap(each -> each.messages().stream()),
                        answers.stream().map(Supplier::get))
                .toList();
        Instant requeueAt = Stream.concat(
                        campaign().flatMap(MutableCampaign::requeueAt).stream(),
                        undecided.stream().map(start -> start.header().expiresAt()))
                .min(Comparator.naturalOrder())
                .orElse(null);
        return new CampaignDecision(state, messages, requeueAt);
    }

    /** A policy reads no events, and has to say why its clusters wait. */
    private void tellPolicy(CampaignPlannerCommand command, Reason reason) {
        if (command instanceof StartCampaign start && !start.policyTargets().isEmpty()) {
            answers.add(() -> new PolicyPlannerCommand.CampaignRefused(start.header(), start.campaignId(), reason));
        }
    }

    private void answer(CampaignPlannerCommand command, Supplier<Event> answer) {
        undecided.remove(command);
        admission.markAnswered(command.header().id());
        answers.add(answer::get);
    }

    private EventContext about(CampaignPlannerCommand command) {
        return EventContext.campaign(
                fleet.now(), stored.campaignId(), command.header().requester());
    }

    private EventContext aboutNothing(CampaignPlannerCommand command) {
        return EventContext.cluster(fleet.now(), null, null, command.header().requester());
    }
}

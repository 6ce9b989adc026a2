package dev.slipway.planner.state;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.remedy.RemedyCommands;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.planner.hold.MutableHold;
import dev.slipway.planner.rollout.MutableRollout;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.command.CommandAdmission;
import dev.slipway.protocol.command.PlannerCommand;
import dev.slipway.protocol.state.PlannerCheckpoint;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Collects the answers of one decision. They are built last, so that each names the revision that the decision ended
 * with.
 */
public final class CommandAnswers {

    private final String clusterId;
    private final @Nullable Cluster cluster;
    private final RemedyCommands remedies;
    private final Instant now;
    private final CommandAdmission admission;
    private final List<Supplier<Event>> answers = new ArrayList<>();

    CommandAnswers(PlannerCheckpoint checkpoint, @Nullable Cluster cluster, RemedyCommands remedies, Instant now) {
        this.remedies = remedies;
        this.clusterId = checkpoint.clusterId();
        this.cluster = cluster;
        this.now = now;
        this.admission = new CommandAdmission("planner", checkpoint.answered());
    }

    public CommandAdmission admission() {
        return admission;
    }

    public boolean hasAnswered(Command command) {
        return admission.hasAnswered(command);
    }

    public void accept(Command command, MutableRollout rollout, String message, @Nullable Plan plan) {
        Command.Header header = command.header();
        add(
                command,
                () -> new Event.CommandAccepted(
                        rollout.about(header.requester()),
                        message,
                        header.id(),
                        rollout.toRecord().revision(),
                        completed(plan, remedies.forRollout(rollout.id()))));
    }

    public void accept(Command command, MutableHold hold, String message) {
        Command.Header header = command.header();
        add(
                command,
                () -> new Event.CommandAccepted(
                        hold.about(header.requester()),
                        message,
                        header.id(),
                        hold.toRecord().revision(),
                        null));
    }

    /** Accepts a command that creates no rollout. */
    public void accept(Command command, String message, @Nullable Plan plan) {
        add(
                command,
                () -> new Event.CommandAccepted(
                        about(command),
                        message,
                        command.header().id(),
                        cluster == null ? 0 : cluster.revision(),
                        completed(plan, remediesFor(command))));
    }

    public void refuse(Command command, Reason reason, @Nullable Plan plan) {
        add(
                command,
                () -> new Event.CommandRefused(
                        about(command),
                        reason.message(),
                        command.header().id(),
                        remediesFor(command).complete(reason),
                        completed(plan, remediesFor(command))));
    }

    List<Event> events() {
        return answers.stream().map(Supplier::get).toList();
    }

    List<String> answeredIds() {
        return admission.answeredIds();
    }

    private void add(Command command, Supplier<Event> answer) {
        admission.markAnswered(command.header().id());
        answers.add(answer);
    }

    private RemedyCommands remediesFor(Command command) {
        return command instanceof PlannerCommand.ControlRollout control
                ? remedies.forRollout(control.rolloutId())
                : remedies;
    }

    private static @Nullable Plan completed(@Nullable Plan plan, RemedyCommands commands) {
        return plan == null
                ? null
                : plan.withNodesAndFindings(
                        plan.nodes(),
                        plan.findings().stream()
                                .map(finding -> new Finding(finding.severity(), commands.complete(finding.reason())))
                                .toList());
    }

    private EventContext about(Command command) {
        return EventContext.cluster(
                now,
                clusterId,
                cluster == null ? clusterId : cluster.name(),
                command.header().requester());
    }
}

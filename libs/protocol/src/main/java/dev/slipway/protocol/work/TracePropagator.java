package dev.slipway.protocol.work;

import dev.slipway.contracts.Message;
import dev.slipway.contracts.MessageTypes;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.token.Hold;
import dev.slipway.contracts.token.Token;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.task.ChannelQuery;
import dev.slipway.protocol.task.PasswordCheckRequest;
import dev.slipway.protocol.task.Report;
import dev.slipway.protocol.task.Task;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which trace each published record belongs to. Reconcilers are level-triggered, so the reconcile that publishes
 * a record says little about its cause. The work that the record is about does.
 *
 * <p>A rollout, hold or campaign keeps the trace of the command that started it, and passes it on to its tokens, tasks
 * and events. Their Kafka records carry the trace, so it survives a restart and reaches the other services.
 *
 * @param <T> the tracing library's trace context
 */
public final class TracePropagator<T> {
    /** Bounds the memory used for commands that are forwarded to another key, and so never answered here. */
    private static final int MAX_UNANSWERED = 200;

    private record RecordKey(Topic topic, String key) {
        static RecordKey of(StateRecord record) {
            return new RecordKey(MessageTypes.topicOf(record.getClass()), record.key());
        }
    }

    private final WorkIndex work;
    private final Supplier<Optional<T>> newTrace;
    private final SequencedMap<String, Optional<T>> unanswered = new LinkedHashMap<>();
    private final Map<RecordKey, T> traces = new HashMap<>();

    /** {@code newTrace} starts a trace for work that no command of this replica started, such as a Plan's rollout. */
    public TracePropagator(WorkIndex work, Supplier<Optional<T>> newTrace) {
        this.work = work;
        this.newTrace = newTrace;
    }

    public void commandReceived(Command command, Optional<T> trace) {
        unanswered.put(command.header().id(), trace);
        if (unanswered.size() > MAX_UNANSWERED) {
            unanswered.pollFirstEntry();
        }
    }

    public void commandAnswered(Event.Answer answer) {
        unanswered.remove(answer.commandId());
    }

    public void remember(StateRecord record, T trace) {
        if (isWork(record)) {
            traces.put(RecordKey.of(record), trace);
        }
    }

    public void forget(Topic topic, String key) {
        traces.remove(new RecordKey(topic, key));
    }

    /**
     * Returns the trace of each record and message of one commit, and remembers the traces of the work that it starts.
     *
     * @param handled the command that the commit completes
     */
    public Function<Message, Optional<T>> assign(
            @Nullable Command handled, List<? extends StateRecord> changed, List<? extends Message> messages) {
        List<Event.Answer> answers = messages.stream()
                .filter(Event.Answer.class::isInstance)
                .map(Event.Answer.class::cast)
                .toList();
        Optional<T> trigger = handled != null
                ? ofCommand(handled.header().id())
                : answers.size() == 1 ? ofCommand(answers.getFirst().commandId()) : Optional.empty();
        // A rollout is written after its tokens, but they need its trace.
        Stream.concat(
                        changed.stream().filter(TracePropagator::isTopLevelWork),
                        changed.stream().filter(TracePropagator::isWork))
                .filter(record -> of(record).isEmpty())
                .forEachOrdered(
                        record -> ofNewWork(record, answers, trigger).ifPresent(trace -> remember(record, trace)));
        var assigned = new IdentityHashMap<Message, Optional<T>>();
        changed.forEach(record -> assigned.put(record, of(record).or(() -> trigger)));
        messages.forEach(message -> assigned.put(message, ofMessage(message, answers, trigger)));
        return message -> assigned.getOrDefault(message, Optional.empty());
    }

    /** The trace of the work that the record is, belongs to or reports on. */
    public Optional<T> of(StateRecord record) {
        return switch (record) {
            case RolloutNode node -> ofId(Topic.ROLLOUTS, node.rolloutId());
            case CampaignMember ignored -> ofCampaign();
            case Report.TokenProgress report -> ofId(Topic.TOKENS, report.id());
            case Report report -> ofTask(report.id());
            case ChannelQuery.Answer answer -> ofTask(answer.id());
            case Task task -> ofTask(task.id());
            default -> Optional.ofNullable(traces.get(RecordKey.of(record)));
        };
    }

    public Optional<T> ofCommand(String id) {
        return unanswered.getOrDefault(id, Optional.empty());
    }

    /** The trace of the cluster's active rollout. */
    public Optional<T> ofActiveWork() {
        return work.activeRollout().flatMap(this::of);
    }

    private Optional<T> ofNewWork(StateRecord record, List<Event.Answer> answers, Optional<T> trigger) {
        return switch (record) {
            case Rollout rollout -> ofAnswerAbout(rollout.id(), answers).or(newTrace);
            case Hold hold ->
                ofAnswerAbout(hold.id(), answers).or(() -> trigger).or(newTrace);
            case Campaign campaign -> ofAnswerAbout(campaign.id(), answers).or(newTrace);
            case Token token -> ofRolloutOrHold(token.holder());
            // These collect what a command needs for its answer. All other tasks belong to a rollout.
            case Task.Preflight ignored -> ofWaitingCommand(answers, trigger);
            case Task.ResolveSpec ignored -> ofWaitingCommand(answers, trigger);
            case Task.ReviewPodDeletion ignored -> ofWaitingCommand(answers, trigger);
            case ChannelQuery ignored -> ofWaitingCommand(answers, trigger);
            case PasswordCheckRequest ignored -> ofWaitingCommand(answers, trigger);
            default -> ofActiveWork().or(() -> trigger);
        };
    }

    private Optional<T> ofWaitingCommand(List<Event.Answer> answers, Optional<T> trigger) {
        boolean commandWaits = answers.isEmpty() && !unanswered.isEmpty();
        return trigger.or(() -> commandWaits ? unanswered.lastEntry().getValue() : ofActiveWork());
    }

    private Optional<T> ofMessage(Message message, List<Event.Answer> answers, Optional<T> trigger) {
        return switch (message) {
            case Event.Answer answer -> ofCommand(answer.commandId());
            case Event event -> ofEvent(event, answers).or(() -> trigger);
            case Command command ->
                ofCommand(command.header().id()).or(this::ofCampaign).or(() -> trigger);
            default -> trigger;
        };
    }

    /** An event that is committed with an answer about the same work was caused by that command, as a pause is. */
    private Optional<T> ofEvent(Event event, List<Event.Answer> answers) {
        EventContext about = event.about();
        String subject = Stream.of(about.holdId(), Campaign.isId(work.key()) ? work.key() : about.rolloutId())
                .filter(Objects::nonNull)
                .findFirst()
                .orElse("");
        return ofAnswerAbout(subject, answers)
                .or(() -> ofRolloutOrHold(subject))
                .or(() -> work.tokenIdOf(event).flatMap(id -> ofId(Topic.TOKENS, id)))
                .or(() -> event instanceof Event.PasswordChecked ? ofPasswordCheck(about.node()) : Optional.empty())
                .or(this::ofCampaign);
    }

    private Optional<T> ofPasswordCheck(@Nullable String node) {
        return Stream.concat(
                        work.all(Task.CheckPassword.class),
                        work.all(PasswordCheckRequest.class).map(PasswordCheckRequest::check))
                .filter(check -> check.node().equals(node))
                .findFirst()
                .flatMap(this::of);
    }

    private Optional<T> ofAnswerAbout(String id, List<Event.Answer> answers) {
        return answers.stream()
                .filter(answer -> answer instanceof Event.CommandAccepted accepted
                        && (id.equals(accepted.about().rolloutId())
                                || id.equals(accepted.about().holdId())
                                || id.equals(accepted.about().campaignId())))
                .findFirst()
                .flatMap(answer -> ofCommand(answer.commandId()));
    }

    /** Holds are stored on the tokens topic. */
    private Optional<T> ofRolloutOrHold(String id) {
        return ofId(Topic.ROLLOUTS, id).or(() -> ofId(Topic.TOKENS, id));
    }

    private Optional<T> ofTask(String id) {
        return ofId(Topic.TASKS, id).or(() -> ofId(Topic.CHECK_ORDERS, id));
    }

    private Optional<T> ofCampaign() {
        return Optional.ofNullable(traces.get(new RecordKey(Topic.CAMPAIGNS, work.key())));
    }

    private Optional<T> ofId(Topic topic, String id) {
        return Optional.ofNullable(traces.get(new RecordKey(topic, work.key() + "/" + id)));
    }

    private static boolean isTopLevelWork(StateRecord record) {
        return record instanceof Rollout || record instanceof Hold || record instanceof Campaign;
    }

    private static boolean isWork(StateRecord record) {
        return isTopLevelWork(record)
                || record instanceof Token
                || record instanceof Task
                || record instanceof PasswordCheckRequest
                || record instanceof ChannelQuery;
    }
}

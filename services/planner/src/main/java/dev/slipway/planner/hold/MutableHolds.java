package dev.slipway.planner.hold;

import static java.util.Objects.requireNonNull;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.ShortId;
import dev.slipway.contracts.api.HoldRequest;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.mark.HoldClaim;
import dev.slipway.contracts.remedy.RemedyCommands;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.contracts.token.Hold;
import dev.slipway.contracts.token.Token;
import dev.slipway.planner.rollout.EventBuffer;
import dev.slipway.protocol.command.PlannerCommand;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A cluster's holds, in the order in which they were requested. */
public final class MutableHolds {
    private static final int MAX_FINISHED = 50;

    private final Map<String, MutableHold> byId = new LinkedHashMap<>();
    private final EventBuffer events;
    private final RemedyCommands remedies;

    public MutableHolds(List<Hold> stored, EventBuffer events, RemedyCommands remedies) {
        this.events = events;
        this.remedies = remedies;
        stored.stream().sorted(Hold.QUEUE_ORDER).forEach(this::add);
    }

    public Optional<MutableHold> withId(String id) {
        return Optional.ofNullable(byId.get(id));
    }

    /** Returns the hold that has, or had, this token. */
    public Optional<MutableHold> of(Token token) {
        return token.holdId().flatMap(this::withId).filter(hold -> hold.hasToken(token.id()));
    }

    public List<MutableHold> in(Hold.State state) {
        return byId.values().stream().filter(hold -> hold.state() == state).toList();
    }

    public List<MutableHold> unfinished() {
        return byId.values().stream().filter(hold -> !hold.state().isFinished()).toList();
    }

    /** Returns the node's holds, including finished ones. */
    public List<MutableHold> on(Node node) {
        return byId.values().stream()
                .filter(hold -> hold.request().nodeUid().equals(node.uid()))
                .toList();
    }

    /** The id is derived from the command's id, so a duplicate command cannot create a second hold. */
    public MutableHold queue(PlannerCommand.HoldNode command, Cluster cluster, Node node, String holder) {
        HoldRequest request = command.request();
        Duration renewalTimeout = command.patience();
        HoldClaim claim = new HoldClaim(idOf(command), holder, request.reason(), request.expected(), request.settle());
        MutableHold hold = add(
                claim,
                cluster,
                node,
                command.header().requester(),
                request.drain(),
                renewalTimeout == null ? null : new Hold.Unattended(events.now().plus(renewalTimeout)));
        events.add(new Event.HoldQueued(
                hold.about(),
                holder + " asks for " + node.name() + ": " + MessageText.excerpt(request.reason(), 1024),
                holder,
                request.reason(),
                request.expected()));
        return hold;
    }

    /** Adds a hold that only the cluster knows of. */
    public MutableHold inherit(HoldClaim claim, Cluster cluster, Node node) {
        return add(claim, cluster, node, Requester.SLIPWAY, DrainOptions.DEFAULT, null);
    }

    public static String idOf(PlannerCommand.HoldNode command) {
        return "h-" + ShortId.of(command.clusterId(), command.header().id());
    }

    /** Returns the records to store, without the oldest finished holds. */
    public List<Hold> records() {
        List<Hold> all = byId.values().stream().map(MutableHold::toRecord).toList();
        Set<String> forgotten = all.stream()
                .filter(stored -> stored.finishedAt() != null)
                .sorted(Comparator.comparing((Hold stored) -> requireNonNull(stored.finishedAt()))
                        .reversed())
                .skip(MAX_FINISHED)
                .map(Hold::id)
                .collect(Collectors.toSet());
        return all.stream().filter(stored -> !forgotten.contains(stored.id())).toList();
    }

    private MutableHold add(
            HoldClaim claim,
            Cluster cluster,
            Node node,
            Requester requester,
            DrainOptions drain,
            Hold.@Nullable Unattended unattended) {
        return add(new Hold(
                claim.hold(),
                cluster.id(),
                cluster.name(),
                node.name(),
                node.uid(),
                claim.holder(),
                claim.reason(),
                requester,
                placeInQueue(),
                claim.expected(),
                drain,
                claim.settle(),
                unattended,
                Hold.State.QUEUED,
                null,
                0,
                null,
                false,
                null,
                null,
                null,
                1,
                List.of()));
    }

    private MutableHold add(Hold stored) {
        MutableHold hold = new MutableHold(stored, events, remedies);
        byId.put(stored.id(), hold);
        return hold;
    }

    /** The queue is ordered by these times, so each is later than the last, whatever the clock says. */
    private Instant placeInQueue() {
        return byId.values().stream()
                .map(hold -> hold.request().requestedAt().plusNanos(1))
                .reduce(events.now(), BinaryOperator.maxBy(Comparator.naturalOrder()));
    }
}

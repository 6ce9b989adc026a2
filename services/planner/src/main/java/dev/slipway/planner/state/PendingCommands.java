package dev.slipway.planner.state;

import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.command.PlannerCommand;
import dev.slipway.protocol.state.PlannerCheckpoint;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The commands that have been admitted and not answered yet, in arrival order. */
public final class PendingCommands {
    private final List<PlannerCommand.StartRollout> starts;
    private final List<PlannerCommand.NodeCommand> nodeCommands;
    private final List<PlannerCommand.ControlRollout> evictions;
    private final List<PlannerCommand.CheckHosts> hostChecks;

    PendingCommands(PlannerCheckpoint checkpoint) {
        starts = new ArrayList<>(checkpoint.undecided());
        nodeCommands = new ArrayList<>(checkpoint.deferred());
        evictions = new ArrayList<>(checkpoint.evictions());
        hostChecks = new ArrayList<>(checkpoint.hostChecks());
    }

    public Stream<Command> all() {
        return Stream.of(starts(), nodeCommands(), evictions(), hostChecks()).flatMap(List::stream);
    }

    /** Returns the start requests, which wait for their preflight. */
    public List<PlannerCommand.StartRollout> starts() {
        return List.copyOf(starts);
    }

    /** Returns the hold and release requests, which wait for a current view of the cluster. */
    public List<PlannerCommand.NodeCommand> nodeCommands() {
        return List.copyOf(nodeCommands);
    }

    /** Returns the forced evictions, which wait for a review of Slipway's permission to delete the pod. */
    public List<PlannerCommand.ControlRollout> evictions() {
        return List.copyOf(evictions);
    }

    public void add(PlannerCommand.ControlRollout eviction) {
        evictions.add(eviction);
    }

    public List<PlannerCommand.CheckHosts> hostChecks() {
        return List.copyOf(hostChecks);
    }

    public void add(PlannerCommand.CheckHosts command) {
        hostChecks.add(command);
    }

    public void add(PlannerCommand.StartRollout command) {
        starts.add(command);
    }

    public void add(PlannerCommand.NodeCommand command) {
        nodeCommands.add(command);
    }

    public void replace(PlannerCommand.StartRollout command, PlannerCommand.StartRollout changed) {
        starts.set(starts.indexOf(command), changed);
    }

    public void remove(PlannerCommand.ControlRollout eviction) {
        evictions.remove(eviction);
    }

    public void remove(PlannerCommand.StartRollout command) {
        starts.remove(command);
    }

    public void remove(PlannerCommand.NodeCommand command) {
        nodeCommands.remove(command);
    }

    public void remove(PlannerCommand.CheckHosts command) {
        hostChecks.remove(command);
    }

    public void clear() {
        hostChecks.clear();
        starts.clear();
        nodeCommands.clear();
        evictions.clear();
    }
}

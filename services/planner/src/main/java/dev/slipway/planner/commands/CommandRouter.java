package dev.slipway.planner.commands;

import dev.slipway.planner.state.CommandAnswers;
import dev.slipway.planner.state.MutablePlannerState;
import dev.slipway.planner.tasks.ImageStagingTasks;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.command.PlannerCommand;
import java.util.stream.Stream;

/** Passes each command to its handler, unless it is a duplicate or has expired. */
public final class CommandRouter {
    private CommandRouter() {}

    public static void route(MutablePlannerState state, PlannerCommand command) {
        CommandAnswers answers = state.answers();
        Stream<Command> pending = state.pending().all();
        if (!answers.admission()
                .admit(command, pending, state.input().now(), reason -> answers.refuse(command, reason, null))) {
            return;
        }
        switch (command) {
            case PlannerCommand.StartRollout start -> RolloutStartHandler.enqueue(state, start);
            case PlannerCommand.ControlRollout control -> RolloutControlHandler.apply(state, control, false);
            case PlannerCommand.AmendRollout amend -> RolloutAmendHandler.apply(state, amend);
            case PlannerCommand.StageImages stage -> ImageStagingTasks.accept(state, stage);
            case PlannerCommand.NodeCommand request -> HoldRequestHandler.enqueue(state, request);
            case PlannerCommand.CheckHosts check -> HostCheckHandler.enqueue(state, check);
            case PlannerCommand.OverrideToken override -> TokenOverrideHandler.request(state, override);
            case PlannerCommand.HaltAfterRestore halt -> RestoreHalt.apply(state, halt);
        }
    }
}

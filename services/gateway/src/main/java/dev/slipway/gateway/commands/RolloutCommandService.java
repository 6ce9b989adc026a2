package dev.slipway.gateway.commands;

import static java.util.Objects.requireNonNull;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.api.Preview;
import dev.slipway.contracts.api.RolloutDetail;
import dev.slipway.contracts.api.RolloutRequest;
import dev.slipway.contracts.api.StartResult;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.spec.Amendment;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.contracts.spec.SecretFacts;
import dev.slipway.gateway.readmodel.FleetQueries;
import dev.slipway.gateway.readmodel.FleetReadModel;
import dev.slipway.gateway.refusal.ApiRefusal;
import dev.slipway.protocol.Ciphertext;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.command.PlannerCommand;
import dev.slipway.runtime.crypto.Cipher;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Starts and controls rollouts. As in the other command services, each {@code toCommand} authorizes and checks a request
 * and has no effect. The other methods send its result and wait for the answer.
 */
public final class RolloutCommandService {

    private final CommandDispatcher dispatcher;
    private final FleetReadModel readModel;
    private final Cipher cipher;
    private final RequiredReason requiredReason;

    public RolloutCommandService(CommandDispatcher dispatcher, FleetReadModel readModel, Cipher cipher) {
        this.cipher = cipher;
        this.dispatcher = dispatcher;
        this.readModel = readModel;
        this.requiredReason = new RequiredReason(readModel);
    }

    public Plan preview(String nameOrId, RolloutRequest request, CommandContext context) throws InterruptedException {
        return requireNonNull(
                dispatcher
                        .send(toCommand(dispatcher.header(context.requester()), nameOrId, request, true, context))
                        .plan(),
                "the planner's answer has no plan");
    }

    public StartResult start(String nameOrId, RolloutRequest request, CommandContext context)
            throws InterruptedException {
        PlannerCommand command = toCommand(dispatcher.header(context.requester()), nameOrId, request, false, context);
        Event.CommandAccepted answer = dispatcher.send(command, context.key());
        String id = answer.about().rolloutId();
        Rollout rollout = id == null
                ? null
                : dispatcher.awaitInReadModel(
                        command, answer, context, fleet -> fleet.rolloutAt(command.clusterId(), id, answer.revision()));
        return new StartResult(answer.message(), answer.plan(), rollout);
    }

    public RolloutDetail control(String id, RolloutControl control, @Nullable String reason, CommandContext context)
            throws InterruptedException {
        return change(
                toCommand(dispatcher.header(context.requester()), id, control, reason, false, context), id, context);
    }

    public RolloutDetail amend(String id, Amendment amendment, CommandContext context) throws InterruptedException {
        return change(toCommand(dispatcher.header(context.requester()), id, amendment, false, context), id, context);
    }

    public Preview previewAmendment(String id, Amendment amendment, CommandContext context)
            throws InterruptedException {
        return previewOf(toCommand(dispatcher.header(context.requester()), id, amendment, true, context));
    }

    public Preview previewControl(String id, RolloutControl control, @Nullable String reason, CommandContext context)
            throws InterruptedException {
        return previewOf(toCommand(dispatcher.header(context.requester()), id, control, reason, true, context));
    }

    public PlannerCommand toCommand(
            Command.Header header, String id, Amendment amendment, boolean dryRun, CommandContext context) {
        context.require(RequiredOperations.of(amendment));
        String clusterId =
                readModel.read(context.caller(), fleet -> fleet.rollout(id)).clusterId();
        if (!dryRun) {
            requiredReason.check("amending a rollout", null, context);
        }
        return new PlannerCommand.AmendRollout(header, clusterId, id, amendment, dryRun);
    }

    public PlannerCommand toCommand(
            Command.Header header,
            String id,
            RolloutControl control,
            @Nullable String reason,
            boolean dryRun,
            CommandContext context) {
        context.require(RequiredOperations.of(control));
        ApiRefusal.unlessValid(() -> control.validated(reason));
        String clusterId =
                readModel.read(context.caller(), fleet -> fleet.rollout(id)).clusterId();
        if (!dryRun) {
            requiredReason.check(control, reason, context);
        }
        return new PlannerCommand.ControlRollout(header, clusterId, id, control, reason, dryRun);
    }

    public PlannerCommand toCommand(
            Command.Header header, String nameOrId, RolloutRequest request, boolean dryRun, CommandContext context) {
        context.require(RequiredOperations.of(request));
        Cluster cluster = readModel.read(context.caller(), fleet -> fleet.cluster(nameOrId));
        VersionSuffixCheck.require(
                request.spec().action().target().stream(),
                List.of(cluster),
                readModel.read(context.caller(), FleetQueries::clusters));
        if (!dryRun) {
            requiredReason.check("starting a rollout", null, context);
        }
        Map<String, String> hashes = new HashMap<>();
        request.secrets().forEach(secret -> hashes.put(secret.name(), secret.hash()));
        if (hashes.size() < request.secrets().size()) {
            throw ApiRefusal.invalid("secrets: two have the same name");
        }
        RolloutSpec spec = request.spec().toBuilder()
                .secretFacts(new SecretFacts(hashes, List.copyOf(hashes.keySet())))
                .build();
        Ciphertext secrets = hashes.isEmpty()
                ? null
                : cipher.encrypt(Json.MAPPER.writeValueAsString(request.secrets()), cluster.id());
        return new PlannerCommand.StartRollout(
                header, cluster.id(), cluster.revision(), spec, secrets, request.again(), request.releases(), dryRun);
    }

    private RolloutDetail change(PlannerCommand command, String id, CommandContext context)
            throws InterruptedException {
        long revision = dispatcher.send(command, context.key()).revision();
        return dispatcher.awaitInReadModel(
                fleet -> fleet.rolloutAt(command.clusterId(), id, revision).map(fleet::detailOf));
    }

    private Preview previewOf(PlannerCommand command) throws InterruptedException {
        Event.CommandAccepted answer = dispatcher.send(command);
        return new Preview(answer.message(), answer.plan());
    }
}

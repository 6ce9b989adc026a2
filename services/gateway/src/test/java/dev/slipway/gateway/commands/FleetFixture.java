package dev.slipway.gateway.commands;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.Message;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.access.ApiRole;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.NodeSummary;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.gateway.caller.Caller;
import dev.slipway.gateway.readmodel.FleetReadModel;
import dev.slipway.gateway.refusal.ApiRefusal;
import dev.slipway.protocol.command.Command;
import dev.slipway.runtime.crypto.Cipher;
import dev.slipway.runtime.kafka.DecodedRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.function.Executable;

/** A read model and a dispatcher whose planner is played by the test. */
abstract class FleetFixture {
    static final String OLD = "v1.33.5+k3s1";
    static final String NEW = "v1.33.7+k3s1";
    static final CommandContext ADMIN = as("root", ApiRole.ADMIN, "");
    static final CommandContext ANN = as("ann", ApiRole.OPERATOR, "");

    final FleetReadModel readModel = new FleetReadModel(() -> false);
    final CommandDispatcher dispatcher =
            new CommandDispatcher(this::answer, readModel, Duration.ofSeconds(30), null, command -> {});
    final Command.Header header = dispatcher.header(Requester.SLIPWAY);
    final Cipher cipher = new Cipher(Cipher.newKey());
    final CampaignCommandService campaigns = new CampaignCommandService(dispatcher, readModel, cipher);

    Event.Answer plannerAnswers(Command command) {
        throw new AssertionError("sent " + command);
    }

    static CommandContext as(String name, ApiRole role, String selector) {
        return CommandContext.of(new Caller(name, role, Selector.parse(selector)));
    }

    static Cluster cluster(String name, String env, String version, Wait problem) {
        return new Cluster(
                "id-" + name,
                name,
                "",
                Map.of("env", env),
                Policy.NONE,
                new NodeSummary(1, 1, 1, Map.of(version, 1), 0),
                problem,
                Instant.EPOCH,
                1,
                null);
    }

    static <T> T json(String singleQuoted, Class<T> type) {
        return Json.MAPPER.readValue(singleQuoted.replace('\'', '"'), type);
    }

    static void assertRefused(ReasonCode code, Executable request) {
        assertThat(assertThrows(ApiRefusal.class, request).problem().reason().code())
                .isEqualTo(code);
    }

    void publish(Message... messages) {
        readModel.apply(
                Stream.of(messages).<DecodedRecord>map(DecodedRecord.Value::new).toList());
    }

    private void answer(Command command) {
        dispatcher.collectAnswers(List.of(new DecodedRecord.Value(plannerAnswers(command))));
    }
}

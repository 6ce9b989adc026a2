package dev.slipway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Requester;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

class ReasonFlagTest {
    private static final List<String> READ_ONLY_VERBS = List.of(
            "list",
            "show",
            "watch",
            "holds",
            "status",
            "manifest",
            "kubeconfig",
            "verify",
            "validate",
            "history",
            "readiness",
            "versions",
            "node-versions",
            "export",
            "audit",
            "whoami",
            "health",
            "topics",
            "acls",
            "completion");

    /** These run Slipway or handle its data folder, and add nothing to the history. */
    private static final List<String> WITHOUT_HISTORY = List.of(
            "slipway demo",
            "slipway serve",
            "slipway service",
            "slipway controller",
            "slipway crds",
            "slipway simulate",
            "slipway backup",
            "slipway restore",
            "slipway key rotate");

    @Test
    void everyCommandThatChangesSomethingTakesAReason() {
        assertThat(leavesOf(Slipway.commands(name -> true)))
                .filteredOn(command ->
                        !READ_ONLY_VERBS.contains(command.name()) && !WITHOUT_HISTORY.contains(command.qualifiedName()))
                .hasSizeGreaterThan(30)
                .allSatisfy(command -> assertThat(command.findOption("--reason"))
                        .as(command.qualifiedName())
                        .isNotNull());
    }

    @Test
    void aReasonThatIsBlankOrTooLongIsRefusedBeforeAnythingIsSent() {
        for (String reason : List.of(" ", "x".repeat(Requester.MAX_REASON_LENGTH + 1))) {
            CliRun.of(Map.of(), "cluster", "remove", "edge", "--reason", reason)
                    .assertRefused(2, "a reason must have 1 to 256 characters");
        }
    }

    private static Stream<CommandSpec> leavesOf(CommandLine command) {
        return command.getSubcommands().isEmpty()
                ? Stream.of(command.getCommandSpec())
                : command.getSubcommands().values().stream().flatMap(ReasonFlagTest::leavesOf);
    }
}

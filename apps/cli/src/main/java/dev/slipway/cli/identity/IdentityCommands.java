package dev.slipway.cli.identity;

import dev.slipway.cli.flags.ImageFlag;
import dev.slipway.cli.flags.ReasonFlag;
import dev.slipway.cli.progress.Polling;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.cli.view.CliText;
import dev.slipway.client.ExitCode;
import dev.slipway.client.Failure;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.api.CheckRequest;
import dev.slipway.contracts.api.Items;
import dev.slipway.contracts.api.Verification;
import dev.slipway.contracts.api.VerifyRequest;
import dev.slipway.contracts.identity.Identity;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "identity",
        description = "Show which machine is behind each node name, and check and repair node passwords.",
        footer = {
            "  slipway identity check --kubeconfig edge.yaml",
            "  slipway identity readmit worker-3 --reason 'password file lost'"
        },
        subcommands = {
            IdentityListCommand.class,
            IdentityCommands.Show.class,
            IdentityCommands.Check.class,
            IdentityCommands.Verify.class,
            ReadmitCommand.class,
            ForgetCommand.class,
            EnrollmentCommands.Enroll.class,
            EnrollmentCommands.IssueTicket.class,
            EnrollmentCommands.Revoke.class
        })
public final class IdentityCommands {
    private IdentityCommands() {}

    @Command(
            name = "show",
            description = "Show one identity, with its findings and its history.",
            footer = "  slipway identity show worker-3 --cluster edge-1")
    static final class Show extends IdentitySubcommand {
        @Parameters(
                paramLabel = "NODE",
                description = "The name of the node, in any letter case, with or without its node id.")
        private String node = "";

        @Override
        public ExitCode run(Shell shell) {
            String name = nodeName(node);
            try (Session session = connect(shell)) {
                Identity identity = session.gateway().identity(session.cluster().id(), name);
                print(shell, identity, IdentityView.show(identity, Instant.now(), ZoneId.systemDefault()));
            }
            return ExitCode.DONE;
        }
    }

    @Command(
            name = "check",
            description = {
                "Find the nodes whose password would lock them out at their next restart.",
                "A Job on each node compares its password file with its Secret, and changes nothing. It exits with 3 if a password does not match, and otherwise with 1 if one could not be checked."
            },
            footer = {
                "  slipway identity check --kubeconfig edge.yaml",
                "  slipway identity check worker-3 worker-4 --cluster edge-1"
            })
    static final class Check extends IdentitySubcommand {
        @Parameters(paramLabel = "NODE", description = "The nodes to check. Default: every node.")
        private List<String> nodes = new ArrayList<>();

        @Option(
                names = "--timeout",
                paramLabel = "DURATION",
                description = "Stop waiting after this long, and exit 1. Default: 10m.")
        private Duration timeout = Duration.ofMinutes(10);

        @Mixin
        private ImageFlag image = new ImageFlag();

        @Mixin
        private ReasonFlag reason = new ReasonFlag();

        @Override
        @Nullable
        String reason() {
            return reason.text();
        }

        @Override
        public ExitCode run(Shell shell) {
            CheckRequest request = Failure.checked(() -> new CheckRequest(nodes, image.image()));
            try (Session session = connect(shell)) {
                Wait problem = session.cluster().problem();
                if (problem != null) {
                    throw Failure.of(problem.reason());
                }
                String cluster = session.cluster().id();
                Set<String> chosen = session.gateway().check(cluster, request).items().stream()
                        .map(Identity::name)
                        .collect(Collectors.toSet());
                List<Identity> checked = shell.during(
                        "Checking the password of " + MessageText.count(chosen.size(), "node"),
                        () -> Polling.poll(
                                () -> session.gateway().identities(cluster).items().stream()
                                        .filter(identity -> chosen.contains(identity.name()))
                                        .toList(),
                                identities -> identities.stream().noneMatch(Identity::checking),
                                timeout));
                print(shell, new Items<>(checked), IdentityView.checked(checked, Instant.now()));
                if (checked.stream().anyMatch(identity -> identity.lockout().isPresent())) {
                    return ExitCode.UNSAFE;
                }
                return checked.stream().allMatch(IdentityView::isCleared) ? ExitCode.DONE : ExitCode.UNFINISHED;
            }
        }
    }

    @Command(
            name = "verify",
            description = {
                "Check a password from standard input against a node's current Secret.",
                "It exits with 3 if the password does not match."
            },
            footer = "  slipway identity verify worker-3 --cluster edge-1")
    static final class Verify extends IdentitySubcommand {
        @Parameters(paramLabel = "NODE", description = "The node whose password it should be.")
        private String node = "";

        @Override
        public ExitCode run(Shell shell) {
            String name = nodeName(node);
            // A character has at most four bytes, so a password that is truncated here is too long anyway.
            String password = shell.readSecret("Password of " + name + ": ", 8 * VerifyRequest.MAX_LENGTH);
            if (password.isBlank()) {
                throw Failure.badInput("standard input holds no password")
                        .withRemedy("pipe in the node's /etc/rancher/node/password");
            }
            VerifyRequest request = Failure.checked(() -> new VerifyRequest(password));
            try (Session session = connect(shell)) {
                Verification result = session.gateway().verify(session.cluster().id(), name, request);
                print(
                        shell,
                        result,
                        List.of(StyledLine.of(
                                CliText.sentence(result.message()), result.matches() ? Style.GOOD : Style.BAD)));
                return result.matches() ? ExitCode.DONE : ExitCode.UNSAFE;
            }
        }
    }
}

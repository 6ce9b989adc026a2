package dev.slipway.cli.identity;

import dev.slipway.cli.connection.ConnectionTarget;
import dev.slipway.cli.flags.ReasonFlag;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.cli.view.CliText;
import dev.slipway.client.ExitCode;
import dev.slipway.client.Failure;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.api.EnrollRequest;
import dev.slipway.contracts.api.NodePassword;
import dev.slipway.contracts.api.RevokeRequest;
import dev.slipway.contracts.api.Ticket;
import dev.slipway.contracts.api.TicketRequest;
import dev.slipway.contracts.identity.Identity;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code identity} subcommands for the node passwords that Slipway stores. */
final class EnrollmentCommands {
    private static final String WITH_NODE_ID =
            "Also assign a node id, for a machine that runs RKE2 or K3s with --with-node-id.";

    private EnrollmentCommands() {}

    @Command(
            name = "enroll",
            description = {
                "Generate and store a node's password, or print the stored one.",
                "Write it to /etc/rancher/node/password before the service starts, and the machine rejoins after every reinstall."
            },
            footer = "  slipway identity enroll worker-3 --cluster edge-1")
    static final class Enroll extends IdentitySubcommand {
        @Parameters(paramLabel = "NODE", description = "The name of the node. It need not have joined yet.")
        private String node = "";

        @Option(names = "--rotate", description = "Generate a new password, and invalidate the unused tickets.")
        private boolean rotate;

        @Option(names = "--with-node-id", description = WITH_NODE_ID)
        private boolean withNodeId;

        @Mixin
        private ReasonFlag reason = new ReasonFlag();

        @Override
        @Nullable
        String reason() {
            return reason.text();
        }

        @Override
        public ExitCode run(Shell shell) {
            String name = nodeName(node);
            try (Session session = connect(shell)) {
                NodePassword given =
                        session.gateway().enroll(session.cluster().id(), name, new EnrollRequest(rotate, withNodeId));
                print(shell, given, List.of(StyledLine.of(given.password())));
                if (given.nodeId() != null) {
                    shell.err()
                            .print(StyledLine.of("To join as " + given.node() + ", it also needs " + given.nodeId()
                                    + " in /etc/rancher/node/id."));
                }
                if (given.warning() != null) {
                    shell.err().print(CliText.explained(StyledLine.of("Warning:", Style.WARNING), given.warning()));
                }
            }
            return ExitCode.DONE;
        }
    }

    @Command(
            name = "ticket",
            description = {
                "Print a ticket with which a machine can fetch its own password, once.",
                "It is meant for cloud-init, and needs a Slipway server that the machine can reach."
            },
            footer = "  slipway identity ticket worker-3 --cluster edge-1 --valid-for 30m")
    static final class IssueTicket extends IdentitySubcommand {
        @Parameters(paramLabel = "NODE", description = "The name of the node. It is enrolled first if necessary.")
        private String node = "";

        @Option(
                names = "--valid-for",
                paramLabel = "DURATION",
                description = "Let the ticket expire after this long, which is 168h at most. Default: 1h.")
        private Duration validFor = TicketRequest.DEFAULT_VALIDITY;

        @Option(names = "--with-node-id", description = WITH_NODE_ID)
        private boolean withNodeId;

        @Mixin
        private ReasonFlag reason = new ReasonFlag();

        @Override
        @Nullable
        String reason() {
            return reason.text();
        }

        @Override
        public ExitCode run(Shell shell) {
            String name = nodeName(node);
            TicketRequest request = Failure.checked(() -> new TicketRequest(validFor, withNodeId));
            ConnectionTarget connectionTarget = place(shell);
            if (connectionTarget.isStandalone()) {
                throw Failure.badInput(
                                "a ticket needs a Slipway server, because a standalone command ends before a machine could redeem it")
                        .withRemedy("use `slipway identity enroll`, or start `slipway serve`");
            }
            try (Session session = connect(shell, connectionTarget)) {
                Ticket ticket = session.gateway().issueTicket(session.cluster().id(), name, request);
                print(shell, ticket, List.of(StyledLine.of(ticket.ticket())));
                shell.err()
                        .print(StyledLine.of("For " + MessageText.duration(validFor) + ", " + ticket.node()
                                + " can fetch its password once with:"));
                shell.err()
                        .print(StyledLine.of(
                                        "curl -fsS -X POST -H 'Authorization: Bearer TICKET' -H 'Accept: text/plain' URL/api/v1/enrollments",
                                        Style.BOLD)
                                .indented());
                if (withNodeId) {
                    shell.err()
                            .print(StyledLine.of("To join under that name, it also needs "
                                    + ticket.node().substring(ticket.node().lastIndexOf('-') + 1)
                                    + " in /etc/rancher/node/id."));
                }
            }
            return ExitCode.DONE;
        }
    }

    @Command(
            name = "revoke",
            description = {
                "Revoke a node's enrolled password and its tickets.",
                "The node's Secret no longer accepts the password. The node keeps running, but cannot rejoin until it is enrolled again."
            },
            footer = "  slipway identity revoke worker-3 --reason 'disk was stolen'")
    static final class Revoke extends IdentitySubcommand {
        @Parameters(paramLabel = "NODE", description = "The name of an enrolled node.")
        private String node = "";

        @Option(
                names = "--reason",
                required = true,
                paramLabel = "TEXT",
                description = "Record this reason in the history.")
        private String reason = "";

        @Override
        public ExitCode run(Shell shell) {
            String name = nodeName(node);
            RevokeRequest request = Failure.checked(() -> new RevokeRequest(reason));
            try (Session session = connect(shell)) {
                Identity identity = session.gateway().revoke(session.cluster().id(), name, request);
                print(
                        shell,
                        identity,
                        List.of(StyledLine.of("The password of " + identity.name() + " is revoked.", Style.GOOD)));
                Optional<Reason> unfinished = identity.findings().stream()
                        .filter(finding -> finding.code() == ReasonCode.SECRET_OUTDATED)
                        .findFirst();
                unfinished.ifPresent(finding ->
                        shell.err().print(CliText.explained(StyledLine.of("Warning:", Style.WARNING), finding)));
                return unfinished.isPresent() ? ExitCode.UNFINISHED : ExitCode.DONE;
            }
        }
    }
}

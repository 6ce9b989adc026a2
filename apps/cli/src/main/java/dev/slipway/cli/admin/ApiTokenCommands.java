package dev.slipway.cli.admin;

import dev.slipway.cli.connection.GatewayConnection;
import dev.slipway.cli.flags.ExpiryFlag;
import dev.slipway.cli.flags.ReasonFlag;
import dev.slipway.cli.flags.ReferenceFlag;
import dev.slipway.cli.flags.ServerFlags;
import dev.slipway.cli.flags.Subcommand;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.cli.view.AccessView;
import dev.slipway.client.AccessClient;
import dev.slipway.client.ExitCode;
import dev.slipway.client.Failure;
import dev.slipway.contracts.access.ApiRole;
import dev.slipway.contracts.access.ApiToken;
import dev.slipway.contracts.access.ApiTokenRequest;
import dev.slipway.contracts.access.IssuedApiToken;
import dev.slipway.contracts.api.Items;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Selector;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "api-token",
        description = "Create, list and revoke the API tokens with which people and programs call the server.",
        footer = {ApiTokenCommands.EXAMPLE, "  slipway api-token revoke ci"},
        subcommands = {ApiTokenCommands.Create.class, ApiTokenCommands.ListAll.class, ApiTokenCommands.Revoke.class})
public final class ApiTokenCommands {

    static final String EXAMPLE = "  slipway api-token create ci --role operator --selector env=staging";

    private static final String SUBJECT = "an API token";

    private ApiTokenCommands() {}

    @Command(
            name = "create",
            description = "Create a token, and print its secret. Slipway stores only a hash of it.",
            footer = EXAMPLE)
    static final class Create extends Subcommand {
        @Parameters(
                paramLabel = "NAME",
                description = "The name that the history shows for it. A name cannot be reused.")
        private String name = "";

        @Option(
                names = "--role",
                required = true,
                paramLabel = "ROLE",
                description =
                        "Give the token this role. A viewer reads; an operator also starts and controls work; an admin also manages clusters, passwords and tokens; an agent only answers hooks.")
        private ApiRole role = ApiRole.VIEWER;

        @Option(
                names = "--selector",
                paramLabel = "SELECTOR",
                description =
                        "Limit the token to the clusters with these labels. Default: all the clusters that you can see.")
        private @Nullable Selector selector;

        @Mixin
        private ExpiryFlag expiry = new ExpiryFlag();

        @Mixin
        private ReferenceFlag reference = new ReferenceFlag();

        @Mixin
        private ReasonFlag reason = new ReasonFlag();

        @Mixin
        private ServerFlags targetFlags = new ServerFlags();

        @Override
        public ExitCode run(Shell shell) {
            if (Selector.EVERYTHING.equals(selector)) {
                // This is usually an unset shell variable.
                throw Failure.badInput("--selector is empty")
                        .withRemedy("leave it out for a token that sees every cluster");
            }
            ApiTokenRequest request =
                    Failure.checked(() -> new ApiTokenRequest(name, role, selector, null, expiry.value()));
            try (GatewayConnection connection = targetFlags.connect(shell, reference.because(reason.text()), SUBJECT)) {
                IssuedApiToken issued = new AccessClient(connection.gateway()).create(request);
                shell.err().print(AccessView.created(issued.apiToken()));
                print(shell, issued, List.of(StyledLine.of(issued.secret())));
            }
            return ExitCode.DONE;
        }
    }

    @Command(name = "list", description = "List the active API tokens.", footer = "  slipway api-token list --all")
    static final class ListAll extends Subcommand {
        @Option(names = "--all", description = "Also list those that have expired or been revoked.")
        private boolean all;

        @Mixin
        private ServerFlags targetFlags = new ServerFlags();

        @Override
        public ExitCode run(Shell shell) {
            try (GatewayConnection connection = targetFlags.connect(shell, new ReferenceFlag(), SUBJECT)) {
                Instant now = Instant.now();
                List<ApiToken> tokens = new AccessClient(connection.gateway())
                        .tokens().stream()
                                .filter(token -> all || token.stateAt(now) == ApiToken.State.ACTIVE)
                                .toList();
                Map<String, String> clusterNames = connection.gateway().clusters(Selector.EVERYTHING).stream()
                        .collect(Collectors.toMap(Cluster::id, Cluster::name));
                print(shell, new Items<>(tokens), AccessView.list(tokens, clusterNames, now));
            }
            return ExitCode.DONE;
        }
    }

    @Command(
            name = "revoke",
            description =
                    "Revoke a token, with its sessions, its streams and the tokens that it created. Work that it started continues.",
            footer = "  slipway api-token revoke ci")
    static final class Revoke extends Subcommand {
        @Parameters(paramLabel = "NAME", description = "The token's name.")
        private String name = "";

        @Option(
                names = "--keep-created",
                description = "Do not revoke the tokens that it created. Use this when it is only being replaced.")
        private boolean keepCreated;

        @Mixin
        private ReferenceFlag reference = new ReferenceFlag();

        @Mixin
        private ReasonFlag reason = new ReasonFlag();

        @Mixin
        private ServerFlags targetFlags = new ServerFlags();

        @Override
        public ExitCode run(Shell shell) {
            if (name.startsWith(IssuedApiToken.PREFIX)) {
                throw Failure.badInput("that is a token's secret, and this needs its name")
                        .withRemedy("`slipway whoami` with that secret tells it");
            }
            Failure.checked(() -> ApiTokenRequest.checkName(name));
            try (GatewayConnection connection = targetFlags.connect(shell, reference.because(reason.text()), SUBJECT)) {
                AccessClient access = new AccessClient(connection.gateway());
                ApiToken token = access.revoke(name, keepCreated);
                print(shell, token, AccessView.revoked(token));
                revokedWith(token, access)
                        .forEach(other -> textConsole(shell)
                                .print(StyledLine.of(
                                        "So is " + other.name() + ", which " + other.createdBy() + " made.")));
            }
            return ExitCode.DONE;
        }

        private static List<ApiToken> revokedWith(ApiToken token, AccessClient access) {
            try {
                return access.tokens().stream()
                        .filter(other -> !other.name().equals(token.name())
                                && Objects.equals(other.revokedAt(), token.revokedAt())
                                && Objects.equals(other.revokedBy(), token.revokedBy()))
                        .toList();
            } catch (Failure cannotList) {
                // The caller's own token may have been revoked with it. The revocation has succeeded, and the history
                // lists them all.
                return List.of();
            }
        }
    }
}

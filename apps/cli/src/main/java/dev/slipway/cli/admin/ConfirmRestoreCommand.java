package dev.slipway.cli.admin;

import dev.slipway.cli.connection.ConnectionTarget;
import dev.slipway.cli.connection.GatewayConnection;
import dev.slipway.cli.connection.TargetOptions;
import dev.slipway.cli.flags.ReasonFlag;
import dev.slipway.cli.flags.ReferenceFlag;
import dev.slipway.cli.flags.Subcommand;
import dev.slipway.cli.flags.TargetFlags;
import dev.slipway.cli.flags.YesFlag;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.cli.terminal.Table;
import dev.slipway.client.AccessClient;
import dev.slipway.client.ExitCode;
import dev.slipway.client.Failure;
import dev.slipway.contracts.api.RestoreConfirmation;
import dev.slipway.contracts.api.RestoreConfirmation.TokenChoice;
import dev.slipway.contracts.api.RestoreReview;
import dev.slipway.contracts.api.RestoreReview.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "confirm-restore",
        description = {
            "Show what a restore has brought back, and let Slipway work again.",
            "Unfinished work stays paused or halted until you resume it."
        },
        footer = {
            "  slipway confirm-restore --data-dir /var/lib/slipway --dry-run",
            "  slipway confirm-restore --data-dir /var/lib/slipway --api-tokens keep"
        })
public final class ConfirmRestoreCommand extends Subcommand {

    private static final String EFFECTS = """
            The backup lacks all that was aborted, revoked, removed or frozen since. With the confirmation:
              Campaigns halt and rollouts pause. Holds fail unless their nodes are handed over.
              Plans and watched folders may start new work.
              Sessions and tickets from before now are void.
              Enrolled passwords are kept. End one first with `slipway identity revoke`.
              API tokens and FleetLock URLs go by --api-tokens. End one first with `slipway api-token revoke`.
            """;

    @Option(
            names = "--api-tokens",
            paramLabel = "CHOICE",
            description =
                    "Choose to keep or revoke all the restored named API tokens and FleetLock URLs. Required if the backup has any.")
    private @Nullable TokenChoice apiTokens;

    @Option(names = "--dry-run", description = "Show what the restore has brought back, and confirm nothing.")
    private boolean dryRun;

    @Mixin
    private YesFlag yes = new YesFlag();

    @Mixin
    private ReferenceFlag reference = new ReferenceFlag();

    @Mixin
    private ReasonFlag reason = new ReasonFlag();

    @Mixin
    private TargetFlags targetFlags = new TargetFlags();

    @Override
    public ExitCode run(Shell shell) {

        TargetOptions target = targetFlags.target(null);
        ConnectionTarget connectionTarget = ConnectionTarget.of(target, ConnectionTarget.Need.RECORDS, shell);
        try (GatewayConnection connection =
                reference.because(reason.text()).connector(shell, target).openWithoutRegistering(connectionTarget)) {
            AccessClient access = new AccessClient(connection.gateway());
            RestoreReview review = access.restoreReview();
            if (!review.unconfirmed()) {
                print(shell, review, List.of(StyledLine.of("No restore waits for a confirmation.")));
            } else if (dryRun) {
                print(shell, review, linesOf(review));
            } else {
                textConsole(shell).print(linesOf(review));
                RestoreReview after = access.confirmRestore(ask(shell, review));
                print(
                        shell,
                        after,
                        List.of(StyledLine.of(
                                after.unconfirmed()
                                        ? "Confirmed. Now remove the setting slipway.restore.unconfirmed, and restart every service."
                                        : "Confirmed. `slipway status` shows what waits for you.")));
            }
        }
        return ExitCode.DONE;
    }

    private RestoreConfirmation ask(Shell shell, RestoreReview review) {
        boolean hasTokens = review.items().stream()
                .anyMatch(item -> item.kind() == Kind.API_TOKEN || item.kind() == Kind.FLEETLOCK_URL);
        if (hasTokens && apiTokens == null) {
            throw Failure.badInput("the backup has API tokens, which may have been revoked since")
                    .withRemedy("nothing was changed; give --api-tokens keep or --api-tokens revoke");
        }
        if (!yes.confirms(shell, "Confirm the restore?")) {
            throw Failure.badInput("the restore was not confirmed")
                    .withRemedy(shell.canAsk() ? "nothing was changed" : "nobody is there to ask, so give --yes");
        }
        return new RestoreConfirmation(Objects.requireNonNullElse(apiTokens, TokenChoice.KEEP));
    }

    private static List<StyledLine> linesOf(RestoreReview review) {
        List<StyledLine> lines = new ArrayList<>();
        if (review.items().isEmpty()) {
            lines.add(StyledLine.of("The backup has no unfinished work and no named credential."));
        } else {
            Table table = new Table("KIND", "NAME", "CLUSTER", "DETAIL");
            review.items()
                    .forEach(item -> table.row(
                            item.kind().wireName(),
                            item.name(),
                            Objects.requireNonNullElse(item.cluster(), "-"),
                            item.detail()));
            lines.add(StyledLine.of("The restore has brought back:", Style.BOLD));
            lines.addAll(table.indentedLines());
        }
        lines.add(StyledLine.EMPTY);
        EFFECTS.lines().map(StyledLine::of).forEach(lines::add);
        return lines;
    }
}

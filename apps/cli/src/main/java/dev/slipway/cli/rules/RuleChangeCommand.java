package dev.slipway.cli.rules;

import dev.slipway.cli.connection.GatewayConnection;
import dev.slipway.cli.flags.IgnoredYesFlag;
import dev.slipway.cli.flags.ReasonFlag;
import dev.slipway.cli.flags.ReferenceFlag;
import dev.slipway.cli.flags.ServerFlags;
import dev.slipway.cli.flags.Subcommand;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.view.CliText;
import dev.slipway.client.ExitCode;
import dev.slipway.client.Failure;
import dev.slipway.client.RuleClient;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.Validation;
import dev.slipway.contracts.api.RuleChange;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The base class of the subcommands that change a rule or a policy. Each returns once the change binds. */
abstract class RuleChangeCommand extends Subcommand {
    @Mixin
    private ReferenceFlag reference = new ReferenceFlag();

    @Mixin
    private ServerFlags server = new ServerFlags();

    @Mixin
    IgnoredYesFlag ignoredYes = new IgnoredYesFlag();

    abstract @Nullable String reason();

    /** Checks the flags before anything is sent, and throws {@link IllegalArgumentException} for a bad value. */
    abstract Function<RuleClient, RuleChange> request();

    boolean isDryRun() {
        return false;
    }

    @Override
    public final ExitCode run(Shell shell) {
        Function<RuleClient, RuleChange> request = Failure.checked(this::request);
        // The history's copy of a reason has a lower limit than the rule's own.
        String why = Optional.ofNullable(reason())
                .map(text -> MessageText.excerpt(text, Requester.MAX_REASON_LENGTH - "...".length()))
                .orElse(null);
        try (GatewayConnection connection = server.connect(shell, reference.because(why), "this command")) {
            RuleChange change = request.apply(new RuleClient(connection.gateway()));
            print(shell, change, List.of(CliText.outcome(change.message(), isDryRun())));
        }
        return ExitCode.DONE;
    }

    static String checkedName(String what, String name) {
        Validation.name(what, name);
        return name;
    }

    /** A change whose reason may be left out. */
    abstract static class OptionalReason extends RuleChangeCommand {
        @Mixin
        private ReasonFlag reason = new ReasonFlag();

        @Override
        final @Nullable String reason() {
            return reason.text();
        }
    }

    /** A change that others will run into, and so has to say why. */
    abstract static class RequiredReason extends RuleChangeCommand {
        @Option(
                names = "--reason",
                required = true,
                paramLabel = "TEXT",
                description = "Record this reason in the history, and show it to whoever the change concerns.")
        private String reason = "";

        @Override
        final String reason() {
            return reason;
        }
    }
}

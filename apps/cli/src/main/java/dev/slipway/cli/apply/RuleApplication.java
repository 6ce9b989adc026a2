package dev.slipway.cli.apply;

import dev.slipway.cli.flags.StartFlags;
import dev.slipway.cli.flags.Subcommand;
import dev.slipway.cli.terminal.Console;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.client.ExitCode;
import dev.slipway.client.Failure;
import dev.slipway.client.RuleClient;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.api.Items;
import dev.slipway.contracts.api.RuleChange;
import dev.slipway.contracts.rules.FleetFreeze;
import dev.slipway.formats.rules.RuleDocuments;
import dev.slipway.server.tasks.RuleStep;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Applies settings, freezes and upgrade policies on behalf of {@code apply}. It stops at the first that is refused. */
record RuleApplication(Subcommand command, Shell shell, RuleClient client) {
    /** One item of the JSON or YAML result. */
    record Applied(
            String kind,
            @Nullable String name,
            String message,
            @Nullable FleetFreeze freeze) {}

    ExitCode apply(RuleDocuments rules, StartFlags start) {
        if (start.isInteractive()) {
            send(rules, true, shell.err());
            start.confirm(shell, "Apply " + MessageText.count(rules.documents().size(), "document") + "?");
        }
        List<Applied> applied = send(rules, start.dryRun, command.textConsole(shell));
        command.print(
                shell,
                new Items<>(applied),
                start.dryRun ? List.of(StyledLine.of("This was a dry run: nothing was changed.")) : List.of());
        return ExitCode.DONE;
    }

    private List<Applied> send(RuleDocuments rules, boolean dryRun, Console console) {
        List<Applied> applied = new ArrayList<>();
        for (RuleStep step : RuleStep.of(rules, client, dryRun)) {
            try {
                RuleChange change = step.request().get();
                console.print(StyledLine.of(step.title() + ":", Style.BOLD).plus(" " + change.message()));
                applied.add(new Applied(step.kind(), step.name(), change.message(), change.freeze()));
            } catch (Failure failure) {
                String message = step.title() + ": " + failure.message();
                if (dryRun || applied.isEmpty()) {
                    throw failure.reason()
                            .map(reason ->
                                    Failure.of(new Reason(reason.code(), message, reason.objects(), reason.remedy())))
                            .orElse(failure);
                }
                // The exit codes of a refusal promise that nothing has changed.
                throw new Failure(
                        ExitCode.UNFINISHED,
                        message + " (the documents before it were applied)",
                        failure.remedy().orElse(null));
            }
        }
        return applied;
    }
}

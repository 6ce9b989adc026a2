package dev.slipway.cli.rules;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.cli.terminal.Shell;
import dev.slipway.client.Failure;
import dev.slipway.client.RuleClient;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.api.RuleChange;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rules.FleetRules;
import dev.slipway.contracts.rules.FleetSettings;
import dev.slipway.contracts.rules.Slot;
import dev.slipway.formats.text.ScheduleSyntax;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "fleet",
        description = "Show and change what the installation requires of all work.",
        footer = {"  slipway fleet set --per-label site=1 --require-reason", "  slipway fleet show"},
        subcommands = {FleetCommands.Show.class, FleetCommands.Change.class})
public final class FleetCommands {
    private FleetCommands() {}

    @Command(
            name = "show",
            description = "Show the installation's settings, and the clusters that have a slot under its limits.",
            footer = "  slipway fleet show")
    static final class Show extends RuleQueryCommand {
        /** The JSON or YAML result. */
        record Result(FleetSettings settings, List<Slot> slots) {}

        @Override
        void show(Shell shell, RuleClient client) {
            FleetRules rules = client.rules();
            print(shell, new Result(rules.settings(), rules.slots()), RulesView.settings(rules, Instant.now()));
        }
    }

    @Command(
            name = "set",
            description =
                    "Change the installation's settings. Those that no option names stay as they are. It needs an admin.",
            footer = {
                "  slipway fleet set --per-label site=1 --require-approval",
                "  slipway fleet set --per-label site=none --end-of-life v1.35=2027-06-30"
            })
    static final class Change extends RuleChangeCommand.OptionalReason {
        @Option(
                names = "--per-label",
                paramLabel = "KEY=N|KEY=none",
                description =
                        "Work on at most N clusters at once that share a value of the label KEY, across all campaigns and rollouts. The value none removes the limit. May be repeated.")
        private Map<String, String> perLabel = new HashMap<>();

        @Option(
                names = "--require-reason",
                negatable = true,
                description = "Refuse to start, change or continue work without a reason.")
        private @Nullable Boolean requireReason;

        @Option(
                names = "--require-approval",
                negatable = true,
                description =
                        "Make each new rollout and campaign wait until someone other than its requester approves it.")
        private @Nullable Boolean requireApproval;

        @Option(
                names = "--end-of-life",
                paramLabel = "MINOR=DATE|MINOR=none",
                description =
                        "Report this date as the end of a minor's support, as in v1.35=2027-06-30. The value none returns to the Kubernetes project's date. May be repeated.")
        private Map<String, String> endOfLife = new HashMap<>();

        @Option(
                names = "--dry-run",
                description = "Say what would change, or why it would be refused, and change nothing.")
        private boolean dryRun;

        @Override
        boolean isDryRun() {
            return dryRun;
        }

        @Override
        Function<RuleClient, RuleChange> request() {

            if (perLabel.isEmpty() && endOfLife.isEmpty() && requireReason == null && requireApproval == null) {
                throw Failure.badInput("nothing to change")
                        .withRemedy("give --per-label, --require-reason, --require-approval or --end-of-life");
            }
            endOfLife.keySet().forEach(Version::checkMinorName);
            appliedTo(FleetSettings.NONE);
            return client -> client.set(appliedTo(client.rules().settings()), dryRun);
        }

        private FleetSettings appliedTo(FleetSettings current) {
            return Failure.checked(() -> new FleetSettings(
                    merged(current.concurrencyPerLabel(), perLabel, Change::limit),
                    requireNonNullElse(requireReason, current.requireReason()),
                    requireNonNullElse(requireApproval, current.requireApproval()),
                    merged(current.endOfLife(), endOfLife, ScheduleSyntax::date)));
        }

        private static <T> Map<String, T> merged(
                Map<String, T> current, Map<String, String> changes, Function<String, T> parser) {
            Map<String, T> all = new HashMap<>(current);
            changes.forEach(
                    (key, text) -> all.compute(key, (same, before) -> text.equals("none") ? null : parser.apply(text)));
            return all;
        }

        private static int limit(String text) {
            if (!text.matches("\\d{1,9}")) {
                throw new IllegalArgumentException("'" + MessageText.excerpt(text, 80)
                        + "' is not a limit: expected a number of clusters, or none");
            }
            return Integer.parseInt(text);
        }
    }
}

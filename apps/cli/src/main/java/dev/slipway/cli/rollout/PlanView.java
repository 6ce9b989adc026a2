package dev.slipway.cli.rollout;

import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.cli.terminal.Table;
import dev.slipway.cli.view.CliText;
import dev.slipway.cli.view.FindingsView;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.fleet.NodeRole;
import dev.slipway.contracts.rollout.DrainForecast;
import dev.slipway.contracts.rollout.OutageForecast;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.schedule.Window;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.EffectiveGroupSpec;
import dev.slipway.contracts.spec.Gates;
import dev.slipway.contracts.spec.Hooks;
import dev.slipway.contracts.spec.RolloutSpec;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Renders the plan of a rollout. */
public final class PlanView {
    /** This many rows are enough to show the order. {@code -o json} has them all. */
    private static final int MAX_ROWS = 40;

    private PlanView() {}

    /** Renders the whole plan. The findings come last, so that the blockers are what stays on the screen. */
    public static List<StyledLine> of(String cluster, Plan plan, Instant now, PodListView pods) {
        List<StyledLine> lines = new ArrayList<>();
        if (!plan.nodes().isEmpty()) {
            lines.add(StyledLine.of(CliText.command(plan.spec(), cluster), Style.BOLD));
            lines.add(StyledLine.EMPTY);
            lines.addAll(nodes(plan));
            lines.add(StyledLine.EMPTY);
            lines.addAll(terms(plan, now));
            lines.addAll(WayBackView.of(plan));
            lines.addAll(pods.of(plan));
            OutageForecast.of(plan).map(OutageForecastView::of).ifPresent(lines::addAll);
            lines.addAll(FindingsView.passed(plan));
        }
        if (!plan.toLabel().isEmpty()) {
            lines.add(StyledLine.of("Note:", Style.DIM)
                    .plus(" " + MessageText.list(plan.toLabel()) + " will only be labelled as done"));
        }
        if (!plan.inherited().isEmpty()) {
            lines.add(StyledLine.of("Note:", Style.WARNING)
                    .plus(" another run has taken " + MessageText.list(plan.inherited())
                            + " out of service, to be brought back first"));
        }
        for (Plan.LeftOut leftOut : plan.leftOut()) {
            lines.add(StyledLine.of("Left out:", Style.WARNING)
                    .plus(" " + leftOut.name() + ": " + leftOut.reason().message()));
        }
        lines.addAll(FindingsView.of(plan));
        return lines;
    }

    private static List<StyledLine> nodes(Plan plan) {
        boolean zoned = plan.nodes().stream().anyMatch(node -> node.zone() != null);
        boolean grouped = !plan.spec().groups().isEmpty();
        boolean forecast = plan.nodes().stream().anyMatch(node -> node.drain() != null);
        Table table = new Table(
                "BATCH",
                "NODE",
                "ROLES",
                grouped ? "GROUP" : "",
                zoned ? "ZONE" : "",
                "VERSION NOW",
                forecast ? "DRAIN" : "");
        plan.nodes().stream()
                .limit(MAX_ROWS)
                .forEach(node -> table.row(
                        node.batch(),
                        node.name(),
                        CliText.roles(node.roles()),
                        grouped ? CliText.orNone(node.group()) : "",
                        zoned ? CliText.orNone(node.zone()) : "",
                        node.version(),
                        drain(node.drain())));
        List<StyledLine> lines = new ArrayList<>(table.indentedLines());
        if (plan.nodes().size() > MAX_ROWS) {
            lines.add(StyledLine.of(
                            "and " + (plan.nodes().size() - MAX_ROWS) + " more; -o json lists them all", Style.DIM)
                    .indented());
        }
        return lines;
    }

    private static StyledLine drain(@Nullable DrainForecast drain) {
        if (drain == null) {
            return StyledLine.EMPTY;
        }
        ReasonCode blocker = drain.blockedBy();
        return StyledLine.of(MessageText.count(drain.evictions(), "pod"))
                .plus(blocker == null ? "" : ", held by " + blocker.wireName(), Style.WARNING);
    }

    /** Describes the snapshot. If a server gets none, the findings say why. */
    private static String snapshot(Plan plan) {
        List<NodeRole> roles =
                plan.nodes().stream().flatMap(node -> node.roles().stream()).toList();
        if (!plan.takesSnapshot()) {
            return roles.isEmpty() ? "none, as no server is among these nodes" : "none";
        }
        return (roles.contains(NodeRole.ETCD) ? "of etcd" : "of the datastore") + ", before the first server"
                + (plan.route().isEmpty() ? "" : " of each hop");
    }

    private static List<StyledLine> terms(Plan plan, Instant now) {
        RolloutSpec spec = plan.spec();
        List<EffectiveGroupSpec> groups = spec.effectiveGroups().stream()
                .filter(terms ->
                        plan.nodes().stream().anyMatch(node -> Objects.equals(node.group(), terms.groupName())))
                .toList();
        Table table = new Table();
        if (!plan.route().isEmpty()) {
            table.row(
                    StyledLine.of("Upgrade path", Style.DIM),
                    CliText.upgradePath(plan.route()) + "; every node at each hop");
        }
        table.row(StyledLine.of("Order", Style.DIM), order(plan));
        table.row(StyledLine.of("Snapshot", Style.DIM), snapshot(plan));
        rows(
                table,
                "Drain",
                groups,
                terms -> terms.drain().enabled()
                        ? "up to " + MessageText.duration(terms.drain().timeout()) + " a node"
                        : "none: pods stay where they are");
        table.row(
                StyledLine.of("Image", Style.DIM),
                spec.action() instanceof Action.Restart && plan.image() == null
                        ? "one that is on each node already"
                        : CliText.orNone(plan.image()));
        if (spec.action() instanceof Action.Upgrade upgrade && upgrade.channel() != null) {
            table.row(StyledLine.of("Channel", Style.DIM), upgrade.channel());
        }
        rows(
                table,
                "Prepare",
                groups,
                terms -> terms.jobTemplate(null).prepareImage(spec.action()).orElse(""));
        Optional.of(gates(spec.gates()))
                .filter(words -> !words.isEmpty())
                .ifPresent(words -> table.row(StyledLine.of("Gates", Style.DIM), words));
        rows(table, "Hooks", groups, terms -> hooks(terms.hooks()));
        rows(
                table,
                "Window",
                groups,
                terms -> terms.windows().stream().map(Window::toString).collect(Collectors.joining("; ")));
        rows(
                table,
                "Starts",
                groups,
                terms -> terms.closureAt(now)
                        .map(closed -> "not now: "
                                + CliText.withLocalTime(closed.reason().message()))
                        .orElse(""));
        rows(
                table,
                "Soak",
                groups,
                terms -> terms.soak().isZero() ? "" : MessageText.duration(terms.soak()) + " after each node");
        totals(table, plan, now);
        return table.indentedLines();
    }

    private static void totals(Table table, Plan plan, Instant now) {
        Optional.ofNullable(plan.estimate())
                .ifPresent(estimate -> table.row(
                        StyledLine.of("Likely time", Style.DIM),
                        CliText.elapsed(now, now.plus(estimate.duration())) + ", going by "
                                + MessageText.count(estimate.basedOn(), "earlier node")));
        Optional.ofNullable(plan.auto())
                .ifPresent(auto ->
                        table.row(StyledLine.of("Faster", Style.DIM), "--worker-concurrency auto " + auto.summary()));
        if (plan.done().size() > 0) {
            table.row(
                    StyledLine.of("Up to date", Style.DIM),
                    MessageText.count(plan.done().size(), "node") + ": " + MessageText.list(plan.done()));
        }
        if (!plan.notSelected().isEmpty()) {
            table.row(
                    StyledLine.of("Not selected", Style.DIM),
                    MessageText.count(plan.notSelected().size(), "node") + ": " + MessageText.list(plan.notSelected()));
        }
    }

    /** Adds one row if all node groups have the same value, and otherwise a row for each group that has one. */
    private static void rows(
            Table table, String label, List<EffectiveGroupSpec> groups, Function<EffectiveGroupSpec, String> words) {
        boolean alike = groups.stream().map(words).distinct().count() == 1;
        groups.stream()
                .limit(alike ? 1 : MAX_ROWS)
                .filter(terms -> !words.apply(terms).isEmpty())
                .forEach(terms -> table.row(
                        StyledLine.of(label, Style.DIM), (alike ? "" : terms.groupName() + ": ") + words.apply(terms)));
    }

    private static String gates(Gates gates) {
        return Stream.concat(
                        Stream.ofNullable(gates.alerts()).map(gate -> "no alert firing at " + gate.url()),
                        gates.conditions().stream()
                                .map(gate -> gate.subject() + " has " + gate.condition() + "=" + gate.wantedStatus()))
                .collect(Collectors.joining("; "));
    }

    private static String hooks(Hooks hooks) {
        return Stream.of(
                        Stream.of("approval for each node").filter(unused -> hooks.approval()),
                        hooks.preDrain().stream().map(hook -> hook.name() + " before the drain"),
                        hooks.postAction().stream().map(hook -> hook.name() + " after the action"))
                .flatMap(Function.identity())
                .collect(Collectors.joining(", "));
    }

    private static String order(Plan plan) {
        long workers =
                plan.nodes().stream().filter(node -> node.roles().isEmpty()).count();
        long servers = plan.nodes().size() - workers;
        return Stream.of(stage(servers, "server", 1), stage(workers, "worker", plan.workerLimit()))
                .filter(stage -> !stage.isEmpty())
                .collect(Collectors.joining(", then "));
    }

    private static String stage(long count, String noun, int limit) {
        if (count < 2) {
            return count == 0 ? "" : MessageText.count(count, noun);
        }
        return MessageText.count(count, noun) + (limit == 1 ? " one" : " up to " + limit) + " at a time";
    }
}

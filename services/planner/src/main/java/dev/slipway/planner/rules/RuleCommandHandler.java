package dev.slipway.planner.rules;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.command.RuleCommand;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rules.DeniedVersion;
import dev.slipway.contracts.rules.FleetFreeze;
import dev.slipway.contracts.rules.FleetRules;
import dev.slipway.contracts.rules.FleetSettings;
import dev.slipway.contracts.rules.FreezeSpec;
import dev.slipway.protocol.command.RulePlannerCommand;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out what one command does to the fleet's rules. */
record RuleCommandHandler(FleetRules rules, Collection<Cluster> clusters, EventContext about) {
    private static final int MAX_ACTIVE_FREEZES = 200;
    private static final int MAX_FREEZES = 1000;
    private static final int MAX_EXEMPTIONS = 200;
    private static final int MAX_DENIED = 200;

    sealed interface Result {}

    record Refused(Reason reason) implements Result {}

    /** The command was a dry run, or asked for what is so already. */
    record Unchanged(String message) implements Result {}

    record Changed(FleetRules rules, Event event) implements Result {}

    Result apply(RulePlannerCommand command) {
        return switch (command.request()) {
            case RuleCommand.AddFreeze add ->
                unlessDryRun(
                        add.dryRun(),
                        addFreeze(add.spec(), add.spec().idFor(command.header().id())));
            case RuleCommand.LiftFreeze lift ->
                onActiveFreeze(
                        lift.freeze(), freeze -> lift(freeze, lift.reason() == null ? by().reason() : lift.reason()));
            case RuleCommand.ExemptRollout exempt -> onActiveFreeze(exempt.freeze(), freeze -> exempt(freeze, exempt));
            case RuleCommand.DenyVersion deny -> deny(deny);
            case RuleCommand.AllowVersion allow -> allow(allow);
            case RuleCommand.SetSettings set -> unlessDryRun(set.dryRun(), setSettings(set));
        };
    }

    private Result addFreeze(FreezeSpec spec, String id) {
        Optional<FleetFreeze> same = freeze(id).filter(known -> known.spec().equals(spec));
        if (same.isPresent()) {
            return new Unchanged("the freeze " + id
                    + (same.get().isActiveAt(about.at())
                            ? " is in force already"
                            : " has ended; to set it again, change its name or its reason"));
        }
        if (spec.until() != null && !spec.until().isAfter(about.at())) {
            return invalid("a freeze must end in the future, and " + spec.until() + " is past");
        }
        if (rules.freezes().stream()
                                .filter(freeze -> freeze.isActiveAt(about.at()))
                                .count()
                        >= MAX_ACTIVE_FREEZES
                && !spec.clusters().equals(Selector.EVERYTHING)) {
            return new Refused(Reason.of(ReasonCode.QUEUE_FULL, MAX_ACTIVE_FREEZES + " freezes are in force already")
                    .withRemedy("lift some, or freeze all clusters"));
        }
        FleetFreeze freeze = new FleetFreeze(id, spec, by(), about.at(), List.of(), null);
        long matching = clusters.stream()
                .filter(cluster -> spec.clusters().matches(cluster.labels()))
                .count();
        String message = "the freeze " + id + " stops " + spec.scope() + " (" + (matching == 0 ? "none" : matching)
                + " now) " + freeze.duration() + MessageText.reasonSuffix(spec.reason());
        return UnknownLabels.in(spec.clusters(), clusters)
                .<Result>map(Refused::new)
                .orElseGet(() -> with(freeze, new Event.FreezeAdded(about, message, freeze)));
    }

    private Result lift(FleetFreeze freeze, @Nullable String reason) {
        FleetFreeze lifted = new FleetFreeze(
                freeze.id(),
                freeze.spec(),
                freeze.requester(),
                freeze.createdAt(),
                freeze.exemptions(),
                new FleetFreeze.Lifted(by(), reason, about.at()));
        return with(
                lifted,
                new Event.FreezeLifted(
                        about,
                        by().title() + " lifted the freeze " + freeze.id() + MessageText.reasonSuffix(reason),
                        lifted));
    }

    private Result exempt(FleetFreeze freeze, RuleCommand.ExemptRollout request) {
        if (freeze.exempts(request.rollout())) {
            return new Unchanged(request.rollout() + " is exempt from the freeze " + freeze.id() + " already");
        }
        if (freeze.exemptions().size() >= MAX_EXEMPTIONS) {
            return invalid("a freeze may have " + MAX_EXEMPTIONS + " exemptions at most; lift it instead");
        }
        FleetFreeze next = new FleetFreeze(
                freeze.id(),
                freeze.spec(),
                freeze.requester(),
                freeze.createdAt(),
                plus(
                        freeze.exemptions(),
                        new FleetFreeze.Exemption(request.rollout(), by(), request.reason(), about.at())),
                null);
        return with(
                next,
                new Event.FreezeExempted(
                        about.inRollout(request.rollout()),
                        by().title() + " let " + request.rollout() + " through the freeze " + freeze.id()
                                + MessageText.reasonSuffix(request.reason()),
                        next));
    }

    private Result deny(RuleCommand.DenyVersion request) {
        Version version = request.version();
        if (rules.deniedVersions().stream().anyMatch(denied -> denied.version().equals(version))) {
            return new Unchanged(version + " is denied already");
        }
        if (rules.deniedVersions().size() >= MAX_DENIED) {
            return invalid(MAX_DENIED + " versions are denied already; allow some that are out of date");
        }
        DeniedVersion denied = new DeniedVersion(version, request.reason(), by(), about.at());
        long running = clusters.stream()
                .filter(cluster -> cluster.versions().stream().anyMatch(denied.asRule()::covers))
                .count();
        return new Changed(
                new FleetRules(rules.freezes(), plus(rules.deniedVersions(), denied), rules.settings(), rules.slots()),
                new Event.VersionDenied(
                        about,
                        by().title() + " denied " + version
                                + (running == 0 ? "" : ", which runs in " + MessageText.count(running, "cluster"))
                                + MessageText.reasonSuffix(request.reason()),
                        version));
    }

    private Result allow(RuleCommand.AllowVersion request) {
        Version version = request.version();
        List<DeniedVersion> others = rules.deniedVersions().stream()
                .filter(denied -> !denied.version().equals(version))
                .toList();
        FleetRules next = new FleetRules(rules.freezes(), others, rules.settings(), rules.slots());
        String wider = next.denialOf(version)
                .map(denied -> "; it is covered by the denial of " + denied.version())
                .orElse("");
        return others.equals(rules.deniedVersions())
                ? new Refused(Reason.of(ReasonCode.RULE_NOT_FOUND, "there is no denial of exactly " + version + wider)
                        .withRemedy("see `slipway version list`"))
                : new Changed(
                        next,
                        new Event.VersionAllowed(
                                about,
                                by().title() + " took back the denial of " + version
                                        + MessageText.reasonSuffix(request.reason()) + wider,
                                version));
    }

    private Result setSettings(RuleCommand.SetSettings request) {
        FleetSettings settings = request.settings();
        if (settings.equals(rules.settings())) {
            return new Unchanged("the installation has these settings already");
        }
        Set<String> limited = new TreeSet<>(settings.concurrencyPerLabel().keySet());
        Stream<String> unlabelled = limited.stream().flatMap(key -> {
            long count = clusters.stream()
                    .filter(cluster -> !cluster.labels().containsKey(key))
                    .count();
            return count == 0
                    ? Stream.empty()
                    : Stream.of("the label " + key + " is missing on " + MessageText.count(count, "cluster")
                            + ", and all without it share one limit");
        });
        List<String> phrases =
                Stream.concat(settings.describe().stream(), unlabelled).toList();
        String message = "the installation's settings become: "
                + (phrases.isEmpty() ? "no limits and no requirements" : String.join("; ", phrases))
                + (request.reason() == null ? "" : " (" + MessageText.excerpt(request.reason(), 1024) + ")");
        return UnknownLabels.among(
                        limited.stream()
                                .filter(key ->
                                        !rules.settings().concurrencyPerLabel().containsKey(key)),
                        clusters)
                .<Result>map(Refused::new)
                .orElseGet(() -> new Changed(
                        new FleetRules(rules.freezes(), rules.deniedVersions(), settings, rules.slots()),
                        new Event.FleetSettingsChanged(about, message, settings)));
    }

    private Result onActiveFreeze(String id, Function<FleetFreeze, Result> change) {
        return freeze(id)
                .map(freeze -> freeze.isActiveAt(about.at())
                        ? change.apply(freeze)
                        : new Unchanged("the freeze " + id + " has ended already"))
                .orElseGet(() -> new Refused(Reason.of(ReasonCode.RULE_NOT_FOUND, "there is no freeze " + id)
                        .withRemedy("see `slipway freeze list`")));
    }

    private Optional<FleetFreeze> freeze(String id) {
        return rules.freezes().stream().filter(freeze -> freeze.id().equals(id)).findFirst();
    }

    /** The oldest freeze that has ended makes room once there are too many. */
    private Changed with(FleetFreeze freeze, Event event) {
        List<FleetFreeze> all = new ArrayList<>(rules.freezes());
        all.removeIf(other -> other.id().equals(freeze.id()));
        all.stream()
                .filter(other -> all.size() >= MAX_FREEZES && !other.isActiveAt(about.at()))
                .findFirst()
                .ifPresent(all::remove);
        return new Changed(
                new FleetRules(plus(all, freeze), rules.deniedVersions(), rules.settings(), rules.slots()), event);
    }

    private Requester by() {
        return about.requester();
    }

    private static Result unlessDryRun(boolean dryRun, Result result) {
        return dryRun && result instanceof Changed changed
                ? new Unchanged("not applied: " + changed.event.message())
                : result;
    }

    private static Result invalid(String message) {
        return new Refused(Reason.of(ReasonCode.INVALID_REQUEST, message));
    }

    private static <T> List<T> plus(List<T> items, T added) {
        return Stream.concat(items.stream(), Stream.of(added)).toList();
    }
}

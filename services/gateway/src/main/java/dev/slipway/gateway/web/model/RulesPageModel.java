package dev.slipway.gateway.web.model;

import dev.slipway.contracts.rules.DeniedVersion;
import dev.slipway.contracts.rules.FleetFreeze;
import dev.slipway.contracts.rules.FleetRules;
import dev.slipway.contracts.rules.Slot;
import dev.slipway.gateway.caller.Caller;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;

/**
 * The page of the rules that bind all work.
 *
 * @param freezes those in force first, and then the newest first
 */
public record RulesPageModel(
        List<ActionButton> buttons,
        Pagination<FreezeRow> freezes,
        List<DenialRow> denials,
        List<String> settings,
        List<Slot> slots)
        implements PageModel {
    public record FreezeRow(FleetFreeze freeze, Badge badge, List<ActionButton> buttons) {}

    public record DenialRow(DeniedVersion denied, List<ActionButton> buttons) {}

    /** A limited caller gets no button for what affects clusters beyond theirs. */
    public static RulesPageModel of(FleetRules rules, Caller caller, int page, Instant now) {
        ActionButton freeze = RuleDialogs.addFreeze().opener("Add a freeze");
        return new RulesPageModel(
                caller.isLimited()
                        ? List.of(freeze)
                        : List.of(
                                RuleDialogs.settings(rules.settings()).opener("Change the settings"),
                                RuleDialogs.deny().opener("Deny a version"),
                                freeze),
                Pagination.of(
                                rules.freezes().reversed().stream()
                                        .sorted(Comparator.comparing(each -> !each.isActiveAt(now)))
                                        .toList(),
                                page,
                                Link.to("/rules"))
                        .map(each -> rowOf(each, caller, now)),
                rules.deniedVersions().stream()
                        .map(denied -> new DenialRow(
                                denied,
                                caller.isLimited()
                                        ? List.of()
                                        : List.of(RuleDialogs.allow(denied, caller)
                                                .opener())))
                        .toList(),
                rules.settings().describe(),
                rules.slots().stream()
                        .sorted(Comparator.comparing(Slot::clusterName))
                        .toList());
    }

    @Override
    public String title() {
        return "Rules";
    }

    @Override
    public MenuSection section() {
        return MenuSection.RULES;
    }

    private static FreezeRow rowOf(FleetFreeze freeze, Caller caller, Instant now) {
        if (!freeze.isActiveAt(now)) {
            return new FreezeRow(
                    freeze, new Badge(freeze.lifted() == null ? "Ended" : "Lifted", Badge.Tone.QUIET), List.of());
        }
        ActionButton exempt = RuleDialogs.exempt(freeze).opener();
        return new FreezeRow(
                freeze,
                new Badge("In force", Badge.Tone.WAITING),
                caller.reachesAllOf(freeze.spec().clusters())
                        ? List.of(exempt, RuleDialogs.lift(freeze, caller).opener())
                        : List.of(exempt));
    }
}

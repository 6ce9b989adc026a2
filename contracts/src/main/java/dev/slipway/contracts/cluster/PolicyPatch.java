package dev.slipway.contracts.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.GenerateBuilder;
import dev.slipway.contracts.Validation;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.schedule.Freeze;
import dev.slipway.contracts.schedule.Window;
import dev.slipway.contracts.spec.AlertGate;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.contracts.spec.DrainRule;
import dev.slipway.contracts.spec.JobOptions;
import dev.slipway.contracts.spec.Waiver;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A change to a cluster's policy. A field that is left out stays as it is.
 *
 * @param maxWorkersOut null removes the limit
 * @param runPlansIn null stops running Plans
 * @param windows replaces all the cluster's maintenance windows
 * @param freezes replaces all the cluster's freezes, whoever set them
 * @param addFreezes adds to the cluster's freezes, and lifts none
 * @param fleetFreezes for each fleet file's name, the freezes that replace those which the file set before. No other freeze is lifted
 * @param timeZone null removes it, as it does for {@code registry} and {@code alerts}
 * @param pullSecrets replaces the cluster's list, as {@code drainRules} and {@code waivers} do
 */
@GenerateBuilder
@SuppressWarnings({"NullableOptional", "NullOptional"}) // As in a JSON merge patch, a null and a missing field differ.
public record PolicyPatch(
        @Nullable Optional<Concurrency> maxWorkersOut,
        @Nullable Optional<String> runPlansIn,
        @Nullable List<Window> windows,
        @Nullable List<Freeze> freezes,
        List<Freeze> addFreezes,
        Map<String, List<Freeze>> fleetFreezes,
        @Nullable Optional<ZoneId> timeZone,
        @Nullable Optional<String> registry,
        @Nullable List<String> pullSecrets,
        @Nullable List<DrainRule> drainRules,
        @Nullable List<Waiver> waivers,
        @Nullable Optional<AlertGate> alerts) {
    public static final PolicyPatch NONE =
            new PolicyPatch(null, null, null, null, List.of(), Map.of(), null, null, null, null, null, null);

    public PolicyPatch {
        if (maxWorkersOut != null) {
            Concurrency.checkFixed("the limit on workers out", maxWorkersOut.orElse(null));
        }
        if (runPlansIn != null) {
            runPlansIn.ifPresent(Policy::checkNamespace);
        }
        windows = windows == null ? null : Validation.atMost(Policy.MAX_WINDOWS, "windows", windows);
        freezes = freezes == null ? null : Validation.atMost(Policy.MAX_FREEZES, "freezes", freezes);
        addFreezes = Validation.atMost(Policy.MAX_FREEZES, "freezes", addFreezes);
        JobOptions.checkRegistry(valueOr(registry, null), requireNonNullElse(pullSecrets, List.of()));
        drainRules = drainRules == null ? null : Validation.atMost(DrainOptions.MAX_RULES, "drain rules", drainRules);
        waivers = waivers == null ? null : Validation.atMost(Waiver.WAIVABLE.size(), "waivers", waivers);
        fleetFreezes = Map.copyOf(fleetFreezes);
        fleetFreezes.forEach((fleet, own) -> {
            Validation.atMost(Policy.MAX_FREEZES, "freezes", own);
            if (fleet.isBlank() || fleet.length() > 253) {
                throw new IllegalArgumentException("a fleet's name has 1 to 253 characters");
            }
        });
    }

    /** Combines two patches. A field of the later patch replaces this one's, except that added freezes accumulate. */
    public PolicyPatch then(PolicyPatch later) {
        Map<String, List<Freeze>> byFleet = new TreeMap<>(fleetFreezes);
        later.fleetFreezes.forEach((fleet, own) -> byFleet.merge(fleet, own, PolicyPatch::union));
        return new PolicyPatch(
                either(later.maxWorkersOut, maxWorkersOut),
                either(later.runPlansIn, runPlansIn),
                either(later.windows, windows),
                either(later.freezes, freezes),
                union(addFreezes, later.addFreezes),
                byFleet,
                either(later.timeZone, timeZone),
                either(later.registry, registry),
                either(later.pullSecrets, pullSecrets),
                either(later.drainRules, drainRules),
                either(later.waivers, waivers),
                either(later.alerts, alerts));
    }

    /** Throws {@link IllegalArgumentException} if the result is not a valid policy. */
    public Policy appliedTo(Policy policy) {
        List<Freeze> all = new ArrayList<>(policy.freezes());
        Map<String, List<Freeze>> byFleet = new TreeMap<>(requireNonNullElse(policy.fleetFreezes(), Map.of()));
        fleetFreezes.forEach((fleet, wanted) -> replaceOwn(fleet, wanted, all, byFleet));

        List<Freeze> after = union(requireNonNullElse(freezes, all), addFreezes);
        // Once a freeze is also set by hand, a fleet file may no longer lift it.
        byFleet.replaceAll((fleet, own) -> own.stream()
                .filter(freeze -> freeze.isAmong(after) && !freeze.isAmong(addFreezes))
                .toList());
        byFleet.values().removeIf(List::isEmpty);
        return new Policy(
                valueOr(maxWorkersOut, policy.maxWorkersOut()),
                valueOr(runPlansIn, policy.runPlansIn()),
                requireNonNullElse(windows, policy.windows()),
                after,
                byFleet,
                valueOr(timeZone, policy.timeZone()),
                valueOr(registry, policy.registry()),
                requireNonNullElse(pullSecrets, policy.pullSecrets()),
                requireNonNullElse(drainRules, policy.drainRules()),
                requireNonNullElse(waivers, policy.waivers()),
                valueOr(alerts, policy.alerts()));
    }

    private static <T> @Nullable T either(@Nullable T first, @Nullable T otherwise) {
        return first != null ? first : otherwise;
    }

    private static <T> @Nullable T valueOr(@Nullable Optional<T> field, @Nullable T unchanged) {
        return field == null ? unchanged : field.orElse(null);
    }

    /** A fleet neither lifts nor takes over a freeze that was set by hand. One that two fleets list stays until both drop it. */
    private static void replaceOwn(
            String fleet, List<Freeze> wanted, List<Freeze> all, Map<String, List<Freeze>> byFleet) {
        List<Freeze> before = requireNonNullElse(byFleet.remove(fleet), List.of());
        List<Freeze> ofOthers = byFleet.values().stream().flatMap(List::stream).toList();
        List<Freeze> own = union(List.of(), wanted).stream()
                .filter(freeze -> !freeze.isAmong(all) || freeze.isAmong(before) || freeze.isAmong(ofOthers))
                .toList();
        all.removeIf(freeze -> freeze.isAmong(before) && !freeze.isAmong(ofOthers) && !own.contains(freeze));
        all.addAll(own.stream().filter(freeze -> !freeze.isAmong(all)).toList());
        byFleet.put(fleet, own);
    }

    private static List<Freeze> union(List<Freeze> first, List<Freeze> more) {
        List<Freeze> all = new ArrayList<>(first);
        for (Freeze freeze : more) {
            if (!freeze.isAmong(all)) {
                all.add(freeze);
            }
        }
        return all;
    }
}

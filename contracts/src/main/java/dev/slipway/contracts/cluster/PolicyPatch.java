package dev.slipway.contracts.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.Validation;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.schedule.Freeze;
import dev.slipway.contracts.schedule.Window;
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
 * @param fleetFreezes for each fleet file's name, the freezes that replace those which the file set before. No other
 *     freeze is lifted
 */
@SuppressWarnings({"NullableOptional", "NullOptional"}) // As in a JSON merge patch, a null and a missing field differ.
public record PolicyPatch(
        @Nullable Optional<Concurrency> maxWorkersOut,
        @Nullable Optional<String> runPlansIn,
        @Nullable List<Window> windows,
        @Nullable List<Freeze> freezes,
        List<Freeze> addFreezes,
        Map<String, List<Freeze>> fleetFreezes) {
    public static final PolicyPatch NONE = new PolicyPatch(null, null, null, null, List.of(), Map.of());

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
                later.maxWorkersOut != null ? later.maxWorkersOut : maxWorkersOut,
                later.runPlansIn != null ? later.runPlansIn : runPlansIn,
                later.windows != null ? later.windows : windows,
                later.freezes != null ? later.freezes : freezes,
                union(addFreezes, later.addFreezes),
                byFleet);
    }

    /** Throws {@link IllegalArgumentException} if the result would have too many freezes. */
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
                maxWorkersOut == null ? policy.maxWorkersOut() : maxWorkersOut.orElse(null),
                runPlansIn == null ? policy.runPlansIn() : runPlansIn.orElse(null),
                requireNonNullElse(windows, policy.windows()),
                after,
                byFleet);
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

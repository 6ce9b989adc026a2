package dev.slipway.planner;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rules.DeniedVersion;
import dev.slipway.contracts.rules.FleetFreeze;
import dev.slipway.contracts.rules.FleetRules;
import dev.slipway.contracts.rules.FleetSettings;
import dev.slipway.contracts.rules.FreezeSpec;
import dev.slipway.contracts.rules.Slot;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Builds the fleet's rules for tests. */
public final class TestRules {
    public static final Requester BOB = new Requester("bob", null);

    private TestRules() {}

    public static FleetFreeze freeze(String selector, Instant until, String... exempt) {
        return new FleetFreeze(
                "f-1",
                new FreezeSpec(null, Selector.parse(selector), until, "incident"),
                BOB,
                Instant.EPOCH,
                Stream.of(exempt)
                        .map(id -> new FleetFreeze.Exemption(id, BOB, "fix", Instant.EPOCH))
                        .toList(),
                null);
    }

    public static DeniedVersion denial(String version, Instant at) {
        return new DeniedVersion(Version.parse(version), "breaks DNS", BOB, at);
    }

    public static FleetSettings onePerSite() {
        return new FleetSettings(Map.of("site", 1), false, false, Map.of());
    }

    public static FleetSettings secondPerson() {
        return new FleetSettings(Map.of(), false, true, Map.of());
    }

    public static Slot slot(String cluster, long sequence, String site) {
        return new Slot(cluster, cluster, sequence, Map.of("site", site), Instant.EPOCH);
    }

    public static FleetRules of(StateRecord... records) {
        return FleetRules.of(List.of(records));
    }

    /** Parses JSON that is written with single quotes. */
    public static <T> T parse(String json, Class<T> type) {
        return Json.MAPPER.readValue(json.replace('\'', '"'), type);
    }
}

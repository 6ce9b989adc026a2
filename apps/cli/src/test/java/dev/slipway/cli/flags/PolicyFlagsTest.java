package dev.slipway.cli.flags;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.client.Failure;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.schedule.Freeze;
import dev.slipway.formats.text.ScheduleSyntax;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class PolicyFlagsTest {
    private static final LocalDate EVE = LocalDate.of(2026, 12, 24);
    private static final Freeze HOLIDAY = new Freeze(EVE, EVE, ZoneId.of("UTC"), "holiday");
    private static final Policy BEFORE = new Policy(
            Concurrency.of(2),
            "system-upgrade",
            List.of(ScheduleSyntax.window("sat 1-2")),
            List.of(HOLIDAY),
            null,
            null,
            null,
            List.of(),
            List.of(),
            List.of(),
            null);

    @Test
    void whatNoFlagNamesStays() {
        assertThat(after("--max-workers-out", "none"))
                .isEqualTo(new Policy(
                        null,
                        "system-upgrade",
                        BEFORE.windows(),
                        BEFORE.freezes(),
                        null,
                        null,
                        null,
                        List.of(),
                        List.of(),
                        List.of(),
                        null));
        assertThat(after("--window", "none", "--freeze", "none"))
                .isEqualTo(new Policy(
                        Concurrency.of(2),
                        "system-upgrade",
                        List.of(),
                        List.of(),
                        null,
                        null,
                        null,
                        List.of(),
                        List.of(),
                        List.of(),
                        null));
    }

    @Test
    void windowsAreReplacedAndFreezesAdded() {
        Policy policy = after("--window", "sun 3-4", "--freeze", "2026-12-24", "--freeze", "2027-01-01");

        assertThat(policy.windows()).containsExactly(ScheduleSyntax.window("sun 3-4"));
        assertThat(policy.freezes()).containsExactly(HOLIDAY, ScheduleSyntax.freeze("2027-01-01"));
        assertThat(after("--freeze", "none", "--freeze", "2027-01-01").freezes())
                .containsExactly(ScheduleSyntax.freeze("2027-01-01"));
    }

    @Test
    void aBadValueIsRefusedWithAnExample() {
        assertThatThrownBy(() -> after("--window", "nights"))
                .isInstanceOf(Failure.class)
                .hasMessageContaining("'nights' is not a window: expected one like");
    }

    private static Policy after(String... flags) {
        return CommandLine.populateCommand(new PolicyFlags(), flags).patch().appliedTo(BEFORE);
    }
}

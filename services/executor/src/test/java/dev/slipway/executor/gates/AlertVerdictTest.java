package dev.slipway.executor.gates;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.spec.AlertGate;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class AlertVerdictTest {

    private static final String URL = "http://prometheus.test";
    private static final Instant STARTED = Instant.parse("2026-01-01T00:00:00Z");
    private static final JsonNode NOTHING = Json.MAPPER.missingNode();
    private static final JsonNode RUNTIME = Json.MAPPER.readTree("{\"data\": {\"startTime\": \"" + STARTED + "\"}}");
    private static final JsonNode RULES = Json.MAPPER.readTree("""
            {"data": {"groups": [{"interval": 30, "rules": [{"name": "Errors", "duration": 600}]}]}}
            """);

    @Test
    void aPrometheusWithNoRuleProvesNothing() {
        assertThatThrownBy(() -> verdict().unproven(NOTHING, RUNTIME, STARTED.plusSeconds(9999)))
                .hasMessageContaining("no alerting rule");
        assertThat(verdict(alert("Watchdog", "firing")).unproven(NOTHING, NOTHING, STARTED))
                .isEmpty();
    }

    @Test
    void aPrometheusThatJustStartedNeedsTwoRuleEvaluations() {
        assertThat(verdict().unproven(RULES, RUNTIME, STARTED.plusSeconds(59))).isPresent();
        assertThat(verdict().unproven(RULES, RUNTIME, STARTED.plusSeconds(60))).isEmpty();
    }

    @Test
    void anAlertThatIsPendingAfterAStartMayHaveBeenFiringBeforeIt() {
        AlertVerdict pending = verdict(alert("Errors", "pending"));

        assertThat(pending.firing()).isEmpty();
        assertThat(pending.unproven(RULES, RUNTIME, STARTED.plusSeconds(659))).isPresent();
        assertThat(pending.unproven(RULES, RUNTIME, STARTED.plusSeconds(660))).isEmpty();
    }

    private static Map<String, String> alert(String name, String state) {
        return Map.of("alertname", name, "alertstate", state);
    }

    @SafeVarargs
    private static AlertVerdict verdict(Map<String, String>... alerts) {
        return new AlertVerdict(new AlertGate(URL, null, null), URL, List.of(alerts));
    }
}

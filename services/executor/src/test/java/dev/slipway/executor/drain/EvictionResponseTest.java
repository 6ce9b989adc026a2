package dev.slipway.executor.drain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.executor.eviction.EvictionRetryTracker;
import dev.slipway.executor.eviction.PodFacts;
import dev.slipway.executor.eviction.TestPod;
import dev.slipway.kubernetes.client.ClusterException;
import io.fabric8.kubernetes.api.model.StatusBuilder;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EvictionResponseTest {
    @ParameterizedTest
    @ValueSource(strings = {"Eviction triggered evacuation of VMI \"shop/vm\"", "Evacuation in progress"})
    void aMigrationIsWaitedForAndNamed(String message) {
        List<PodFacts> pods = List.of(TestPod.pod("virt-launcher-vm").facts());
        EvictionRetryTracker evictions = new EvictionRetryTracker(pods);
        EvictionResponse.Retry response = (EvictionResponse.Retry) fromWebhookMessage(message);

        evictions.refused(pods.getFirst(), response.cause(), response.message(), List.of(), Instant.EPOCH);

        assertThat(evictions
                        .waitReason(pods, DrainOptions.DEFAULT, List.of())
                        .orElseThrow()
                        .message())
                .isEqualTo("KubeVirt has yet to migrate the virtual machine of pod shop/virt-launcher-vm");
        assertThat(evictions.isMigrating(pods.getFirst())).isTrue();
    }

    @Test
    void aVmThatCannotMigrateFailsTheDrainAndOtherWebhookRefusalsAreRetried() {
        assertThat(fromWebhookMessage("VMI vm is configured with an eviction strategy but is not live-migratable"))
                .isInstanceOf(EvictionResponse.NotMigratable.class);
        assertThat(((EvictionResponse.Retry) fromWebhookMessage("kubevirt failed getting the vmi")).cause())
                .isEqualTo(EvictionRetryTracker.Cause.OTHER);
    }

    private static EvictionResponse fromWebhookMessage(String denial) {
        String message =
                "admission webhook \"virt-launcher-eviction-interceptor.kubevirt.io\" denied the request: " + denial;
        return EvictionResponse.to(new ClusterException(
                ClusterException.Kind.THROTTLED,
                Reason.of(ReasonCode.API_ERROR, message),
                new StatusBuilder().withCode(429).withMessage(message).build(),
                null));
    }
}

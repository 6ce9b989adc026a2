package dev.slipway.contracts.token;

import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.mark.RevertGuard;
import dev.slipway.contracts.spec.JobOptions;
import java.time.Duration;
import java.util.List;

/**
 * What a drain token asks of the node's revert guard. It outlasts the token's work, because a recalled token must still
 * disarm the guard.
 *
 * @param from the version to go back to
 * @param to the version that the upgrade installs
 * @param after how long the new version has to come up
 * @param image the image that runs the guard's script
 */
public record RevertOrder(Version from, Version to, Duration after, String image, JobOptions jobs) {

    public RevertGuard armedBy(String token) {
        return new RevertGuard(token, RevertGuard.State.ARMED, from.toString(), to.toString(), List.of());
    }
}

package dev.slipway.gateway.http;

import dev.slipway.contracts.control.CampaignControl;
import dev.slipway.contracts.control.RolloutControl;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Provides the {@code {verb}} path segment of the routes for controls. Spring evaluates these expressions at
 * startup, so every control that the parser knows has its routes, and any other name gets a 404.
 */
public final class ControlRoutes {
    private static final String EXPRESSION_PREFIX = "{verb:#{T(dev.slipway.gateway.http.ControlRoutes).";

    public static final String ROLLOUT = EXPRESSION_PREFIX + "rolloutVerbsExcept()}}";

    /** Excludes the controls whose routes require a different permission. */
    public static final String ROLLOUT_BY_OPERATOR =
            EXPRESSION_PREFIX + "rolloutVerbsExcept('evict', 'approve', 'reject')}}";

    /** Excludes the deletion of a pod, which needs an admin. */
    public static final String ROLLOUT_IN_WEB_UI = EXPRESSION_PREFIX + "rolloutVerbsExcept('evict')}}";

    public static final String CAMPAIGN = EXPRESSION_PREFIX + "campaignVerbs()}}";

    private ControlRoutes() {}

    public static String rolloutVerbsExcept(String... excluded) {
        String internal = new RolloutControl.Withdraw().verb();
        return RolloutControl.parser().verbs().stream()
                .filter(verb -> !verb.equals(internal) && !List.of(excluded).contains(verb))
                .collect(Collectors.joining("|"));
    }

    public static String campaignVerbs() {
        return String.join("|", CampaignControl.parser().verbs());
    }
}

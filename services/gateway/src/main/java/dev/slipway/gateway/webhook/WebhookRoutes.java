package dev.slipway.gateway.webhook;

import dev.slipway.contracts.api.Items;
import dev.slipway.contracts.api.WebhookStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** How the receivers fare. It is no part of the gateway's health, which a receiver's outage must not touch. */
@RestController
final class WebhookRoutes {

    private final Webhooks webhooks;

    WebhookRoutes(Webhooks webhooks) {
        this.webhooks = webhooks;
    }

    @GetMapping("/api/v1/webhooks")
    Items<WebhookStatus> list() {
        return new Items<>(webhooks.statuses());
    }
}

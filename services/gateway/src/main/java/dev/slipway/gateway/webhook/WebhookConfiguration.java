package dev.slipway.gateway.webhook;

import org.springframework.context.annotation.Configuration;

/** Outgoing webhooks. */
@Configuration(proxyBeanMethods = false)
public class WebhookConfiguration {}

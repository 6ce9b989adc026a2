package dev.slipway.gateway.web.model;

/**
 * What the button of a preview posts.
 *
 * @param request the JSON that does exactly what the preview shows
 */
public record Confirmation(String request, String externalRef, String reason) {}

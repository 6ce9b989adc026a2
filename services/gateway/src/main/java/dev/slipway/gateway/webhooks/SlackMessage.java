package dev.slipway.gateway.webhooks;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.control.NextAction;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.gateway.web.model.Link;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Formats an event for a Slack incoming webhook. Anyone who names a pod or gives a reason controls part of the text, so
 * all of it but the link to the web UI is {@code plain_text}.
 */
final class SlackMessage {

    private static final int MAX_HEADER = 150;
    private static final int MAX_SECTION = 3000;
    private static final int MAX_CONTEXT_ELEMENT = 300;
    private static final int MAX_ACTIONS = 5;
    /** Escaping turns one character into at most five, so the summary stays under Slack's limit of 4,000. */
    private static final int MAX_SUMMARY = 750;

    private static final String ZERO_WIDTH_SPACE = Character.toString(0x200B);
    private static final Pattern WHITESPACE_OR_INVISIBLE = Pattern.compile("[\\p{Z}\\p{Cc}\\p{Cf}\\p{Cs}]+");

    private SlackMessage() {}

    static ObjectNode of(WebhookEvent event, @Nullable URI webUrl) {
        String subject = event.about().subject();
        String headline = subject.isEmpty() ? event.type() : event.type() + ": " + subject;
        String message = event.text("/message");
        ObjectNode json = Json.MAPPER
                .createObjectNode()
                .put("text", summary(headline + " - " + message))
                .put("mrkdwn", false)
                .put("unfurl_links", false)
                .put("unfurl_media", false);
        ArrayNode blocks = json.putArray("blocks");
        blocks.addObject().put("type", "header").set("text", plain(headline, MAX_HEADER));
        section(blocks, "", message);
        for (String reason : List.of(event.text("/reason/message"), event.text("/reason"))) {
            if (!message.contains(reason)) {
                section(blocks, "Reason: ", reason);
            }
        }
        section(blocks, "Next: ", event.text("/reason/remedy"));
        event.data()
                .path("nextActions")
                .valueStream()
                .map(action -> Json.MAPPER.treeToValue(action, NextAction.class).commandLine())
                .distinct()
                .limit(MAX_ACTIONS)
                .forEach(command -> section(blocks, "Command: ", "slipway " + command));
        if (webUrl != null) {
            blocks.addObject().put("type", "section").set("text", link(webUrl, event.about()));
        }
        ArrayNode context = blocks.addObject().put("type", "context").putArray("elements");
        contextElements(event).forEach(element -> context.add(plain(element, MAX_CONTEXT_ELEMENT)));
        return json;
    }

    /** Omits an empty section, because Slack refuses a block with no text. */
    private static void section(ArrayNode blocks, String label, String text) {
        if (!line(text, MAX_SECTION).isEmpty()) {
            blocks.addObject().put("type", "section").set("text", plain(label + text, MAX_SECTION));
        }
    }

    /** This is a link and not a button, because Slack reports a button's click to an app, which a webhook does not have. */
    private static ObjectNode link(URI webUrl, EventContext about) {
        String address = webUrl.toASCIIString().replaceFirst("/+$", "")
                + Link.about(about).map(Link::href).orElse("/");
        return Json.MAPPER
                .createObjectNode()
                .put("type", "mrkdwn")
                .put("text", "<" + address.replace("&", "&amp;") + "|Open in Slipway>")
                .put("verbatim", true);
    }

    /** Slack allows at most ten elements in a context block. */
    private static List<String> contextElements(WebhookEvent event) {
        EventContext about = event.about();
        List<String> elements = new ArrayList<>();
        addElement(elements, "node", about.node());
        addElement(elements, "rollout", about.rolloutId());
        addElement(elements, "campaign", about.campaignId());
        addElement(elements, "code", event.reasonCode());
        // Truncate the name first, so that a long one cannot push out the word "unverified".
        addElement(
                elements,
                "asked by",
                line(about.requester().name(), 100) + (about.requester().unverified() ? " (unverified)" : ""));
        addElement(elements, "reference", about.requester().externalRef());
        addElement(elements, "at", about.at().toString());
        return elements;
    }

    private static void addElement(List<String> elements, String label, @Nullable String value) {
        if (value != null && !value.isEmpty()) {
            elements.add(label + " " + value);
        }
    }

    private static ObjectNode plain(String text, int maxLength) {
        return Json.MAPPER
                .createObjectNode()
                .put("type", "plain_text")
                .put("text", line(text, maxLength))
                .put("emoji", false);
    }

    /**
     * Slack shows the summary only in notifications. Slack-compatible servers render it as Markdown in place of the
     * blocks, so it is a code span that its content cannot end, with mentions and URLs broken up.
     */
    private static String summary(String text) {
        return "`"
                + line(text, MAX_SUMMARY)
                        .replace('`', '\'')
                        .replace("&", "&amp;")
                        .replace("@", "@" + ZERO_WIDTH_SPACE)
                        .replace("://", ":" + ZERO_WIDTH_SPACE + "//")
                + "`";
    }

    /**
     * Angle brackets form Slack's mentions and links. Look-alike characters are safe whether or not Slack unescapes the
     * field.
     */
    private static String line(String text, int maxLength) {
        String line = WHITESPACE_OR_INVISIBLE
                .matcher(text)
                .replaceAll(" ")
                .strip()
                .replace('<', '‹')
                .replace('>', '›');
        if (line.length() <= maxLength) {
            return line;
        }
        int end = maxLength - (Character.isHighSurrogate(line.charAt(maxLength - 2)) ? 2 : 1);
        return line.substring(0, end) + "…";
    }
}

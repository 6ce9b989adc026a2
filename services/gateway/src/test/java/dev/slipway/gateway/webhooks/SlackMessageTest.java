package dev.slipway.gateway.webhooks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.control.NextAction;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class SlackMessageTest {

    @Test
    void saysWhatHappenedWhyAndWhatToDo() {
        assertThat(texts(render(Samples.paused())))
                .containsExactly(
                        "rollout.paused: edge",
                        "the rollout is paused",
                        "Reason: w1 did not drain",
                        "Next: resume it",
                        "rollout r-1",
                        "code drain-timeout",
                        "asked by admin",
                        "reference CHG-7",
                        "at 2026-03-01T10:15:00Z");
    }

    @Test
    void nobodysWordsBecomeAMentionLinkOrMarkup() {
        JsonNode message =
                saying("<!channel> <@U1> @here` *bold*\n<https://a.example|ok> &lt; " + Character.toString(0x202E));

        assertThat(message.toString()).doesNotContain("<", ">", "\\n", Character.toString(0x202E));
        assertThat(message.path("blocks").findParents("emoji"))
                .hasSameSizeAs(texts(message))
                .allSatisfy(text -> {
                    assertThat(text.path("type").stringValue()).isEqualTo("plain_text");
                    assertThat(text.path("emoji").booleanValue()).isFalse();
                });
        assertThat(texts(message)).contains("‹!channel› ‹@U1› @here` *bold* ‹https://a.example|ok› &lt;");
        assertThat(message.path("mrkdwn").booleanValue()).isFalse();
        assertThat(message.path("text").stringValue()).matches("`[^`]+`").doesNotContain("@here", "://", "&lt;");
    }

    @Test
    void keepsSlacksLimitsAndSplitsNoCharacter() {
        for (String filler : List.of("&", "😀", "x😀")) {
            JsonNode message = saying(filler.repeat(5000));
            assertThat(message.path("text").stringValue()).hasSizeLessThanOrEqualTo(4000);
            assertThat(texts(message).getFirst()).hasSizeLessThanOrEqualTo(150).endsWith("…");
            assertThat(texts(message))
                    .allSatisfy(text -> assertThat(text).hasSizeBetween(1, 3000).doesNotContainPattern("\\p{Cs}"));
            assertThat(texts(message)).anyMatch(text -> text.endsWith("… (unverified)"));
            assertThat(message.path("blocks").findValue("elements").size()).isLessThanOrEqualTo(10);
        }
    }

    @Test
    void showsTheNextActionsAsCommands() {
        WebhookEvent paused = Samples.paused();
        var retry = NextAction.of("r-1", new RolloutControl.Retry("w1"), null);
        ((ObjectNode) paused.data()).putArray("nextActions").add(Json.MAPPER.<JsonNode>valueToTree(retry));

        assertThat(texts(render(paused))).contains("Command: slipway rollout retry r-1 --node w1");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            slipway.webhooks.web-url=https://ops.example/ server.address=127.0.0.1, https://ops.example
            server.address=10.0.0.7 server.port=8443 server.ssl.certificate=tls.crt, https://10.0.0.7:8443
            server.address=::1,                                                     http://[::1]:8080
            server.address=0.0.0.0,
            server.address=127.0.0.1 server.port=0,
            """)
    void linksToTheEventsPageIfTheWebUisAddressIsKnown(String settings, String address) {
        Map<String, Object> properties = new HashMap<>(Map.of(
                "slipway.webhooks.receivers.chat.url",
                "http://127.0.0.1/never-called",
                "slipway.webhooks.receivers.chat.format",
                "slack"));
        Stream.of(settings.split(" "))
                .map(each -> each.split("=", 2))
                .forEach(each -> properties.put(each[0], each[1]));
        WebhookReceiver receiver = Samples.read(properties, Map.of()).getFirst();

        assertThat(texts(Json.MAPPER.readTree(receiver.format().body(Samples.paused(), receiver.webUrl()))))
                .filteredOn(text -> text.startsWith("<"))
                .isEqualTo(address == null ? List.of() : List.of("<" + address + "/rollouts/r-1|Open in Slipway>"));
    }

    @Test
    void hasNoEmptyBlock() {
        assertThat(texts(saying(" \n"))).noneMatch(String::isBlank);
    }

    /** An event with these words wherever someone else's may be. */
    private static JsonNode saying(String words) {
        var requester = new Requester(words, words.substring(0, Math.min(words.length(), 252)), null, true, null);
        EventContext about = new EventContext(Samples.AT, "c1", words, words, words, words, requester);
        return render(Samples.webhookEvent(new Event.RolloutPaused(
                about,
                words,
                Reason.of(ReasonCode.JOB_FAILED, "because " + words).withRemedy(words),
                List.of())));
    }

    private static JsonNode render(WebhookEvent event) {
        return Json.MAPPER.readTree(PayloadFormat.SLACK.body(event, null));
    }

    private static List<String> texts(JsonNode message) {
        return message.path("blocks")
                .valueStream()
                .flatMap(block ->
                        block.has("elements") ? block.path("elements").valueStream() : Stream.of(block.path("text")))
                .map(text -> text.path("text").stringValue())
                .toList();
    }
}

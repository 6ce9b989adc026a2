package dev.slipway.gateway.webhooks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WebhookSettingsTest {

    @TempDir
    Path folder;

    @Test
    void thereAreNoneUnlessSet() {
        assertThat(Samples.read(Map.of(), Map.of())).isEmpty();
    }

    @Test
    void aFileTakesItsSecretsFromVariablesAndFiles() throws IOException {
        Path secret = Files.writeString(folder.resolve("secret"), Samples.SECRET + "\r\n");
        List<WebhookReceiver> receivers = fromFile(
                """
                receivers:
                  on-call:
                    format: slack
                    url: ${CHAT_URL}
                    clusters: env in (prod,staging),site
                  cmdb:
                    url: http://127.0.0.1/cmdb
                    secret-file: %s
                    events: [node.done, wait/frozen]
                    timeout: 5s
                """.formatted(secret),
                Map.of("CHAT_URL", "http://127.0.0.1/hush", "SLIPWAY_WEBHOOKS_RECEIVERS_CMDB_TIMEOUT", "7s"));

        assertThat(receivers).hasToString("[cmdb, on-call]");
        WebhookReceiver cmdb = receivers.getFirst();
        assertThat(cmdb.signer()).isNotNull();
        assertThat(cmdb.timeout()).isEqualTo(Duration.ofSeconds(7));
        assertThat(cmdb.subscription().rules())
                .containsExactly(
                        new EventSubscription.Rule("node.done", null), new EventSubscription.Rule("wait", "frozen"));
        WebhookReceiver chat = receivers.getLast();
        assertThat(chat.url()).hasPath("/hush");
        assertThat(chat.format()).isEqualTo(PayloadFormat.SLACK);
        assertThat(chat.subscription().clusters()).hasToString("env in (prod,staging),site");
    }

    @Test
    void aFileMayGiveTheWebUrlOrSayThatThereAreNoReceivers() throws IOException {
        assertThat(fromFile(
                                "web-url: https://slipway.test\nreceivers: {ops: {format: slack, url: 'http://127.0.0.1/'}}",
                                Map.of())
                        .getFirst()
                        .webUrl())
                .hasHost("slipway.test");
        assertThat(fromFile("receivers: {}", Map.of())).isEmpty();
        assertRefused(() -> fromFile("receivers:", Map.of()), "it names no receiver");
    }

    @Test
    void variablesAloneWillDo() throws IOException {
        Path url = Files.writeString(folder.resolve("url"), "http://127.0.0.1/hush\n");
        List<WebhookReceiver> receivers = Samples.read(
                Map.of(),
                Map.of(
                        "SLIPWAY_WEBHOOKS_RECEIVERS_OPS_URLFILE",
                        url.toString(),
                        "SLIPWAY_WEBHOOKS_RECEIVERS_OPS_FORMAT",
                        "slack"));
        assertThat(receivers.getFirst().url()).hasPath("/hush");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            url=ftp://127.0.0.1/hush       | webhook ops: url: it must start with https://
            url=http://127.0.0.1/hush hush | url: it is not a URL: illegal character in path
            url=http://127.0.0.1:99999/hush| url: its host or port is not valid
            url=http://me:hush@127.0.0.1/  | url: a user and password
            url=http://127.0.0.1/hush${NO} | url: the variable NO is not set
            url-file=hush                  | it has both url and url-file
            secret=hush                    | secret: it must be whsec_
            secret=whsec_hush              | 24 to 64 bytes
            secret=whsec_hush!             | 24 to 64 bytes
            secrte=hush                    | receivers.ops.secrte is not a setting
            format=teams                   | format: it must be cloudevents or slack
            events=                        | events: it is empty
            events=rollout.pause           | events: no event is a 'rollout.pause'
            events=wait/aproval            | 'aproval' is not a reason code
            clusters=a b                   | clusters: 'a b' is not a label selector
            timeout=15                     | timeout: it must be a number with one unit, from 100ms to 1m
            give-up-after=31d              | from 1s to 30d
            """)
    void aMistakeIsNamedAndNoSecretWithIt(String setting, String message) {
        assertRefused(() -> Samples.receiver(setting), message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            receivers: {ops: {url: 'hush}}                        | it is not valid YAML at line 1
            receivers: {ops: {url: hush, url: hush}}              | it repeats a key at line 1
            hush                                                  | must be under 'receivers:'
            receivers: [{name: ops, url: hush}]                   | must be under 'receivers:'
            receivers: {ops: hush}                                | receivers.ops is not a setting, or not of that shape
            receivers: {ops: {secrte: hush}}                      | receivers.ops.secrte is not a setting
            receivers: {ops: {format: slack}}                     | it needs a url
            receivers: {Ops: {format: slack}}                     | lower-case letters
            receivers: {ops: {url-file: 'http://127.0.0.1/hush'}} | url-file: there is no such file
            receivers: {ops: {url: 'http://127.0.0.1/hush'}}      | it needs a secret
            ""                                                    | it names no receiver
            """)
    void aMistakeInTheFileIsNamedAndNotQuoted(String yaml, String message) {
        assertRefused(() -> fromFile(yaml, Map.of()), message);
    }

    @Test
    void aFileThatIsNotThereIsNamed() {
        assertRefused(
                () -> Samples.read(Map.of("slipway.webhooks.file", folder + "/absent.yaml"), Map.of()),
                "absent.yaml: there is no such file");
    }

    private List<WebhookReceiver> fromFile(String yaml, Map<String, Object> variables) throws IOException {
        Path file = Files.writeString(folder.resolve("webhooks.yaml"), yaml);
        return Samples.read(Map.of("slipway.webhooks.file", file.toString()), variables);
    }

    private static void assertRefused(ThrowingCallable reading, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(reading)
                .withMessageContaining(message)
                .withMessageNotContaining("hush")
                .withNoCause();
    }

    @Test
    void aDurationMayBeGivenInDays() {
        assertThat(Samples.receiver("give-up-after=30d").giveUpAfter()).isEqualTo(Duration.ofDays(30));
    }
}

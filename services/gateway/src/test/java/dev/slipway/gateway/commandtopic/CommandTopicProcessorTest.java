package dev.slipway.gateway.commandtopic;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.DeadLetter;
import dev.slipway.contracts.Json;
import dev.slipway.contracts.Message;
import dev.slipway.contracts.MessageTypes;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.api.AddClusterRequest;
import dev.slipway.contracts.api.CampaignRequest;
import dev.slipway.contracts.api.CheckRequest;
import dev.slipway.contracts.api.EnrollRequest;
import dev.slipway.contracts.api.HoldRequest;
import dev.slipway.contracts.api.ReadmitRequest;
import dev.slipway.contracts.api.ReleaseRequest;
import dev.slipway.contracts.api.RolloutRequest;
import dev.slipway.contracts.api.UpdateClusterRequest;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.command.CampaignCommand;
import dev.slipway.contracts.command.ClusterCommand;
import dev.slipway.contracts.command.IdentityCommand;
import dev.slipway.contracts.command.NodeCommand;
import dev.slipway.contracts.command.RolloutCommand;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.NodeSummary;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rules.FleetFreeze;
import dev.slipway.contracts.rules.FleetSettings;
import dev.slipway.contracts.rules.FreezeSpec;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.gateway.commands.CampaignCommandService;
import dev.slipway.gateway.commands.ClusterCommandService;
import dev.slipway.gateway.commands.CommandDispatcher;
import dev.slipway.gateway.commands.HoldCommandService;
import dev.slipway.gateway.commands.IdentityCommandService;
import dev.slipway.gateway.commands.PasswordTickets;
import dev.slipway.gateway.commands.PolicyCommandService;
import dev.slipway.gateway.commands.RestoreGuard;
import dev.slipway.gateway.commands.RolloutCommandService;
import dev.slipway.gateway.commands.RuleCommandService;
import dev.slipway.gateway.http.StrictBodyReader;
import dev.slipway.gateway.readmodel.FleetReadModel;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.command.InventoryCommand;
import dev.slipway.protocol.policy.JobPolicy;
import dev.slipway.protocol.state.ConfirmedRestore;
import dev.slipway.runtime.crypto.Cipher;
import dev.slipway.runtime.kafka.CloudEventSerde;
import dev.slipway.runtime.kafka.DeadLetterFactory;
import dev.slipway.runtime.kafka.DecodedRecord;
import dev.slipway.runtime.kafka.Topics;
import dev.slipway.runtime.metrics.Telemetry;
import dev.slipway.runtime.reconciler.Standby;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Feeds in records of the command topic, and checks the records that one transaction would write. */
class CommandTopicProcessorTest {
    private static final Set<Privilege> DEFAULT_PRIVILEGES = EnumSet.range(Privilege.CLUSTERS, Privilege.HOOKS);
    private static final String SPEC = "{'action': {'type': 'upgrade', 'version': 'v1.33.7+k3s1'}%s}";
    private static final String RELABEL = "{'cluster': 'edge', 'setLabels': {'site': 'berlin'}}";
    private static final String SECRET = "c2VjcmV0";

    /**
     * Each row has a command's type, its data, the internal type that it becomes, and the privileges that it needs
     * beyond the default ones.
     */
    private static final String COMMANDS = """
        cluster.add      | 'name': 'new', 'kubeconfig': 'SECRET'                          | cluster.add      | credentials
        cluster.add      | 'name': 'new', 'kubeconfig': 'SECRET', 'policy': {}            | cluster.add      | policies,credentials
        cluster.update   | 'cluster': 'id-of-edge', 'name': 'rim'                         | cluster.update   |
        cluster.update   | EDGE, 'policy': {}                                             | cluster.update   | policies
        cluster.remove   | EDGE, 'force': true                                            | cluster.remove   | overrides
        rollout.start    | EDGE, 'spec': PLAIN                                            | rollout.start    |
        rollout.start    | EDGE, 'spec': PLAIN, 'dryRun': true                            | rollout.start    |
        rollout.start    | EDGE, 'spec': WAIVED                                           | rollout.start    | waivers
        rollout.start    | EDGE, 'spec': GROUPED                                          | rollout.start    | overrides
        rollout.start    | EDGE, 'spec': PLAIN, 'secrets': [{'name': 's', 'data': {'k': 'SECRET'}}] | rollout.start | credentials
        rollout.pause    | ROLLOUT                                                        | rollout.control  |
        rollout.resume   | ROLLOUT                                                        | rollout.control  |
        rollout.abort    | ROLLOUT, 'dryRun': true                                        | rollout.control  |
        rollout.retry    | ROLLOUT                                                        | rollout.control  |
        rollout.skip     | ROLLOUT, NODE                                                  | rollout.control  |
        rollout.approve  | ROLLOUT                                                        | rollout.control  | approvals
        rollout.evict    | ROLLOUT, 'pod': 'db/db-0', WHY                                 | rollout.control  | overrides
        rollout.waive    | ROLLOUT, 'check': 'alert-firing', WHY                          | rollout.control  | waivers
        hook.answer      | ROLLOUT, NODE, 'hook': 'backup', 'passed': false               | rollout.control  |
        node.hold        | EDGE, NODE, WHY                                                | hold.request     |
        node.hold        | EDGE, NODE, WHY, 'drain': {'disableEviction': true}            | hold.request     | overrides
        node.release     | EDGE, NODE                                                     | hold.release     |
        node.release     | EDGE, NODE, 'holder': 'admin'                                  | hold.release     |
        node.release     | EDGE, NODE, WHY, 'override': true                              | token.override   | overrides
        identity.refresh | EDGE                                                           | identity.refresh |
        identity.check   | EDGE                                                           | identity.check   |
        identity.verify  | EDGE, NODE, 'password': 'SECRET'                               | identity.verify  | credentials
        identity.readmit | EDGE, NODE, WHY                                                | identity.readmit | credentials
        identity.enroll  | EDGE, NODE                                                     | identity.enroll  | credentials
        identity.revoke  | EDGE, NODE, WHY                                                | identity.revoke  | credentials
        identity.forget  | EDGE, NODE, WHY                                                | identity.forget  | credentials
        campaign.start   | 'spec': {'rollout': PLAIN}                                     | campaign.start   |
        campaign.start   | 'spec': {'rollout': PLAIN}, 'dryRun': true                     | campaign.start   |
        campaign.start   | 'spec': {'rollout': WAIVED}                                    | campaign.start   | waivers
        campaign.start   | 'spec': {'rollout': PLAIN, 'skipCanary': true}                 | campaign.start   | waivers
        campaign.pause   | 'campaign': 'march'                                            | campaign.control |
        campaign.resume  | 'campaign': 'march'                                            | campaign.control | overrides
        campaign.abort   | 'campaign': 'c-1'                                              | campaign.control |
        campaign.retry   | 'campaign': 'c-1'                                              | campaign.control |
        campaign.skip    | 'campaign': 'c-1', 'cluster': 'other'                          | campaign.control |
        campaign.skip    | 'campaign': 'c-1', EDGE                                        | campaign.control | waivers
        campaign.approve | 'campaign': 'c-1'                                              | campaign.control | approvals
        rollout.amend    | ROLLOUT, 'amendment': {'nodeTimeout': 'PT1H'}                  | rollout.amend    |
        rollout.amend    | ROLLOUT, 'amendment': {'drainRules': [{'action': 'delete', 'namespace': 'db'}]} | rollout.amend    | overrides
        campaign.amend   | 'campaign': 'march', 'amendment': {'maxFailures': 2}, 'dryRun': true | campaign.amend   |
        freeze.add       | 'spec': {WHY}                                                  | rules.change     |
        freeze.add       | 'spec': {'name': 'launch', WHY}                                | rules.change     | overrides
        freeze.lift      | 'freeze': 'launch'                                             | rules.change     | overrides
        freeze.exempt    | 'freeze': 'launch', ROLLOUT, WHY                               | rules.change     | overrides
        version.deny     | 'version': 'v1.33.7', WHY                                      | rules.change     |
        version.allow    | 'version': 'v1.33.7'                                           | rules.change     | overrides
        fleet.set        | 'settings': {'requireReason': true}                            | rules.change     | policies
        policy.set       | 'spec': {'name': 'all', 'campaign': {'rollout': CHANNEL}}      | policy.change    | policies
        policy.remove    | 'policy': 'all'                                                | policy.change    | policies
        policy.pin       | EDGE, WHY                                                      | policy.change    |
        policy.unpin     | EDGE                                                           | policy.change    | overrides
        """;

    private final CloudEventSerde serde = new CloudEventSerde(new Topics("slipway", 1), "gateway");
    private final FleetReadModel readModel = new FleetReadModel(() -> false);
    private final UnansweredCommands unanswered = new UnansweredCommands();
    private final List<DecodedRecord> stored = new ArrayList<>();
    private final RestoreGuard restore = new RestoreGuard(new Standby(false));
    private CommandTopicProcessor commands;
    private int ids;

    @BeforeEach
    void start() {
        Cluster edge = new Cluster(
                "id-of-edge",
                "edge",
                "",
                Map.of(),
                Policy.NONE,
                NodeSummary.of(List.of()),
                null,
                Instant.EPOCH,
                1,
                null);
        RolloutSpec spec = Json.MAPPER.readValue(json(SPEC.formatted("")), RolloutSpec.class);
        Rollout rollout = Json.MAPPER.readValue(
                json("""
            {'id': '%s', 'clusterId': 'id-of-edge', 'clusterName': 'edge', 'spec': %s, 'requester': {'name': 'admin'}, 'state': 'running',
             'progress': {}, 'baseline': {}, 'createdAt': 0, 'updatedAt': 0}""".formatted(rolloutId(), Json.MAPPER.writeValueAsString(spec))), Rollout.class);
        Campaign campaign = Json.MAPPER.readValue(json("""
            {'id': 'c-1', 'spec': {'name': 'march', 'rollout': %s}, 'requester': {'name': 'admin'}, 'state': 'halted', 'progress': {},
             'waves': [{'name': 'canary', 'canary': true, 'soak': 0}], 'createdAt': 0, 'expiresAt': 0}""".formatted(SPEC.formatted(""))), Campaign.class);
        CampaignMember canary = Json.MAPPER.readValue(
                json(
                        "{'campaignId': 'c-1', 'clusterId': 'id-of-edge', 'clusterName': 'edge', 'wave': 'canary', 'state': 'pending', 'since': 0}"),
                CampaignMember.class);
        FleetFreeze freeze = new FleetFreeze(
                "launch",
                FreezeSpec.withDefaults("launch", null, null, "the launch"),
                Requester.SLIPWAY,
                Instant.EPOCH,
                List.of(),
                null);
        readModel.apply(Stream.of(edge, rollout, canary, campaign, freeze)
                .<DecodedRecord>map(DecodedRecord.Value::new)
                .toList());
        restart(DEFAULT_PRIVILEGES, 1000);
    }

    static Stream<Arguments> everyCommand() {
        String waived = SPEC.formatted(", 'waivers': [{'check': 'skipped-minor', 'reason': 'tested'}]");
        String grouped = SPEC.formatted(
                ", 'groups': [{'name': 'all', 'drain': {'rules': [{'action': 'delete', 'namespace': 'db'}]}}]");
        return COMMANDS.replace("EDGE", "'cluster': 'edge'")
                .replace("NODE", "'node': 'w1'")
                .replace("WHY", "'reason': 'why not'")
                .replace("ROLLOUT", "'rollout': '" + rolloutId() + "'")
                .replace("PLAIN", SPEC.formatted(""))
                .replace("WAIVED", waived)
                .replace("CHANNEL", "{'action': {'type': 'upgrade', 'channel': 'stable'}}")
                .replace("GROUPED", grouped)
                .replace("SECRET", SECRET)
                .lines()
                .map(line -> Arguments.of((Object[]) line.split(" *\\| *", -1)));
    }

    @ParameterizedTest
    @MethodSource("everyCommand")
    void aCommandIsPassedOnOnlyWithThePrivilegesThatItNeeds(String type, String fields, String internal, String extra)
            throws InterruptedException {
        String data = "{" + fields + ", 'externalRef': 'CHG-7'}";
        if (!extra.isEmpty()) {
            Reason reason = refusal(event(type, data), ReasonCode.COMMAND_NOT_ALLOWED);
            assertThat(reason.message()).contains("slipway.commands.allow");
            assertThat(reason.remedy()).endsWith("=clusters,rollouts,campaigns,holds,identities,hooks," + extra);
            restart(EnumSet.allOf(Privilege.class), 1000);
        }
        Command command = (Command) only(event(type, data));
        JsonNode written = Json.MAPPER.valueToTree(command);

        assertThat(MessageTypes.nameOf(command.getClass())).isEqualTo("dev.slipway.internal." + internal + ".v1");
        assertThat(command.header().id()).isEqualTo("ci#" + ids);
        assertThat(command.header().requester()).isEqualTo(new Requester("ci", "CHG-7", null, true, null));
        assertThat(written.path("dryRun").asBoolean(false)).isEqualTo(fields.contains("dryRun"));
        if (written.has("verb")) {
            assertThat(written.get("verb").asString())
                    .isEqualTo(type.equals("hook.answer") ? "reject" : type.split("\\.")[1]);
        }
        restart(Set.of(), 1000);
        refusal(event(type, data), ReasonCode.COMMAND_NOT_ALLOWED);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                    rollout.start  | 'cluster': 'edge', 'spec': {'action': {'type': 'restart-service'}}
                    rollout.amend  | 'rollout': 'ID', 'amendment': {'nodeTimeout': 'PT1H'}
                    campaign.start | 'spec': {'rollout': {'action': {'type': 'restart-service'}}}
                    campaign.amend | 'campaign': 'march', 'amendment': {'maxFailures': 2}
                    """)
    void aRequiredReasonGoesIntoTheRequesterAndADryRunNeedsNone(String type, String fields)
            throws InterruptedException {
        readModel.apply(List.of(new DecodedRecord.Value(new FleetSettings(Map.of(), true, false, Map.of()))));
        String data = "{" + fields.replace("ID", rolloutId()) + "%s}";

        refusal(event(type, data.formatted("")), ReasonCode.REASON_REQUIRED);
        assertThat(only(event(type, data.formatted(", 'dryRun': true")))).isInstanceOf(Command.class);
        assertThat(only(event(type, data.formatted(", 'reason': 'a CVE'"))))
                .extracting("header.requester.reason")
                .isEqualTo("a CVE");
    }

    @Test
    void theTableCoversEveryPublicCommand() {
        assertThat(everyCommand().map(row -> "dev.slipway." + row.get()[0] + ".v1"))
                .hasSameElementsAs(MessageTypes.all().keySet().stream()
                        .filter(name -> MessageTypes.topicOf(MessageTypes.all().get(name)) == Topic.COMMANDS)
                        .toList());
    }

    @Test
    void theCommandsLackNoFieldOfTheApisRequests() {
        Map.of(
                        AddClusterRequest.class,
                        ClusterCommand.Add.class,
                        UpdateClusterRequest.class,
                        ClusterCommand.Update.class,
                        RolloutRequest.class,
                        RolloutCommand.Start.class,
                        CampaignRequest.class,
                        CampaignCommand.Start.class,
                        HoldRequest.class,
                        NodeCommand.Hold.class,
                        ReleaseRequest.class,
                        NodeCommand.Release.class,
                        CheckRequest.class,
                        IdentityCommand.Check.class,
                        ReadmitRequest.class,
                        IdentityCommand.Readmit.class,
                        EnrollRequest.class,
                        IdentityCommand.Enroll.class)
                .forEach((request, command) -> assertThat(command.getRecordComponents())
                        .extracting(RecordComponent::getName)
                        .containsAll(Stream.of(request.getRecordComponents())
                                .map(RecordComponent::getName)
                                .toList()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        'setLabels'             | 'setLables'                       | invalid-request   | setLables: unknown field; the known ones are
        'setLabels'             | 'campaignId': 'c-1', 'setLabels'  | invalid-request   | campaignId: unknown field
        'setLabels'             | 'cluster': 'other', 'setLabels'   | invalid-request   | cluster: given more than once
        'berlin'                | 7                                 | invalid-request   | setLabels.site: expected a string
        'berlin'                | 'two words'                       | invalid-request   | is not a label value
        'cluster': 'edge',      | ``                                | invalid-request   | cluster: a value is required
        'edge'                  | 'nowhere'                         | cluster-not-found | no cluster has the name or id
        cluster.update          | cluster.explode                   | invalid-request   | is no command
        cluster.update          | internal.cluster.update           | invalid-request   | is no command
        cluster.update          | cluster.updated                   | invalid-request   | is no command
        '1.0'                   | '0.3'                             | invalid-request   | specversion
        'data'                  | 'dryRun': true, 'data'            | invalid-request   | dryRun: not an attribute
        'data'                  | 'data': {}, 'data'                | invalid-request   | data: given more than once
        'data'                  | 'data': 'text', 'other'           | invalid-request   | data: expected an object
        'data'                  | 'time': 'noon', 'data'            | invalid-request   | time: expected
        'data'                  | 'time': '2020-01-01T00:00:00Z', 'data' | command-expired | dates from 2020
        'data'                  | 'time': '2999-01-01T00:00:00Z', 'data' | invalid-request | in the future
        """)
    void aRefusalNamesWhatIsInvalid(String part, String replacement, String code, String words)
            throws InterruptedException {
        var refused =
                (Event.CommandRefused) only(event("cluster.update", RELABEL).replace(part, replacement));
        assertThat(refused.reason().code().wireName()).isEqualTo(code);
        assertThat(refused.message()).contains(words);
        assertThat(refused.commandId()).isEqualTo("ci#1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "SECRET",
                "[]",
                "{}",
                "{'id': 7, 'source': 'ci'}",
                "{'id': 'a\\nb', 'source': 'ci'}",
                "{'id': '1', 'source': 'ci', 'data': {"
            })
    void aRecordWithoutAValidSourceAndIdIsADeadLetter(String value) throws InterruptedException {
        assertThat(only(value.replace("SECRET", SECRET))).extracting("cause").isEqualTo(DeadLetter.Cause.DAMAGED);
    }

    @Test
    void binaryModeAndBase64DataAreReadAndValidated() throws InterruptedException {
        assertThat(take(binary(RELABEL))).singleElement().isInstanceOf(InventoryCommand.UpdateCluster.class);
        assertThat(take(binary("not JSON")))
                .extracting("message")
                .singleElement()
                .asString()
                .contains("not valid JSON");
        assertThat(take(binary(" ".repeat(StrictBodyReader.MAX_BYTES) + RELABEL)))
                .extracting("message")
                .singleElement()
                .asString()
                .contains("512 KiB");
        String encoded = Base64.getEncoder().encodeToString(json(RELABEL).getBytes(UTF_8));
        assertThat(only(event("cluster.update", "'" + encoded + "'").replace("'data'", "'data_base64'")))
                .isInstanceOf(InventoryCommand.UpdateCluster.class);
    }

    @Test
    void theContentTypeMakesACommandStructuredThoughItHasHeadersToo() throws InterruptedException {
        ConsumerRecord<String, byte[]> both = binary(event("cluster.update", RELABEL));
        both.headers().add("content-type", "Application/CloudEvents+json; charset=UTF-8".getBytes(UTF_8));
        ConsumerRecord<String, byte[]> binary = binary(RELABEL);
        binary.headers().add("content-type", "application/json".getBytes(UTF_8));

        assertThat(take(both)).singleElement().isInstanceOf(InventoryCommand.UpdateCluster.class);
        assertThat(take(binary)).singleElement().isInstanceOf(InventoryCommand.UpdateCluster.class);
    }

    @Test
    void theOlderOfTheTwoTimesCountsAndAShortOutageRefusesNothing() throws InterruptedException {
        Instant now = Instant.now();
        String fresh = "'time': '" + now + "', 'data'";
        assertThat(take(record(event("cluster.update", RELABEL).replace("'data'", fresh), now.minusSeconds(16 * 60))))
                .extracting("reason.code")
                .containsExactly(ReasonCode.COMMAND_EXPIRED);
        assertThat(take(record(event("cluster.update", RELABEL), now.plusSeconds(3600))))
                .extracting("reason.code")
                .containsExactly(ReasonCode.INVALID_REQUEST);
        var late = (Command) take(record(event("cluster.update", RELABEL), now.minusSeconds(10 * 60)))
                .getFirst();
        assertThat(late.header().expiresAt()).isAfter(now.plusSeconds(4 * 60));
    }

    @Test
    void aDuplicateWritesNothingWhateverItSaysEvenAfterARestart() throws InterruptedException {
        String first = event("cluster.update", RELABEL);
        assertThat(take(record(first, Instant.now()), record(first, Instant.now())))
                .hasSize(1);
        restart(DEFAULT_PRIVILEGES, 1000);
        assertThat(take(record(first.replace("berlin", "paris"), Instant.now())))
                .isEmpty();
        assertThat(only(first.replace("'ci'", "'cd'"))).isInstanceOf(Command.class);
    }

    @Test
    void aCommandWhoseReceiptIsGoneIsNotAnsweredAgainAndStartsNothing() throws InterruptedException {
        Instant then = Instant.now().minus(CommandReceipts.RETENTION).minusSeconds(3600);
        stored.add(new CommandReceipts(List.of()).add("ci#1", then, then));
        stored.add(new CommandReceipts(List.of()).add("ci#ahead", Instant.MAX, then));
        restart(DEFAULT_PRIVILEGES, 1000);
        take();
        restart(DEFAULT_PRIVILEGES, 1000);

        assertThat(only(event("cluster.update", RELABEL).replace("'data'", "'time': '" + then + "', 'data'")))
                .extracting("cause")
                .isEqualTo(DeadLetter.Cause.TOO_OLD);
        String start = event("rollout.start", "{'cluster': 'edge', 'spec': " + SPEC.formatted("") + "}");
        assertThat(refusal(start.replace("'id': '2'", "'id': 'old'"), ReasonCode.INVALID_REQUEST)
                        .message())
                .endsWith("started " + rolloutId());
    }

    @Test
    void theNumberOfStoredReceiptsIsLimited() {
        CommandReceipts receipts = new CommandReceipts(List.of());
        Instant now = Instant.now();
        IntStream.rangeClosed(0, CommandReceipts.MAX_RECEIPTS)
                .forEach(number -> receipts.add("ci#" + number, now.plusMillis(number), now));
        assertThat(receipts.forgetOld(now)).hasSize(2);
        assertThat(List.of(receipts.has("ci#0"), receipts.has("ci#1"))).containsExactly(false, true);
        assertThat(List.of(receipts.mayHaveForgotten(now), receipts.mayHaveForgotten(now.plusMillis(1))))
                .containsExactly(true, false);
    }

    @Test
    void aFloodIsRefusedThenDeadLetteredAndLeavesOtherSourcesTheirShare() throws InterruptedException {
        restart(DEFAULT_PRIVILEGES, 1);
        assertThat(only(event("cluster.update", RELABEL))).isInstanceOf(Command.class);
        refusal(event("cluster.update", RELABEL), ReasonCode.TOO_MANY_COMMANDS);
        assertThat(only(event("cluster.update", RELABEL))).extracting("cause").isEqualTo(DeadLetter.Cause.FLOOD);
        assertThat(only(event("cluster.update", RELABEL).replace("'ci'", "'cd'")))
                .isInstanceOf(Command.class);

        CommandRateLimiter rateLimiter = new CommandRateLimiter(1);
        assertThat(Stream.of("a", "b", "c", "d")
                        .map(source ->
                                rateLimiter.tryAcquire(source, Instant.EPOCH).isEmpty()))
                .containsExactly(true, true, true, false);
        assertThat(rateLimiter.tryAcquire("d", Instant.ofEpochSecond(60))).isEmpty();
    }

    @Test
    void theTopicGetsOnlyAPartOfAClustersQueue() throws InterruptedException {
        String preview = "{'cluster': 'edge', 'dryRun': true, 'spec': " + SPEC.formatted("") + "}";
        for (int sent = 0; sent < UnansweredCommands.MAX_STARTS; sent++) {
            assertThat(only(event("rollout.start", preview))).isInstanceOf(Command.class);
        }
        refusal(event("rollout.start", preview), ReasonCode.TOO_MANY_COMMANDS);
        unanswered.remove("ci#1");
        assertThat(only(event("rollout.start", preview))).isInstanceOf(Command.class);
        for (int sent = UnansweredCommands.MAX_STARTS; sent < UnansweredCommands.MAX_COMMANDS; sent++) {
            assertThat(only(event("cluster.update", RELABEL))).isInstanceOf(Command.class);
        }
        refusal(event("cluster.update", RELABEL), ReasonCode.TOO_MANY_COMMANDS);
    }

    @Test
    void aCommandFromBeforeARestoreIsRefused() throws InterruptedException {
        restore.apply(List.of(
                new DecodedRecord.Value(new ConfirmedRestore(Instant.now().plusSeconds(60), "admin"))));

        refusal(event("cluster.update", RELABEL), ReasonCode.RESTORE_DETECTED);
    }

    private void restart(Set<Privilege> allowed, int perMinute) {
        Cipher cipher = new Cipher(Cipher.newKey());
        var dispatcher = new CommandDispatcher(
                command -> {
                    throw new AssertionError("sent outside the transaction: " + command);
                },
                readModel,
                Duration.ZERO,
                null,
                command -> {});
        var mapper = new PublicCommandMapper(
                new ClusterCommandService(dispatcher, readModel, cipher),
                new RolloutCommandService(dispatcher, readModel, cipher),
                new CampaignCommandService(dispatcher, readModel, cipher),
                new HoldCommandService(dispatcher, readModel),
                new IdentityCommandService(
                        dispatcher,
                        readModel,
                        cipher,
                        new PasswordTickets(cipher, issuedAt -> false),
                        JobPolicy.STOCK_ONLY),
                new RuleCommandService(dispatcher, readModel, null),
                new PolicyCommandService(dispatcher, readModel, null));
        CommandTranslator translator = new CommandTranslator(
                new CommandTopicSettings(allowed, Duration.ofMinutes(15), perMinute),
                readModel,
                mapper,
                unanswered,
                restore);
        commands = new CommandTopicProcessor(
                serde,
                new DeadLetterFactory("gateway", serde),
                new CommandReceipts(stored),
                new CommandRateLimiter(perMinute),
                unanswered,
                translator,
                Telemetry.none().tracer());
    }

    private Reason refusal(String value, ReasonCode code) throws InterruptedException {
        Message outcome = only(value);
        assertThat(outcome).extracting("reason.code").as(outcome.toString()).isEqualTo(code);
        return ((Event.CommandRefused) outcome).reason();
    }

    private Message only(String value) throws InterruptedException {
        List<Message> output = take(record(value, Instant.now()));
        assertThat(output).hasSize(1);
        return output.getFirst();
    }

    /** Stores the receipts, and returns all other output. */
    @SafeVarargs
    private List<Message> take(ConsumerRecord<String, byte[]>... batch) throws InterruptedException {
        List<Message> output = new ArrayList<>();
        for (ProducerRecord<String, byte[]> sent : commands.process(List.of(batch))) {
            var read = new ConsumerRecord<>(sent.topic(), 0, 0, sent.key(), sent.value());
            sent.headers().forEach(read.headers()::add);
            if (sent.topic().endsWith("receipts")) {
                stored.add(serde.decode(read));
            } else {
                assertThat(new String(sent.value(), UTF_8)).doesNotContain(SECRET);
                output.add(((DecodedRecord.Value) serde.decode(read)).message());
            }
        }
        return output;
    }

    private String event(String type, String data) {
        return "{'specversion': '1.0', 'source': 'ci', 'id': '%d', 'type': 'dev.slipway.%s.v1', 'data': %s}"
                .formatted(++ids, type, data);
    }

    private ConsumerRecord<String, byte[]> binary(String data) {
        ConsumerRecord<String, byte[]> record = record(data, Instant.now());
        Map.of("specversion", "1.0", "source", "ci", "id", "" + ++ids, "type", "dev.slipway.cluster.update.v1")
                .forEach((name, value) -> record.headers().add("ce_" + name, value.getBytes(UTF_8)));
        return record;
    }

    private static ConsumerRecord<String, byte[]> record(String value, Instant at) {
        return new ConsumerRecord<>(
                "slipway.commands",
                0,
                0,
                at.toEpochMilli(),
                TimestampType.CREATE_TIME,
                0,
                0,
                null,
                json(value).getBytes(UTF_8),
                new RecordHeaders(),
                Optional.empty());
    }

    private static String rolloutId() {
        return Rollout.idOf("id-of-edge", "ci#old");
    }

    private static String json(String singleQuoted) {
        return singleQuoted.replace('\'', '"');
    }
}

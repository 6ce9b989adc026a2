package dev.slipway.acceptance.messaging;

import static dev.slipway.acceptance.messaging.Samples.SPEC;
import static dev.slipway.acceptance.messaging.Samples.about;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.slipway.acceptance.messaging.TestGateway.Reply;
import dev.slipway.contracts.DeadLetter;
import dev.slipway.contracts.Json;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.ShortId;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.access.ApiRole;
import dev.slipway.contracts.api.AddClusterRequest;
import dev.slipway.contracts.api.Change;
import dev.slipway.contracts.api.ClusterStatus;
import dev.slipway.contracts.api.ControlRequest;
import dev.slipway.contracts.api.HistoryPage;
import dev.slipway.contracts.api.Problem;
import dev.slipway.contracts.api.RolloutDetail;
import dev.slipway.contracts.api.RolloutRequest;
import dev.slipway.contracts.api.StartResult;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.fleet.HeldLease;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.protocol.Ciphertext;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.command.InventoryCommand;
import dev.slipway.protocol.command.PlannerCommand;
import dev.slipway.runtime.crypto.Cipher;
import dev.slipway.runtime.kafka.EventLogReader;
import dev.slipway.server.broker.EmbeddedBroker;
import dev.slipway.testkit.TestBroker;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

/** Tests the gateway on a real broker. Each test fakes the inventory and the planner for its own cluster. */
@Tag("smoke")
class GatewayIT {

    private static final Duration TIMEOUT = Duration.ofSeconds(60);
    private static final ConditionFactory SOON = await().atMost(TIMEOUT).pollInterval(Duration.ofMillis(20));
    private static final RolloutRequest UPGRADE = new RolloutRequest(SPEC);

    private static EmbeddedBroker broker;
    private static TestTopics topics;
    private static TestGateway gateway;

    private final String id = UUID.randomUUID().toString();
    private final String name = "edge." + ShortId.of(id);
    private final String path = "/clusters/" + name;
    private final Node node = Samples.node(id, "w1");
    private final Cluster cluster = Samples.cluster(id, name, 1, node);
    private final Rollout rollout = Samples.rollout(cluster, Rollout.State.RUNNING, 1);
    private final Set<Command> seen = new HashSet<>(topics.all(Command.class));

    @BeforeAll
    static void start(@TempDir Path folder) {
        broker = EmbeddedBroker.start(folder, 0);
        topics = new TestTopics(broker, 3);
        gateway = new TestGateway(topics.settings(), TestGateway.TOKEN, "60s");
    }

    @AfterAll
    static void stop() {
        gateway.close();
        topics.close();
        broker.close();
    }

    @Test
    void doesNotStartWithoutAToken() {
        assertThatThrownBy(() -> new TestGateway(topics.settings(), " ", "60s"))
                .rootCause()
                .hasMessageContaining("SLIPWAY_API_TOKEN is not set");
    }

    @Test
    void aViewerCannotSeeTheValuesOfAJobsVariables() {
        ObjectNode json = Json.MAPPER.valueToTree(rollout);
        json.withObject("/spec/pod/container")
                .putArray("env")
                .addObject()
                .put("name", "PASSWORD")
                .put("value", "hunter2");
        Rollout job = Json.MAPPER.treeToValue(json, Rollout.class);
        topics.publish(node, cluster, job, new Event.RolloutQueued(about(cluster), "queued", job.spec()));
        String viewer = gateway.tokenFor(name, ApiRole.VIEWER, "");

        for (String route : List.of("/rollouts/" + job.id(), "/history?cluster=" + name, "/status?cluster=" + name)) {
            assertThat(gateway.as(viewer, "GET", route, "").response().body())
                    .contains("PASSWORD")
                    .doesNotContain("hunter2");
            assertThat(gateway.get(route).response().body()).contains("hunter2");
        }
        ChangeCollector stream = gateway.changes(viewer, "?cluster=" + name);
        SOON.untilAsserted(() ->
                assertThat(stream.changes()).asString().contains("PASSWORD").doesNotContain("hunter2"));
    }

    @Test
    void anAddedClusterIsReturnedOnlyOnceItsNodesShowAndItsKubeconfigIsNeverInClear() {
        String kubeconfig = "token: secret-of-the-cluster";
        var reply = gateway.call(
                "POST", "/clusters?externalRef=CHG-7", new AddClusterRequest(name, kubeconfig, Map.of(), null));

        var add = next(InventoryCommand.AddCluster.class);
        topics.publish(accepted(add, about(cluster), 1, null), cluster);
        SOON.until(() -> gateway.get(path).response().statusCode() == 200);
        assertThat(reply).isNotDone();
        topics.publish(node);

        assertThat(reply.join().as(201, Cluster.class)).isEqualTo(cluster);
        assertThat(gateway.get("/clusters/" + id + "/nodes").items(Node.class)).containsExactly(node);
        assertThat(gateway.get("/clusters?selector=site%3D" + name).items(Cluster.class))
                .containsExactly(cluster);
        assertThat(add.header().requester()).isEqualTo(new Requester("admin", "CHG-7"));
        assertThat(new Cipher(TestGateway.KEY).decrypt(add.kubeconfig(), Ciphertext.UPLOAD))
                .isEqualTo(kubeconfig);
        assertThat(topics.records())
                .map(record -> record + new String(Objects.requireNonNullElse(record.value(), new byte[0]), UTF_8))
                .noneMatch(text -> text.contains("secret-of") || text.contains(TestGateway.TOKEN));
    }

    @Test
    void aClusterGetsNewCredentialsIsRenamedAndIsRemoved() {
        topics.publish(node, Samples.cluster(id + "-other", name + "-other", 1), cluster);

        var again = gateway.call("POST", "/clusters", new AddClusterRequest(name, "new", Map.of(), null));
        var add = next(InventoryCommand.AddCluster.class);
        assertThat(add.nameHeldBy()).isEqualTo(id);
        topics.publish(accepted(add, about(cluster), 1, null));
        assertThat(again.join().as(200, Cluster.class)).isEqualTo(cluster);

        gateway.call("PATCH", path, Map.of("name", name + "-other")).join().problem(409, ReasonCode.NAME_TAKEN);
        var renaming = gateway.call("PATCH", path, Map.of("name", name + "-new", "policy", Map.of("maxWorkersOut", 2)));
        var update = next(InventoryCommand.UpdateCluster.class);
        assertThat(update.policy().appliedTo(Policy.NONE)).isEqualTo(new Policy(Concurrency.of(2)));
        Cluster renamed = Samples.cluster(id, update.name(), 2, node);
        topics.publish(accepted(update, about(cluster), 2, null), renamed);
        assertThat(renaming.join().as(200, Cluster.class)).isEqualTo(renamed);

        topics.publish(rollout);
        gateway.call("DELETE", "/clusters/" + id, "").join().problem(409, ReasonCode.ROLLOUT_UNFINISHED);
        var removing = gateway.call("DELETE", "/clusters/" + id + "?force=true", "");
        topics.publish(accepted(next(InventoryCommand.RemoveCluster.class), about(cluster), 3, null));
        topics.delete(cluster);
        assertThat(removing.join().response().statusCode()).isEqualTo(204);
        gateway.get("/clusters/" + id).problem(404, ReasonCode.CLUSTER_NOT_FOUND);
        assertThat(gateway.get("/rollouts").items(Rollout.class)).contains(rollout);
    }

    @Test
    void aBlockerIsAFindingOfAPreviewAndRefusesAStart() {
        topics.publish(node, cluster);
        Reason downgrade = Reason.of(ReasonCode.DOWNGRADE, "w1 is newer")
                .about(ObjectRef.node("w1"))
                .withRemedy("choose a later version");
        Plan plan = Samples.plan(Finding.blocker(downgrade));

        var preview = gateway.call("POST", path + "/plans", UPGRADE);
        var dry = next(PlannerCommand.StartRollout.class);
        assertThat(dry)
                .isEqualTo(new PlannerCommand.StartRollout(dry.header(), id, 1, SPEC, null, false, List.of(), true));
        topics.publish(accepted(dry, about(cluster), 1, plan));
        assertThat(preview.join().as(200, Plan.class)).isEqualTo(plan);

        var start = gateway.call("POST", path + "/rollouts", UPGRADE);
        var real = next(PlannerCommand.StartRollout.class);
        assertThat(real.dryRun()).isFalse();
        topics.publish(new Event.CommandRefused(
                about(cluster), "refused", real.header().id(), downgrade, plan));
        assertThat(start.join().problem(422, ReasonCode.DOWNGRADE))
                .extracting(Problem::reason, Problem::plan)
                .containsExactly(downgrade, plan);
    }

    @Test
    void aStartNamesItsRolloutUnlessThereIsNothingToDo() {
        topics.publish(node, cluster);

        var idle = gateway.call("POST", path + "/rollouts", UPGRADE);
        topics.publish(accepted(next(PlannerCommand.class), about(cluster), 1, Samples.plan()));
        assertThat(idle.join().as(200, StartResult.class).rollout()).isNull();

        var start = gateway.call("POST", path + "/rollouts", UPGRADE);
        topics.publish(
                accepted(next(PlannerCommand.class), about(cluster).inRollout(rollout.id()), 1, Samples.plan()),
                rollout);
        assertThat(start.join().as(202, StartResult.class).rollout()).isEqualTo(rollout);
        assertThat(gateway.get("/rollouts?cluster=" + name).items(Rollout.class))
                .containsExactly(rollout);
    }

    @ParameterizedTest
    @CsvSource({"pause,", "resume,", "abort,", "retry,", "skip,w1"})
    void aControlReachesThePlannerAndReturnsTheUpdatedRollout(String controlName, String nodeName) {
        topics.publish(node, cluster, rollout);

        var request = new ControlRequest(nodeName, null, null, null, "because");
        var reply = gateway.call("POST", "/rollouts/" + rollout.id() + "/" + controlName, request);
        var control = next(PlannerCommand.ControlRollout.class);
        Rollout changed = Samples.rollout(cluster, Rollout.State.PAUSED, 2);
        topics.publish(accepted(control, about(cluster).inRollout(rollout.id()), 2, null), changed);

        assertThat(control)
                .isEqualTo(new PlannerCommand.ControlRollout(
                        control.header(), id, rollout.id(), request.toControl(controlName), "because", false));
        assertThat(reply.join().as(200, RolloutDetail.class).rollout()).isEqualTo(changed);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            POST | /clusters                     | {"name": "a b", "kubeconfig": ""} | 400 | INVALID_REQUEST   | is not a cluster name
            POST | /clusters/x/rollouts?dryRun=1 | {}                                | 400 | INVALID_REQUEST   | dryRun: unknown query parameter
            POST | /rollouts/x/skip              | ''                                | 400 | INVALID_REQUEST   | node: a skip needs one
            POST | /rollouts/x/abort             | {"node": "w1"}                    | 400 | INVALID_REQUEST   | node: abort is for the whole rollout
            POST | /rollouts/x/pause             | ''                                | 404 | ROLLOUT_NOT_FOUND | no rollout has the id
            POST | /rollouts/x/explode           | ''                                | 404 | ROUTE_NOT_FOUND   | there is no route
            PUT  | /clusters                     | ''                                | 405 | INVALID_REQUEST   | PUT
            GET  | /clusters?selector=a%20b      | ''                                | 400 | INVALID_REQUEST   | is not a label selector
            GET  | /clusters?selector=%ff        | ''                                | 400 | INVALID_REQUEST   | not properly encoded
            GET  | //clusters                    | ''                                | 400 | INVALID_REQUEST   | not in a normal form
            GET  | /status?cluster=a&cluster=b   | ''                                | 400 | INVALID_REQUEST   | cluster: given more than once
            GET  | /changes?cluster=x            | ''                                | 404 | CLUSTER_NOT_FOUND | no cluster has the name
            GET  | /history?limit=5001           | ''                                | 400 | INVALID_REQUEST   | limit: expected 1 to 5000
            GET  | /history?since=yesterday      | ''                                | 400 | INVALID_REQUEST   | since: expected a time
            GET  | /history?after=3-0            | ''                                | 400 | INVALID_REQUEST   | after: it is not
            GET  | /history?after=b0-0           | ''                                | 400 | INVALID_REQUEST   | in the other order
            GET  | /clusters?limit=0             | ''                                | 400 | INVALID_REQUEST   | limit: expected 1 to 5000
            GET  | /clusters?after=bm9kZXM6eA    | ''                                | 400 | INVALID_REQUEST   | after: it is not
            GET  | /nodes?version=latest         | ''                                | 400 | INVALID_REQUEST   | version: expected
            GET  | /rollouts?state=paused,stuck  | ''                                | 400 | INVALID_REQUEST   | state: expected one of queued, running
            GET  | /history?node=                | ''                                | 400 | INVALID_REQUEST   | node must have
            DELETE | /clusters/x?force=maybe     | ''                                | 400 | INVALID_REQUEST   | force:
            DELETE | /clusters/x                 | {"force": true}                   | 400 | INVALID_REQUEST   | takes no body
            """)
    void aBadRequestIsRefusedWithoutACommand(
            String method, String route, String body, int status, ReasonCode code, String detail) {
        assertThat(gateway.call(method, route, body)
                        .join()
                        .problem(status, code)
                        .detail())
                .contains(detail);
        assertThat(topics.all(Command.class)).hasSameSizeAs(seen);
    }

    @Test
    void aBodyMustBeJsonAndWithinTheLimit() {
        String[] asForm = {
            "Authorization", "Bearer " + TestGateway.TOKEN, "Content-Type", "application/x-www-form-urlencoded"
        };
        gateway.send("POST", "/api/v1/clusters", "name=a", asForm).join().problem(415, ReasonCode.INVALID_REQUEST);

        Reply tooLarge = gateway.call(
                        "POST", "/clusters", new AddClusterRequest(name, "x".repeat(600_000), Map.of(), null))
                .join();
        assertThat(tooLarge.problem(413, ReasonCode.INVALID_REQUEST).detail()).contains("512 KiB");
    }

    @Test
    void aStreamIsASnapshotAndThenEveryChangeOfItsCluster() {
        topics.publish(node, cluster, rollout);
        ChangeCollector stream = gateway.changes("?cluster=" + name);
        Event event = new Event.RolloutResumed(about(cluster).inRollout(rollout.id()), "two\nlines, é");
        Rollout paused = Samples.rollout(cluster, Rollout.State.PAUSED, 2);

        topics.publish(Samples.cluster(id + "-other", name + "-other", 1), event, paused);
        topics.delete(node);

        SOON.until(() -> stream.changes().size() >= 7 && stream.heartbeats() > 0);
        assertThat(stream.changes())
                .startsWith(
                        new Change.Published(cluster),
                        new Change.Published(node),
                        new Change.Published(rollout),
                        new Change.Synced())
                .contains(new Change.Published(event), new Change.Published(paused), Change.Deleted.of(node))
                .hasSize(7);
    }

    @Test
    void aNewGatewayLoadsTheSameStateTimesOutUnansweredCommandsAndEndsItsStreamsOnShutdown() {
        Node deleted = Samples.node(id, "deleted");
        topics.publish(
                deleted,
                new HeldLease(
                        id,
                        "planner-1",
                        Instant.now(),
                        Instant.now(),
                        Instant.now().plusSeconds(600)));
        topics.delete(deleted);
        topics.publish(node, cluster, rollout);
        ChangeCollector stream;

        try (TestGateway restarted = new TestGateway(topics.settings(), TestGateway.TOKEN, "200ms")) {
            assertThat(restarted.get(path + "/nodes").items(Node.class)).containsExactly(node);
            assertThat(restarted
                            .get("/rollouts/" + rollout.id())
                            .as(200, RolloutDetail.class)
                            .rollout())
                    .isEqualTo(rollout);
            SOON.untilAsserted(
                    () -> assertThat(restarted.get("/status?cluster=" + name).items(ClusterStatus.class))
                            .extracting("lease.holder")
                            .containsExactly("planner-1"));

            Problem timeout =
                    restarted.call("POST", path + "/plans", UPGRADE).join().problem(504, ReasonCode.COMMAND_EXPIRED);
            assertThat(timeout.detail()).isEqualTo("the planner did not answer within 200ms");
            stream = restarted.changes("");
        }

        assertThat(stream.end()).succeedsWithin(TIMEOUT);
    }

    @Test
    void theHistoryMergesPartitionsByTimeAndItsPagesLoseAndRepeatNothing() {
        List<Event> events = new ArrayList<>();
        for (int number = 0; number < 30; number++) {
            EventContext about = EventContext.cluster(Instant.now(), "merged-" + number % 6, name, Requester.SLIPWAY);
            events.add(new Event.ClusterUpdated(about, "change " + number));
            ProducerRecord<String, byte[]> record = topics.kafka().serde().encode(events.getLast());
            topics.write(new ProducerRecord<>(
                    record.topic(),
                    record.partition(),
                    events.getFirst().about().at().toEpochMilli() + number,
                    record.key(),
                    record.value(),
                    record.headers()));
        }
        assertThat(events.stream()
                        .map(event -> topics.kafka().topics().partitionFor(event.partitionKey()))
                        .distinct())
                .hasSize(3);

        List<HistoryPage> pages = history("cluster=" + name + "&limit=7");

        assertThat(pages).extracting(page -> page.items().size()).startsWith(7, 7, 7, 7, 2);
        assertThat(eventsOf(pages)).isEqualTo(events);
        assertThat(eventsOf(history("cluster=" + name + "&limit=7&order=newest")))
                .isEqualTo(events.reversed());
        assertThat(eventsOf(history("order=newest&q=CHANGE+admin-of-nothing"))).isEmpty();
        assertThat(eventsOf(history("order=newest&q=cluster.updated+" + name.toUpperCase(Locale.ROOT))))
                .hasSize(30);
        assertThat(eventsOf(history(
                        "cluster=" + name + "&until=" + events.get(3).about().at())))
                .isEqualTo(events.subList(0, 3));
    }

    @Test
    void aPageIsBoundedInBytesAndStartsAtItsTime() {
        topics.publish(node, cluster);
        topics.publish(new Event.ClusterAdded(about(cluster), "before"));
        Instant since = Instant.now();
        for (int number = 0; number < 6; number++) {
            topics.publish(new Event.ClusterUpdated(about(cluster), "x".repeat(900_000)));
        }

        assertThat(history("cluster=" + name + "&since=" + since))
                .extracting(page -> page.items().size())
                .containsExactly(5, 1);
    }

    @Test
    void theHistoryReportsExpiredAndUnreadableEventsAndOmitsAbortedOnes() throws Exception {
        try (TestTopics own = new TestTopics(broker, 1);
                Admin admin = Admin.create(TestBroker.client(broker.bootstrapServers(), broker.login(), Map.of()));
                var producer =
                        new KafkaProducer<String, byte[]>(own.kafka().configs().transactionalProducer(id))) {
            own.publish(new Event.ClusterAdded(about(cluster), "expired"));
            Event kept = new Event.ClusterUpdated(about(cluster), "kept");
            own.publish(kept);
            own.publishAs("dev.slipway.cluster.moved.v1", kept);
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(own.kafka().serde().encode(new Event.ClusterRemoved(about(cluster), "aborted")))
                    .get();
            producer.abortTransaction();
            var all = new EventLogReader.Query(id, null, null, event -> true, 10, false, null);
            assertThat(own.kafka().events().read(all).expiredBefore()).isNull();

            admin.deleteRecords(
                            Map.of(own.kafka().topics().partition(Topic.EVENTS, 0), RecordsToDelete.beforeOffset(1)))
                    .all()
                    .get();

            EventLogReader.Page page = own.kafka().events().read(all);
            assertThat(page).isEqualTo(new EventLogReader.Page(List.of(kept), null, 1, page.expiredBefore()));
            assertThat(page.expiredBefore()).isNotNull();
            assertThat(own.kafka()
                            .events()
                            .read(new EventLogReader.Query(id, Instant.now(), null, event -> true, 10, false, null))
                            .expiredBefore())
                    .isNull();
        }
    }

    @Test
    void aLaterReleasesStateRecordIsADeadLetterAndShowsInTheStatus() {
        topics.publish(node, cluster);

        topics.publishAs("dev.slipway.node.v2", node);

        SOON.untilAsserted(
                () -> assertThat(gateway.get("/status?cluster=" + name).items(ClusterStatus.class))
                        .extracting("outdated.code")
                        .containsExactly(ReasonCode.LATER_FORMAT));
        SOON.untilAsserted(() -> assertThat(topics.all(DeadLetter.class))
                .extracting(DeadLetter::reader, DeadLetter::cause)
                .contains(tuple("gateway", DeadLetter.Cause.LATER_FORMAT)));
    }

    private List<HistoryPage> history(String query) {
        List<HistoryPage> pages = new ArrayList<>();
        do {
            pages.add(gateway.get("/history?" + query
                            + (pages.isEmpty()
                                    ? ""
                                    : "&after=" + pages.getLast().next()))
                    .as(200, HistoryPage.class));
        } while (pages.getLast().next() != null);
        return pages;
    }

    private static List<Event> eventsOf(List<HistoryPage> pages) {
        return pages.stream()
                .flatMap(page -> page.items().stream())
                .map(item -> item.event().orElseThrow())
                .toList();
    }

    private <T extends Command> T next(Class<T> type) {
        T command = SOON.until(
                        () -> topics.all(type).stream()
                                .filter(each -> !seen.contains(each))
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
        seen.add(command);
        return command;
    }

    private static Event accepted(Command command, EventContext about, long revision, Plan plan) {
        return new Event.CommandAccepted(about, "done", command.header().id(), revision, plan);
    }
}

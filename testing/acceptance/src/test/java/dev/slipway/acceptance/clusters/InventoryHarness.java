package dev.slipway.acceptance.clusters;

import static dev.slipway.testkit.Waits.eventually;

import dev.slipway.contracts.Message;
import dev.slipway.contracts.MessageTypes;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.NodeSummary;
import dev.slipway.inventory.InventoryApplication;
import dev.slipway.protocol.Ciphertext;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.command.InventoryCommand;
import dev.slipway.runtime.crypto.Cipher;
import dev.slipway.runtime.kafka.DecodedRecord;
import dev.slipway.runtime.kafka.KafkaConnection;
import dev.slipway.runtime.kafka.KafkaSettings;
import dev.slipway.server.broker.EmbeddedBroker;
import dev.slipway.testkit.TestBroker;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.springframework.context.ConfigurableApplicationContext;

/** Runs the inventory on a real broker, and sends it commands and reads its topics as the gateway would. */
final class InventoryHarness implements AutoCloseable {
    private static final int PARTITIONS = 3;

    private final String key = Cipher.newKey();
    private final Cipher cipher = new Cipher(key);
    private final KafkaSettings settings;
    private final KafkaConnection kafka;
    private final List<DecodedRecord> entries = new CopyOnWriteArrayList<>();
    private ConfigurableApplicationContext inventory;

    InventoryHarness(EmbeddedBroker broker) {
        settings = new KafkaSettings(broker.bootstrapServers(), "slipway", PARTITIONS, (short) 1, broker.login());
        kafka = KafkaConnection.connect(settings, "test");
        kafka.follow(Set.of(Topic.values()), entries::addAll);
        startInventory();
    }

    void startInventory() {
        inventory = InventoryApplication.builder()
                .registerShutdownHook(false)
                .properties(TestBroker.settings(settings.properties()))
                .run(
                        "--server.port=0",
                        "--slipway.encryption-key=" + key,
                        "--slipway.kafka.bootstrap-servers=" + settings.bootstrapServers(),
                        "--slipway.kafka.partitions=" + PARTITIONS);
    }

    void stopInventory() {
        inventory.close();
    }

    Event.Answer add(String name, EditableKubeconfig kubeconfig) {
        return add(name, kubeconfig, null);
    }

    Event.Answer add(String name, EditableKubeconfig kubeconfig, String nameHeldBy) {
        Ciphertext encrypted = cipher.encrypt(kubeconfig.text(), Ciphertext.UPLOAD);
        return ask(new InventoryCommand.AddCluster(
                header(Duration.ofMinutes(5)), name, encrypted, Map.of(), null, nameHeldBy));
    }

    Event.Answer remove(String clusterId) {
        return ask(new InventoryCommand.RemoveCluster(header(Duration.ofMinutes(5)), clusterId));
    }

    static Command.Header header(Duration timeout) {
        return new Command.Header(
                UUID.randomUUID().toString(),
                new Requester("ada", null),
                Instant.now().plus(timeout));
    }

    Event.Answer ask(Command command) {
        kafka.send(command);
        return eventually("the answer")
                .until(
                        () -> published(Event.Answer.class).stream()
                                .filter(answer -> answer.commandId()
                                        .equals(command.header().id()))
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
    }

    /** Every record of this type so far. */
    <T extends Message> List<T> published(Class<T> type) {
        return entries.stream()
                .flatMap(entry ->
                        entry instanceof DecodedRecord.Value(Message message) ? Stream.of(message) : Stream.empty())
                .filter(type::isInstance)
                .map(type::cast)
                .toList();
    }

    /** Returns the latest record for each key of this type, sorted by key. */
    <T extends StateRecord> List<T> current(Class<T> type) {
        Map<String, T> latest = new TreeMap<>();
        for (DecodedRecord entry : entries) {
            if (entry instanceof DecodedRecord.Value(Message message) && type.isInstance(message)) {
                latest.put(message.key(), type.cast(message));
            } else if (entry instanceof DecodedRecord.Tombstone(Topic topic, String gone)
                    && topic == MessageTypes.topicOf(type)) {
                latest.remove(gone);
            }
        }
        return List.copyOf(latest.values());
    }

    /** Waits until the only cluster matches, and its node summary agrees with the node records read so far. */
    Cluster awaitCluster(Predicate<Cluster> wanted) {
        return eventually("the cluster's record")
                .until(
                        () -> current(Cluster.class),
                        clusters -> clusters.size() == 1
                                && wanted.test(clusters.getFirst())
                                && clusters.getFirst().nodes().equals(NodeSummary.of(current(Node.class))))
                .getFirst();
    }

    @Override
    public void close() {
        stopInventory();
        kafka.close();
    }
}

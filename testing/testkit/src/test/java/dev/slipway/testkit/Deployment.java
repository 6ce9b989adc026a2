package dev.slipway.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.client.Failure;
import dev.slipway.client.GatewayClient;
import dev.slipway.contracts.api.AddClusterRequest;
import dev.slipway.contracts.api.ClusterStatus;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.executor.ExecutorApplication;
import dev.slipway.gateway.GatewayApplication;
import dev.slipway.inventory.InventoryApplication;
import dev.slipway.planner.PlannerApplication;
import dev.slipway.registry.RegistryApplication;
import dev.slipway.runtime.crypto.Cipher;
import dev.slipway.runtime.kafka.Topics;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.testcontainers.kafka.KafkaContainer;

/**
 * An installation as it runs in production: each service has its own process, and they share only Kafka.
 *
 * <p>Tests borrow it one after another. If a test leaves it broken or with an unfinished rollout, it is discarded and
 * the next test starts a new one.
 */
public final class Deployment implements AutoCloseable {
    public static final String METRICS_TOKEN = "metrics-" + UUID.randomUUID();

    private static final Topics TOPICS = new Topics("slipway", 3);
    private static final String OWNS = "owns partitions";
    private static final Map<Boolean, Deployment> BY_USE_OF_DOCKER = new HashMap<>();

    public enum Part {
        BROKER(BrokerProgram.class, BrokerProgram.READY),
        GATEWAY(GatewayApplication.class, "Started GatewayApplication"),
        INVENTORY(InventoryApplication.class, OWNS),
        PLANNER(PlannerApplication.class, OWNS),
        EXECUTOR(ExecutorApplication.class, OWNS),
        REGISTRY(RegistryApplication.class, OWNS);

        public static final List<Part> SERVICES = List.of(GATEWAY, INVENTORY, PLANNER, EXECUTOR, REGISTRY);

        private final Class<?> main;
        private final String ready;

        Part(Class<?> main, String ready) {
            this.main = main;
            this.ready = ready;
        }
    }

    private final SlipwayCli processes = new SlipwayCli();
    private final Map<Part, List<RunningProgram>> replicas = new EnumMap<>(Part.class);
    private final Map<RunningProgram, Integer> logBeforeThisTest = new HashMap<>();
    private final String key = Cipher.newKey();
    private final String kafka;
    private final Map<String, String> login;
    private final boolean docker;
    private final int port = Ports.free();
    private final int brokerPort = Ports.free();
    private final String token = UUID.randomUUID().toString();
    private final GatewayClient api = apiAt(url());

    private Deployment(boolean docker) {
        this.docker = docker;
        login = docker ? Map.of() : TestBroker.LOGIN;
        if (docker) {
            // Testcontainers removes it when the JVM ends.
            KafkaContainer container = new KafkaContainer("apache/kafka:4.4.0");
            container.start();
            kafka = container.getBootstrapServers();
        } else {
            start(Part.BROKER);
            kafka = "127.0.0.1:" + brokerPort;
        }
        processes
                .set("SLIPWAY_KAFKA_PARTITIONS", Integer.toString(TOPICS.partitions()))
                .set("SLIPWAY_KAFKA_BOOTSTRAP_SERVERS", kafka)
                .set("SLIPWAY_ALERTS_ALLOWED_HOSTS", "127.0.0.1:" + Prometheus.PORT)
                .set("SLIPWAY_ENCRYPTION_KEY", key)
                .set("SLIPWAY_API_TOKEN", token)
                .set("SLIPWAY_METRICS_TOKEN", METRICS_TOKEN)
                .set("SLIPWAY_URL", url().toString());
        TestBroker.settings(login)
                .forEach((name, value) ->
                        processes.set(name.toUpperCase(Locale.ROOT).replace('.', '_'), value.toString()));
        start(Part.SERVICES.toArray(Part[]::new));
    }

    /** Borrows the installation whose broker is a local process, which a test may kill. */
    public static Deployment borrow() {
        return borrow(false);
    }

    /** Borrows the installation whose broker Testcontainers starts from {@code apache/kafka}. That needs a Docker engine. */
    public static Deployment borrowOnTestcontainers() {
        return borrow(true);
    }

    private static synchronized Deployment borrow(boolean docker) {
        SchemaConformance.expectRecords();
        Deployment deployment = BY_USE_OF_DOCKER.computeIfAbsent(docker, Deployment::new);
        deployment
                .all()
                .forEach(process -> deployment.logBeforeThisTest.put(
                        process, process.stdout().length()));
        return deployment;
    }

    /** Returns the CLI, configured for this installation. */
    public SlipwayCli slipway() {
        return processes;
    }

    /** Returns an API client, for setup and checks that are not worth running the CLI. */
    public GatewayClient api() {
        return api;
    }

    public String token() {
        return token;
    }

    public URI url() {
        return URI.create("http://127.0.0.1:" + port);
    }

    public GatewayClient apiAt(URI url) {
        return new GatewayClient(url, token, null, null);
    }

    /** Starts another replica of the gateway in this JVM. */
    public ConfigurableApplicationContext startGateway(int otherPort, String... settings) {
        Stream<String> usual = Stream.of(
                "--server.port=" + otherPort,
                "--server.shutdown=immediate",
                "--slipway.api-token=" + token,
                "--slipway.encryption-key=" + key,
                "--slipway.kafka.bootstrap-servers=" + kafka);
        return GatewayApplication.builder()
                .registerShutdownHook(false)
                .properties(TestBroker.settings(login))
                .run(Stream.concat(usual, Stream.of(settings)).toArray(String[]::new));
    }

    public String bootstrapServers() {
        return kafka;
    }

    /** Returns the configuration of a Kafka client with full access. */
    public Map<String, Object> client(Map<String, ?> more) {
        return TestBroker.client(kafka, login, more);
    }

    /** Returns every record of every topic as text, including internal topics and aborted transactions. */
    public String topics() {
        StringBuilder text = new StringBuilder();
        for (ConsumerRecord<String, String> record : records()) {
            text.append(record.topic())
                    .append(' ')
                    .append(record.key())
                    .append(' ')
                    .append(record.value());
            record.headers()
                    .forEach(header -> text.append(' ').append(new String(header.value(), StandardCharsets.UTF_8)));
            text.append('\n');
        }
        return text.toString();
    }

    private List<ConsumerRecord<String, String>> records() {
        try (var consumer = new KafkaConsumer<>(
                client(Map.of("fetch.max.wait.ms", 20)), new StringDeserializer(), new StringDeserializer())) {
            List<TopicPartition> all = consumer.listTopics().values().stream()
                    .flatMap(List::stream)
                    .filter(partition -> !partition.topic().startsWith("__"))
                    .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
                    .toList();
            consumer.assign(all);
            consumer.seekToBeginning(all);
            Map<TopicPartition, Long> ends = consumer.endOffsets(all);
            List<ConsumerRecord<String, String>> records = new ArrayList<>();
            while (all.stream().anyMatch(partition -> consumer.position(partition) < ends.get(partition))) {
                consumer.poll(Duration.ofMillis(20)).forEach(records::add);
            }
            return records;
        }
    }

    public Cluster add(String name, String kubeconfig) {
        return api.add(new AddClusterRequest(name, kubeconfig, Map.of(), null));
    }

    public ClusterStatus status(String cluster) {
        return api.status(cluster).getFirst();
    }

    public int partitionOf(String cluster) {
        return TOPICS.partitionFor(api.cluster(cluster).id());
    }

    /** Starts one more replica of each part, and waits until all are ready. */
    public void start(Part... parts) {
        for (Part part : parts) {
            RunningProgram process = switch (part) {
                case BROKER -> processes.startMain(part.main, processes.home().resolve("kafka"), brokerPort);
                case GATEWAY -> processes.startMain(part.main, "--server.port=" + port);
                case INVENTORY, PLANNER, EXECUTOR, REGISTRY -> processes.startMain(part.main, "--server.port=0");
            };
            replicas.computeIfAbsent(part, unused -> new ArrayList<>()).add(process);
        }
        Stream.of(parts).forEach(part -> replicas.get(part).getLast().awaitOutput(part.ready));
        if (List.of(parts).contains(Part.GATEWAY)) {
            // The gateway logs that it has started while it is still loading its read model.
            replicas.get(Part.GATEWAY).getLast().awaitWhileAlive("its read model", this::gatewayResponds);
        }
    }

    private boolean gatewayResponds() {
        try {
            api.clusters(Selector.EVERYTHING);
            return true;
        } catch (Failure loading) {
            return false;
        }
    }

    /** Ends every replica of the part with SIGKILL. */
    public void kill(Part part) {
        replicas.get(part).forEach(RunningProgram::close);
    }

    /** Waits until exactly one live replica has logged that it owns the cluster's partition, and returns it. */
    public RunningProgram owner(Part part, String cluster) {
        String partition = Integer.toString(partitionOf(cluster));
        return Waits.eventually("one " + part + " to own " + cluster)
                .until(
                        () -> live(part)
                                .filter(replica -> partitionsOf(replica).contains(partition))
                                .toList(),
                        owners -> owners.size() == 1)
                .getFirst();
    }

    /** Returns the HTTP port of the replica that owns the cluster. */
    public int portOf(Part part, String cluster) {
        return Integer.parseInt(Pattern.compile("Tomcat started on port (\\d+)")
                .matcher(owner(part, cluster).awaitOutput("Tomcat started").stdout())
                .results()
                .findFirst()
                .orElseThrow()
                .group(1));
    }

    /** What the part's replicas have logged since the deployment was borrowed. */
    public String log(Part part) {
        return replicas.get(part).stream()
                .map(replica -> replica.stdout().substring(logBeforeThisTest.getOrDefault(replica, 0)))
                .collect(Collectors.joining());
    }

    /** Asserts that no service has logged the API token or any of these texts during this test. */
    public void assertNotLogged(String... texts) {
        Part.SERVICES.forEach(
                service -> assertThat(log(service)).doesNotContain(token).doesNotContain(texts));
    }

    @Override
    public void close() {
        boolean reusable = false;
        try {
            if (docker) {
                SchemaConformance.check(records());
            }
            if (replicas.keySet().stream().allMatch(part -> live(part).count() == 1)
                    && api.unfinishedRollouts(null).isEmpty()) {
                api.clusters(Selector.EVERYTHING).forEach(cluster -> api.remove(cluster.id(), false));
                reusable = true;
            }
        } finally {
            if (!reusable) {
                Part.SERVICES.forEach(service -> System.out.println("--- The log of " + service + "\n" + log(service)));
                BY_USE_OF_DOCKER.values().remove(this);
                processes.close();
            }
        }
    }

    private static List<String> partitionsOf(RunningProgram replica) {
        String log = replica.stdout();
        int from = log.indexOf('[', log.lastIndexOf(OWNS)) + 1;
        return List.of(log.substring(from, log.indexOf(']', from)).split(", "));
    }

    private Stream<RunningProgram> live(Part part) {
        return replicas.get(part).stream().filter(RunningProgram::isAlive);
    }

    private Stream<RunningProgram> all() {
        return replicas.values().stream().flatMap(List::stream);
    }
}

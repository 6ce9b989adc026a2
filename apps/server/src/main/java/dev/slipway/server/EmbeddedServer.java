package dev.slipway.server;

import dev.slipway.client.Failure;
import dev.slipway.client.GatewayClient;
import dev.slipway.contracts.Json;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.identity.Identity;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.gateway.readmodel.FleetReadModel;
import dev.slipway.kubernetes.client.ClusterClients;
import dev.slipway.protocol.task.Report;
import dev.slipway.runtime.ServiceName;
import dev.slipway.runtime.StartupException;
import dev.slipway.runtime.boot.RestoreSettings;
import dev.slipway.runtime.boot.ServiceLauncher;
import dev.slipway.runtime.kafka.BrokerDiskStatus;
import dev.slipway.runtime.kafka.KafkaConnection;
import dev.slipway.runtime.kafka.KafkaSettings;
import dev.slipway.runtime.metrics.ScrapeConfiguration;
import dev.slipway.runtime.metrics.Telemetry;
import dev.slipway.runtime.reconciler.Standby;
import dev.slipway.server.broker.BrokerLogins;
import dev.slipway.server.broker.EmbeddedBroker;
import dev.slipway.server.datafolder.DataFolder;
import dev.slipway.server.datafolder.DataFolderLock;
import dev.slipway.server.datafolder.RunningProcess;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.net.URI;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.env.Environment;

/**
 * Runs the five Spring Boot applications in one process, on the embedded broker or an external Kafka. Server mode,
 * standalone mode and the demo all use it.
 */
public final class EmbeddedServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(EmbeddedServer.class);

    private final DataFolderLock lock;
    private final ServerProfile profile;
    private final Map<ServiceName, ConfigurableApplicationContext> running = new ConcurrentHashMap<>();

    /** The meters of all five services, served on the gateway's port. Null in standalone mode, which nobody scrapes. */
    private final @Nullable MeterRegistry meters;

    private final DiskSpaceMonitor disk;

    /**
     * Present if the data folder has an unconfirmed restore. The services share it, so that they all see the gateway's
     * confirmation.
     */
    private final @Nullable Standby restored;

    private @Nullable EmbeddedBroker broker;

    private EmbeddedServer(DataFolderLock lock, ServerProfile profile) {
        this.lock = lock;
        this.profile = profile;
        this.restored = lock.folder().hasRestoreMarker()
                ? Standby.afterRestore(isPermanentStandby(), lock::removeRestoreMarker)
                : null;
        this.disk =
                new DiskSpaceMonitor(lock.folder().path(), lock.folder().path().toFile()::getUsableSpace);
        this.meters = profile.standalone() ? null : ScrapeConfiguration.newRegistry();
    }

    /** Returns once the gateway answers. The server holds the lock until it is closed. */
    public static EmbeddedServer start(DataFolderLock lock, ServerProfile profile) {
        ServiceLog.writeTo(lock, profile.standalone());
        EmbeddedServer host = new EmbeddedServer(lock, profile);
        try {
            host.startAll();
            return host;
        } catch (RuntimeException e) {
            LOG.error("the services did not start", e);
            host.close();
            if (NestedExceptionUtils.getMostSpecificCause(e) instanceof StartupException refusal) {
                throw Failure.unavailable("the services did not start:").withDetails(Failure.causeOf(refusal));
            }
            throw Failure.unavailable("the services did not start: " + Failure.causeOf(e))
                    .withRemedy("their log is " + lock.folder().logFile());
        }
    }

    private void startAll() {
        Thread.ofPlatform().daemon().name("warm-up").start(EmbeddedServer::warmUp);
        if (profile.bootstrapServers() == null) {
            startBroker();
        }
        try (ExecutorService executor = Executors.newCachedThreadPool()) {
            CompletableFuture.allOf(Arrays.stream(ServiceName.values())
                            .map(service -> CompletableFuture.runAsync(() -> startOne(service), executor))
                            .toArray(CompletableFuture<?>[]::new))
                    .join();
        }
        if (broker != null && meters != null) {
            Gauge.builder("slipway.disk.free.bytes", disk::freeBytes)
                    .description("Free space on the embedded broker's disk")
                    .register(Objects.requireNonNull(running.get(ServiceName.GATEWAY))
                            .getBean(Telemetry.class)
                            .meters());
        }
    }

    private void startBroker() {
        disk.start();
        EmbeddedBroker.explainFatalErrors(() -> BrokerExitMessage.explain(
                disk,
                folder(),
                Optional.ofNullable(running.get(ServiceName.GATEWAY))
                        .map(gateway -> gateway.getBean(FleetReadModel.class))));
        if (profile.standalone()) {
            broker = EmbeddedBroker.start(lock.kafkaFolder(), profile.kafkaPort());
        } else {
            BrokerLogins logins = lock.brokerLogins();
            broker = EmbeddedBroker.start(lock.kafkaFolder(), profile.kafkaPort(), logins);
            lock.writeClientProperties(logins, broker.bootstrapServers());
        }
    }

    /** The broker's startup uses one core, so another can load the serializers that the first command needs. */
    private static void warmUp() {
        ClusterClients.warmUp();
        for (Class<?> type : List.of(
                Cluster.class, Node.class, Identity.class, Rollout.class, Plan.class, Report.PreflightResult.class)) {
            Json.MAPPER.readerFor(type);
            Json.MAPPER.writerFor(type);
        }
    }

    private void startOne(ServiceName service) {
        running.put(
                service,
                ServiceApplications.sharingAProcess(service)
                        .registerShutdownHook(false)
                        .properties(Map.<String, Object>of(
                                ScrapeConfiguration.ENABLED,
                                meters != null,
                                ServiceLauncher.LIVENESS,
                                "livenessState," + SharedLiveness.NAME))
                        .initializers(context -> {
                            context.getBeanFactory()
                                    .registerSingleton(SharedLiveness.NAME, new SharedLiveness(running.values()));
                            context.getBeanFactory().registerSingleton("storage", (BrokerDiskStatus) disk::shortage);
                            standbyOverride(context.getEnvironment())
                                    .ifPresent(standby -> ((GenericApplicationContext) context)
                                            .registerBean(
                                                    "hostStandby",
                                                    Standby.class,
                                                    () -> standby,
                                                    bean -> bean.setPrimary(true)));
                            if (meters != null) {
                                context.getBeanFactory().registerSingleton("prometheus", meters);
                            }
                        })
                        .properties(profile.defaults())
                        .properties(Map.<String, Object>of(EarlySettings.LOCATION, EarlySettings.locationOf(folder())))
                        .run(profile.arguments(bootstrapServers(), broker == null ? Map.of() : broker.login())));
    }

    /** Empty if the service's own settings already give the right standby state. */
    private Optional<Standby> standbyOverride(Environment settings) {
        if (restored != null || !isPermanentStandby()) {
            return Optional.ofNullable(restored);
        }
        boolean unconfirmed = Binder.get(settings)
                .bindOrCreate("slipway.restore", RestoreSettings.class)
                .unconfirmed();
        return Optional.of(unconfirmed ? Standby.afterRestore(true, null) : Standby.permanent());
    }

    private boolean isPermanentStandby() {
        return profile.standby() && !profile.standalone();
    }

    public boolean isRestoreUnconfirmed() {
        return Objects.requireNonNull(running.get(ServiceName.GATEWAY))
                .getBean(Standby.class)
                .isRestoreUnconfirmed();
    }

    /** Registers a listener for warnings that the embedded broker's disk is filling up. */
    public void onDiskWarning(Consumer<String> warn) {
        disk.onWarning(warn);
    }

    public DataFolder folder() {
        return lock.folder();
    }

    public String apiToken() {
        return profile.apiToken();
    }

    public String bootstrapServers() {
        return broker != null ? broker.bootstrapServers() : Objects.requireNonNull(profile.bootstrapServers());
    }

    /** Absent with an external Kafka. */
    public Optional<Path> integrationFile() {
        return broker == null ? Optional.empty() : Optional.of(folder().integrationFile());
    }

    /**
     * See {@link EmbeddedBroker#purgeCiphertexts}. It does nothing with an external Kafka, whose files Slipway cannot
     * reach.
     */
    public List<String> purgeCiphertexts(List<String> keyIds) {
        return broker == null ? List.of() : broker.purgeCiphertexts(keyIds);
    }

    /** The Kafka settings that the services use. */
    public KafkaSettings kafkaSettings() {
        return Objects.requireNonNull(running.get(ServiceName.GATEWAY))
                .getBean(KafkaConnection.class)
                .configs()
                .settings();
    }

    /** The gateway's URL from this machine. */
    public URI url() {
        var gateway = Objects.requireNonNull(running.get(ServiceName.GATEWAY));
        String address =
                Set.of("0.0.0.0", "::").contains(profile.address()) ? ServerProfile.LOOPBACK : profile.address();
        String host = address.contains(":") ? "[" + address + "]" : address;
        return URI.create((GatewayTls.isOn(gateway) ? "https://" : "http://") + host + ":"
                + gateway.getEnvironment().getRequiredProperty("local.server.port"));
    }

    /** A client for this process's gateway, authenticated as the first admin. */
    public GatewayClient gateway(@Nullable String externalRef) {
        return new GatewayClient(
                url(),
                apiToken(),
                externalRef,
                GatewayTls.trustIn(Objects.requireNonNull(running.get(ServiceName.GATEWAY))));
    }

    /**
     * Lets other CLI processes attach, and lets the services write to clusters. A permanent standby or an unconfirmed
     * restore still blocks the writes.
     */
    public void startWork(RunningProcess.@Nullable StandaloneCluster oneShot) {
        running.values().forEach(service -> service.getBean(Standby.class).lift());
        lock.allowAttach(new RunningProcess(ProcessHandle.current().pid(), url(), oneShot));
    }

    /**
     * Stops all work on nodes, but leaves the gateway running to report the final state. The executor stops first, so
     * that nothing touches a node after the planner has released the Lease.
     */
    public void stopWork() {
        try {
            lock.stopAttach();
        } finally {
            stop(ServiceName.EXECUTOR);
            stop(ServiceName.PLANNER);
        }
    }

    @Override
    public void close() {
        try (lock;
                disk) {
            stopWork();
            stop(ServiceName.REGISTRY);
            stop(ServiceName.INVENTORY);
            stop(ServiceName.GATEWAY);
            if (broker != null) {
                broker.close();
            }
        }
    }

    private void stop(ServiceName service) {
        ConfigurableApplicationContext context = running.remove(service);
        if (context != null) {
            context.close();
        }
    }
}

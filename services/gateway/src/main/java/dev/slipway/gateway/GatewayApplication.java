package dev.slipway.gateway;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.Topic;
import dev.slipway.gateway.api.CampaignController;
import dev.slipway.gateway.api.ChangeStreamController;
import dev.slipway.gateway.api.ClusterController;
import dev.slipway.gateway.api.HistoryController;
import dev.slipway.gateway.api.HostController;
import dev.slipway.gateway.api.IdentityController;
import dev.slipway.gateway.api.NodeController;
import dev.slipway.gateway.api.PolicyController;
import dev.slipway.gateway.api.ReportController;
import dev.slipway.gateway.api.RolloutController;
import dev.slipway.gateway.api.RuleController;
import dev.slipway.gateway.commands.CampaignCommandService;
import dev.slipway.gateway.commands.ClusterCommandService;
import dev.slipway.gateway.commands.CommandDispatcher;
import dev.slipway.gateway.commands.HostCommandService;
import dev.slipway.gateway.commands.Idempotency;
import dev.slipway.gateway.commands.IdentityCommandService;
import dev.slipway.gateway.commands.PasswordTickets;
import dev.slipway.gateway.commands.PolicyCommandService;
import dev.slipway.gateway.commands.ReadinessService;
import dev.slipway.gateway.commands.RestoreCommandService;
import dev.slipway.gateway.commands.RestoreGuard;
import dev.slipway.gateway.commands.RolloutCommandService;
import dev.slipway.gateway.commands.RuleCommandService;
import dev.slipway.gateway.commandtopic.CommandTopicConfiguration;
import dev.slipway.gateway.fleetlock.FleetLockConfiguration;
import dev.slipway.gateway.history.HistoryService;
import dev.slipway.gateway.http.ProblemHandler;
import dev.slipway.gateway.http.ReadBarrier;
import dev.slipway.gateway.http.StrictRequests;
import dev.slipway.gateway.metrics.FleetMeters;
import dev.slipway.gateway.readmodel.FleetReadModel;
import dev.slipway.gateway.readmodel.ReadModelFreshness;
import dev.slipway.gateway.readmodel.StalledPartitions;
import dev.slipway.gateway.security.SecurityConfiguration;
import dev.slipway.gateway.tls.CertificateReloader;
import dev.slipway.gateway.web.TimelineCache;
import dev.slipway.gateway.web.WebUiConfiguration;
import dev.slipway.gateway.webhooks.WebhookConfiguration;
import dev.slipway.runtime.boot.ServiceLauncher;
import dev.slipway.runtime.boot.SlipwayService;
import dev.slipway.runtime.crypto.Cipher;
import dev.slipway.runtime.kafka.KafkaConnection;
import dev.slipway.runtime.kafka.TopicTailer;
import dev.slipway.runtime.reconciler.Standby;
import java.util.Map;
import java.util.Set;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.ApplicationListener;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.event.ContextClosedEvent;
import tools.jackson.databind.json.JsonMapper;

/** Starts the gateway service and wires its parts together. */
@SlipwayService
@EnableConfigurationProperties(GatewaySettings.class)
@Import({
    SecurityConfiguration.class,
    ClusterController.class,
    NodeController.class,
    HostController.class,
    HostCommandService.class,
    RolloutController.class,
    HistoryController.class,
    IdentityController.class,
    IdentityCommandService.class,
    RestoreGuard.class,
    RestoreCommandService.class,
    HistoryService.class,
    ClusterCommandService.class,
    RolloutCommandService.class,
    FleetLockConfiguration.class,
    WebhookConfiguration.class,
    CertificateReloader.class,
    CommandTopicConfiguration.class,
    CampaignController.class,
    CampaignCommandService.class,
    RuleController.class,
    RuleCommandService.class,
    PolicyController.class,
    PolicyCommandService.class,
    ReportController.class,
    ReadinessService.class,
    WebUiConfiguration.class,
    Idempotency.class,
    ReadModelFreshness.class,
    StalledPartitions.class,
    ReadBarrier.class,
    FleetMeters.class,
    StrictRequests.class,
    ProblemHandler.class
})
public class GatewayApplication {

    public static void main(String[] args) {
        builder().run(args);
    }

    public static SpringApplicationBuilder builder() {
        // Kafka is part of liveness: a read model whose consumer has died would stay stale, so the replica must be
        // restarted.
        return ServiceLauncher.builder(GatewayApplication.class, "gateway")
                .properties(Map.<String, Object>of(
                        ServiceLauncher.LIVENESS,
                        "livenessState,kafka",
                        ServiceLauncher.READINESS,
                        "readinessState,kafka"));
    }

    @Bean
    JsonMapper jsonMapper() {
        return Json.MAPPER;
    }

    @Bean
    FleetReadModel readModel(Standby standby) {
        return new FleetReadModel(standby::isRestoreUnconfirmed);
    }

    @Bean
    PasswordTickets tickets(Cipher cipher, RestoreGuard restore) {
        return new PasswordTickets(cipher, restore::invalidatesTicket);
    }

    @Bean
    ChangeStreamController changeStreamController(FleetReadModel readModel, GatewaySettings settings) {
        return new ChangeStreamController(readModel, settings.gateway().heartbeat());
    }

    @Bean
    CommandDispatcher dispatcher(
            KafkaConnection kafka,
            FleetReadModel readModel,
            Idempotency idempotency,
            RestoreGuard restore,
            GatewaySettings settings) {
        CommandDispatcher dispatcher = new CommandDispatcher(
                kafka::send, readModel, settings.gateway().commandTimeout(), idempotency, restore::check);
        // Password replies have their own consumer, so that no secret can reach the read model or its streams.
        kafka.follow(Set.of(Topic.HAND_OUTS), dispatcher::collectAnswers);
        return dispatcher;
    }

    /** Spring runs this once the port is open and liveness is up, and reports readiness only after it returns. */
    @Bean
    ApplicationRunner loadReadModel(TopicTailer tailer) {
        return arguments -> tailer.awaitLoaded();
    }

    @Bean
    TopicTailer readModelTailer(
            KafkaConnection kafka,
            FleetReadModel readModel,
            TimelineCache timelines,
            CommandDispatcher dispatcher,
            Idempotency idempotency) {
        return kafka.tail(
                Set.of(
                        Topic.CLUSTERS,
                        Topic.NODES,
                        Topic.IDENTITIES,
                        Topic.ROLLOUTS,
                        Topic.CAMPAIGNS,
                        Topic.TOKENS,
                        Topic.LEASES,
                        Topic.FLEET,
                        Topic.EVENTS,
                        Topic.IDEMPOTENCY_KEYS),
                entries -> {
                    timelines.apply(entries);
                    readModel.apply(idempotency.collect(entries));
                    dispatcher.collectAnswers(entries);
                });
    }

    /** A graceful shutdown waits for open requests, and an event stream never ends by itself. */
    @Bean
    ApplicationListener<ContextClosedEvent> endOpenRequests(FleetReadModel readModel, CommandDispatcher dispatcher) {
        return closing -> {
            readModel.close();
            dispatcher.close();
        };
    }
}

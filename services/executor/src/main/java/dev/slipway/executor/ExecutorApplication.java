package dev.slipway.executor;

import dev.slipway.contracts.Topic;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.policy.UpgradePolicy;
import dev.slipway.executor.channel.ChannelReconciler;
import dev.slipway.executor.channel.ChannelResolver;
import dev.slipway.executor.channel.ChannelSettings;
import dev.slipway.executor.gates.AlertGateProbe;
import dev.slipway.executor.gates.AlertSettings;
import dev.slipway.executor.metrics.StepTimer;
import dev.slipway.kubernetes.client.ClusterClientConfiguration;
import dev.slipway.kubernetes.client.ClusterClients;
import dev.slipway.kubernetes.client.ClusterConnection;
import dev.slipway.protocol.policy.JobPolicy;
import dev.slipway.runtime.boot.ServiceLauncher;
import dev.slipway.runtime.boot.SlipwayService;
import dev.slipway.runtime.crypto.Cipher;
import dev.slipway.runtime.kafka.KafkaConnection;
import dev.slipway.runtime.metrics.Telemetry;
import dev.slipway.runtime.reconciler.ReconcilerRuntime;
import dev.slipway.runtime.reconciler.RuntimeSpec;
import dev.slipway.runtime.reconciler.Standby;
import java.util.Set;
import java.util.function.Supplier;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

/**
 * The service that does the work in managed clusters: it carries out drain tokens, runs one-off Jobs, and reads the
 * facts for the planner's preflight and health gates.
 */
@SlipwayService
@Import(ClusterClientConfiguration.class)
@EnableConfigurationProperties({ChannelSettings.class, AlertSettings.class})
public class ExecutorApplication {

    public static SpringApplicationBuilder builder() {
        return ServiceLauncher.worker(ExecutorApplication.class, "executor");
    }

    public static void main(String[] args) {
        builder().run(args);
    }

    @Bean
    ReconcilerRuntime runner(
            KafkaConnection kafka,
            Standby standby,
            Telemetry telemetry,
            ClusterClients clients,
            Cipher cipher,
            ChannelSettings channels,
            AlertSettings alerts,
            JobPolicy jobPolicy) {
        Supplier<StepTimer> stepTimers = StepTimer.sharing(telemetry);
        RuntimeSpec runtimeSpec = new RuntimeSpec(
                Set.of(Topic.REPORTS),
                Set.of(Topic.TOKENS, Topic.TASKS, Topic.CHECK_ORDERS, Topic.CREDENTIALS),
                null,
                actor -> Campaign.isId(actor.key()) || actor.key().equals(UpgradePolicy.OWNER)
                        ? new ChannelReconciler(actor, new ChannelResolver(channels))
                        : new ExecutorReconciler(
                                actor,
                                new ClusterConnection(clients, cipher),
                                cipher,
                                new ChannelResolver(channels),
                                new AlertGateProbe(alerts),
                                jobPolicy,
                                stepTimers.get()));
        return new ReconcilerRuntime(kafka, standby, telemetry, runtimeSpec.withReencryption(cipher));
    }
}

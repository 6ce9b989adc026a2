package dev.slipway.registry;

import dev.slipway.contracts.Topic;
import dev.slipway.platform.cluster.ClusterClients;
import dev.slipway.platform.cluster.Connection;
import dev.slipway.platform.kafka.Kafka;
import dev.slipway.platform.metrics.Telemetry;
import dev.slipway.platform.runner.Blueprint;
import dev.slipway.platform.runner.Runner;
import dev.slipway.platform.runner.Standby;
import dev.slipway.platform.secrets.Cipher;
import dev.slipway.platform.service.Services;
import dev.slipway.platform.service.SlipwayService;
import dev.slipway.registry.password.Scrypt;
import dev.slipway.registry.watch.Watches;
import java.util.Set;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.annotation.Bean;

/** The service that keeps an identity for each node, and looks after its password. */
@SlipwayService
public class RegistryApplication {
    public static SpringApplicationBuilder builder() {
        return Services.worker(RegistryApplication.class, "registry");
    }

    public static void main(String[] args) {
        builder().run(args);
    }

    @Bean
    Runner runner(Kafka kafka, Standby standby, Telemetry telemetry, ClusterClients clients, Cipher cipher) {
        Scrypt scrypt = new Scrypt();
        Blueprint blueprint = new Blueprint(
                Set.of(Topic.IDENTITIES, Topic.PASSWORDS, Topic.CHECK_ORDERS),
                Set.of(Topic.CLUSTERS, Topic.NODES, Topic.CREDENTIALS, Topic.REPORTS),
                Topic.REGISTRY_COMMANDS,
                cell -> new RegistryMachine(
                        cell, new Watches(new Connection(clients, cipher), cell::wake), cipher, scrypt));
        return new Runner(kafka, standby, telemetry, blueprint.resealing(cipher));
    }
}

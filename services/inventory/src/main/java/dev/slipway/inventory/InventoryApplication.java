package dev.slipway.inventory;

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
import java.util.Set;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.annotation.Bean;

@SlipwayService
public class InventoryApplication {

    public static SpringApplicationBuilder builder() {
        return Services.worker(InventoryApplication.class, "inventory");
    }

    public static void main(String[] args) {
        builder().run(args);
    }

    @Bean
    Runner runner(Kafka kafka, Standby standby, Telemetry telemetry, ClusterClients clients, Cipher cipher) {
        var admission = new Admission(clients, cipher);
        Blueprint blueprint = new Blueprint(
                Set.of(Topic.CLUSTERS, Topic.NODES, Topic.CREDENTIALS),
                Set.of(),
                Topic.INVENTORY_COMMANDS,
                cell -> new InventoryMachine(
                        cell, admission, () -> new NodeWatch(new Connection(clients, cipher), cell::wake)));
        return new Runner(kafka, standby, telemetry, blueprint.resealing(cipher));
    }
}

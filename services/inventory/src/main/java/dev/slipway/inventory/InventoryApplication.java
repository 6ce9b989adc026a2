package dev.slipway.inventory;

import dev.slipway.contracts.Topic;
import dev.slipway.kubernetes.client.ClusterClientConfiguration;
import dev.slipway.kubernetes.client.ClusterClients;
import dev.slipway.kubernetes.client.ClusterConnection;
import dev.slipway.runtime.boot.ServiceLauncher;
import dev.slipway.runtime.boot.SlipwayService;
import dev.slipway.runtime.crypto.Cipher;
import dev.slipway.runtime.kafka.KafkaConnection;
import dev.slipway.runtime.metrics.Telemetry;
import dev.slipway.runtime.reconciler.ReconcilerRuntime;
import dev.slipway.runtime.reconciler.RuntimeSpec;
import dev.slipway.runtime.reconciler.Standby;
import java.util.Set;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

@SlipwayService
@Import(ClusterClientConfiguration.class)
public class InventoryApplication {

    public static SpringApplicationBuilder builder() {
        return ServiceLauncher.worker(InventoryApplication.class, "inventory");
    }

    public static void main(String[] args) {
        builder().run(args);
    }

    @Bean
    ReconcilerRuntime runner(
            KafkaConnection kafka, Standby standby, Telemetry telemetry, ClusterClients clients, Cipher cipher) {
        var admission = new KubeconfigAdmission(clients, cipher);
        RuntimeSpec spec = new RuntimeSpec(
                Set.of(Topic.CLUSTERS, Topic.NODES, Topic.CREDENTIALS),
                Set.of(),
                Topic.INVENTORY_COMMANDS,
                actor -> new InventoryReconciler(
                        actor,
                        admission,
                        () -> new NodeWatch(new ClusterConnection(clients, cipher), actor::wake),
                        new TokenRenewal(cipher)));
        return new ReconcilerRuntime(kafka, standby, telemetry, spec.withReencryption(cipher));
    }
}

package dev.slipway.planner;

import dev.slipway.contracts.ShortId;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.policy.UpgradePolicy;
import dev.slipway.contracts.rules.FleetRules;
import dev.slipway.kubernetes.client.ClusterClientConfiguration;
import dev.slipway.kubernetes.client.ClusterClients;
import dev.slipway.kubernetes.client.ClusterConnection;
import dev.slipway.planner.ledger.LeaseHolder;
import dev.slipway.planner.suc.SucPlanController;
import dev.slipway.protocol.policy.JobPolicy;
import dev.slipway.runtime.boot.CommonSettings;
import dev.slipway.runtime.boot.ServiceLauncher;
import dev.slipway.runtime.boot.SlipwayService;
import dev.slipway.runtime.crypto.Cipher;
import dev.slipway.runtime.kafka.KafkaConnection;
import dev.slipway.runtime.metrics.Telemetry;
import dev.slipway.runtime.reconciler.ReconcilerRuntime;
import dev.slipway.runtime.reconciler.RuntimeSpec;
import dev.slipway.runtime.reconciler.Standby;
import java.util.Set;
import java.util.UUID;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

/** The service that owns the fleet's rules, upgrade policies, campaigns, rollouts, the node budget and the drain tokens. */
@SlipwayService
@Import(ClusterClientConfiguration.class)
@EnableConfigurationProperties({VersionSettings.class, PolicySettings.class})
public class PlannerApplication {

    public static SpringApplicationBuilder builder() {
        return ServiceLauncher.worker(PlannerApplication.class, "planner");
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
            JobPolicy jobPolicy,
            CommonSettings settings,
            VersionSettings versions,
            PolicySettings policies) {
        VersionRulesSource rules = new VersionRulesSource(versions);
        LeaseHolder self = new LeaseHolder(
                kafka.installation(), ShortId.of(UUID.randomUUID().toString()));
        FleetCache fleet = new FleetCache(kafka);
        RulesCache fleetRules = new RulesCache(kafka);
        RuntimeSpec spec = new RuntimeSpec(
                Set.of(
                        Topic.ROLLOUTS,
                        Topic.CAMPAIGNS,
                        Topic.TOKENS,
                        Topic.LEASES,
                        Topic.FLEET,
                        Topic.TASKS,
                        Topic.CHECKPOINTS),
                Set.of(Topic.CLUSTERS, Topic.NODES, Topic.IDENTITIES, Topic.CREDENTIALS, Topic.REPORTS),
                Topic.PLANNER_COMMANDS,
                actor -> switch (actor.key()) {
                    case FleetRules.OWNER -> new RulesReconciler(actor, fleet, fleetRules);
                    case UpgradePolicy.OWNER ->
                        new PolicyReconciler(actor, fleet, fleetRules, rules, policies.pollInterval());
                    case String key
                    when Campaign.isId(key) -> new CampaignReconciler(actor, fleet, fleetRules, jobPolicy, rules);
                    default ->
                        new PlannerReconciler(
                                actor,
                                new ClusterConnection(clients, cipher),
                                new SucPlanController(new ClusterConnection(clients, cipher), actor::wake),
                                self,
                                settings.oneShot(),
                                jobPolicy,
                                rules,
                                fleetRules);
                });
        return new ReconcilerRuntime(kafka, standby, telemetry, spec.withReencryption(cipher));
    }
}

package dev.slipway.server.resources;

import dev.slipway.client.CampaignClient;
import dev.slipway.client.Failure;
import dev.slipway.client.GatewayClient;
import dev.slipway.client.RuleClient;
import dev.slipway.contracts.Json;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.api.CampaignRequest;
import dev.slipway.contracts.api.CampaignStart;
import dev.slipway.contracts.api.RolloutRequest;
import dev.slipway.contracts.api.StartResult;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.control.CampaignControl;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.policy.UpgradePolicySpec;
import dev.slipway.formats.TranslatedInput;
import dev.slipway.formats.rollout.RolloutWriter;
import dev.slipway.formats.yaml.SourceText;
import dev.slipway.server.gitops.FleetView;
import dev.slipway.server.gitops.Gateways;
import dev.slipway.server.resources.Health.Phase;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns resources into requests to the gateway. */
final class ResourceRequests {
    private final Gateways gateways;
    private final NamespaceTokens tokens;
    private final FleetView fleet;
    private final @Nullable String ownCluster;

    ResourceRequests(Gateways gateways, FleetView fleet, @Nullable String ownCluster) {
        this.gateways = gateways;
        this.tokens = new NamespaceTokens(gateways);
        this.fleet = fleet;
        this.ownCluster = ownCluster;
    }

    /** Reads the resource as the file that {@code apply} would take. */
    static TranslatedInput translate(CustomResource resource, Instant now) {
        Map<String, Object> metadata =
                new HashMap<>(Map.of("name", resource.id().workName()));
        if (resource.input().cluster() != null) {
            metadata.put("cluster", resource.input().cluster());
        }
        String document = Json.MAPPER.writeValueAsString(RolloutWriter.document(
                resource.id().kind().kind(),
                metadata,
                Json.MAPPER.readTree(resource.input().spec())));
        return TranslatedInput.of(List.of(new SourceText(resource.id().toString(), document)), Map.of(), now);
    }

    Outcome apply(CustomResource resource, NamespaceGrant grant) {
        CustomResource.Id id = resource.id();
        TranslatedInput input = translate(resource, Instant.now());
        if (!input.errors().isEmpty()) {
            return invalid(input.errors().stream()
                    .map(error -> (error.field().isEmpty() ? "" : error.field() + ": ") + error.message())
                    .collect(Collectors.joining("; ")));
        }
        OwnedWork owned = OwnedWork.of(id, id.workName(), fleet);
        try {
            return tokens.call(grant, id + " asks for it", gateway -> switch (id.kind()) {
                case ROLLOUT -> start(gateway, input.rollouts().getFirst(), owned);
                case CAMPAIGN -> start(gateway, input.campaigns().getFirst(), grant, owned, resource);
                case POLICY ->
                    set(new RuleClient(gateway), input.rules().policies().getFirst(), id);
            });
        } catch (Failure failure) {
            return Outcome.of(failure);
        }
    }

    /** The admin sends these, because the namespace may have lost its right to the cluster since the work began. */
    void send(OwnedWork.Step step) {
        gateways.<Object>asAdmin(OwnedWork.DELETED, gateway -> switch (step) {
            case OwnedWork.ControlRollout(String id, RolloutControl control) ->
                gateway.control(id, control, OwnedWork.DELETED);
            case OwnedWork.ControlCampaign(String id, CampaignControl control) ->
                new CampaignClient(gateway).control(id, control, OwnedWork.DELETED);
            case OwnedWork.RemovePolicy(String name) -> new RuleClient(gateway).removePolicy(name);
        });
    }

    private Outcome start(GatewayClient gateway, TranslatedInput.TranslatedRollout order, OwnedWork owned) {
        String cluster = order.cluster() != null ? order.cluster() : ownCluster;
        if (cluster == null) {
            return invalid("it names no cluster; give it the annotation " + CustomResource.CLUSTER_ANNOTATION);
        }
        StartResult result = gateway.start(
                cluster, new RolloutRequest(order.request().spec(), List.of(), owned.wasDeleted(), List.of()));
        if (result.rollout() != null) {
            fleet.put(result.rollout());
            return new Outcome.Started(result.rollout().id());
        }
        boolean aborted = result.plan() != null
                && result.plan().findings().stream()
                        .anyMatch(finding -> finding.reason().code() == ReasonCode.OPERATOR_REQUEST);
        return new Outcome.Settled(
                aborted ? Health.of(Phase.STALLED, "Aborted", result.message()) : upToDate(result.message()));
    }

    private Outcome start(
            GatewayClient gateway, CampaignSpec spec, NamespaceGrant grant, OwnedWork owned, CustomResource resource) {
        Optional<Campaign> stopped = owned.stoppedUnderAnotherGrant(resource, spec.restrictedTo(grant.clusters()));
        if (stopped.isPresent()) {
            return new Outcome.Started(stopped.get().id());
        }
        Optional<Reason> downgrade = CampaignDowngrade.refusalOf(
                spec,
                fleet.clusters().stream()
                        .filter(cluster -> grant.clusters().matches(cluster.labels()))
                        .toList(),
                owned.campaigns().stream()
                        .flatMap(campaign -> campaign.releases().stream())
                        .toList());
        if (downgrade.isPresent()
                && owned.campaigns().stream()
                        .noneMatch(campaign -> !campaign.state().isFinished()
                                && campaign.spec().rollout().equals(spec.rollout()))) {
            return new Outcome.Refused(Health.of(Phase.STALLED, downgrade.get()));
        }
        CampaignStart result = new CampaignClient(gateway).start(new CampaignRequest(spec, owned.wasDeleted(), null));
        if (result.campaign() == null) {
            return new Outcome.Settled(upToDate(result.message()));
        }
        fleet.put(result.campaign());
        return new Outcome.Started(result.campaign().id());
    }

    /** A policy follows one in its own namespace. */
    private static Outcome set(RuleClient rules, UpgradePolicySpec given, CustomResource.Id id) {
        UpgradePolicySpec.Ring ring = given.after();
        rules.set(
                ring == null
                        ? given
                        : new UpgradePolicySpec(
                                given.name(),
                                given.campaign(),
                                given.maxMinor(),
                                given.minAge(),
                                new UpgradePolicySpec.Ring(
                                        new CustomResource.Id(id.kind(), id.namespace(), ring.policy()).workName(),
                                        ring.soak())),
                false);
        return new Outcome.PolicySet(rules.policy(id.workName()).policy().spec());
    }

    private static Health upToDate(String message) {
        return Health.of(Phase.READY, "UpToDate", message);
    }

    private static Outcome invalid(String message) {
        return new Outcome.Invalid(Health.of(Phase.STALLED, "InvalidSpec", message));
    }
}

package dev.slipway.client;

import static dev.slipway.client.HttpTransport.encode;

import dev.slipway.contracts.api.ExemptionRequest;
import dev.slipway.contracts.api.PolicyDetail;
import dev.slipway.contracts.api.ReasonRequest;
import dev.slipway.contracts.api.RuleChange;
import dev.slipway.contracts.api.VersionRequest;
import dev.slipway.contracts.policy.UpgradePolicySpec;
import dev.slipway.contracts.rules.FleetRules;
import dev.slipway.contracts.rules.FleetSettings;
import dev.slipway.contracts.rules.FreezeSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Calls the routes for the fleet's rules and its upgrade policies. */
public record RuleClient(GatewayClient gateway) {
    public FleetRules rules() {
        return gateway.call("GET", "fleet-rules", null, FleetRules.class);
    }

    public RuleChange freeze(FreezeSpec spec, boolean dryRun) {
        return change("POST", "freezes" + query(dryRun), spec);
    }

    public RuleChange lift(String freeze, @Nullable String reason) {
        return change("POST", "freezes/" + encode(freeze) + "/lift", new ReasonRequest(reason));
    }

    public RuleChange exempt(String freeze, ExemptionRequest request) {
        return change("POST", "freezes/" + encode(freeze) + "/exemptions", request);
    }

    public RuleChange deny(VersionRequest request) {
        return change("POST", "versions/deny", request);
    }

    public RuleChange allow(VersionRequest request) {
        return change("POST", "versions/allow", request);
    }

    /** Replaces all the settings. */
    public RuleChange set(FleetSettings settings, boolean dryRun) {
        return change("PUT", "fleet-settings" + query(dryRun), settings);
    }

    public RuleChange set(UpgradePolicySpec spec, boolean dryRun) {
        return change("POST", "policies" + query(dryRun), spec);
    }

    public List<PolicyDetail> policies() {
        return gateway.list("policies", PolicyDetail.class);
    }

    public PolicyDetail policy(String name) {
        return gateway.call("GET", "policies/" + encode(name), null, PolicyDetail.class);
    }

    public RuleChange removePolicy(String name) {
        return change("DELETE", "policies/" + encode(name), null);
    }

    public RuleChange pin(String cluster, String reason) {
        return change("POST", "clusters/" + encode(cluster) + "/pin", new ReasonRequest(reason));
    }

    public RuleChange unpin(String cluster, @Nullable String reason) {
        return change("POST", "clusters/" + encode(cluster) + "/unpin", new ReasonRequest(reason));
    }

    public RuleChange unpinAll(String policy, @Nullable String reason) {
        return change("POST", "policies/" + encode(policy) + "/unpin", new ReasonRequest(reason));
    }

    private RuleChange change(String method, String route, @Nullable Object body) {
        return gateway.call(method, gateway.withExternalRef(route), body, RuleChange.class);
    }

    private static String query(boolean dryRun) {
        return dryRun ? "?dryRun=true" : "";
    }
}

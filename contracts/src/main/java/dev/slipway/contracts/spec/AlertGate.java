package dev.slipway.contracts.spec;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.Validation;
import dev.slipway.contracts.fleet.Selector;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A gate that is closed while a matching alert is firing.
 *
 * @param url the URL of Prometheus, or of another server with its query API
 * @param selector matches an alert's labels; absent means all alerts but Watchdog and InfoInhibitor, which fire by design
 * @param clusterLabel the label that says which cluster an alert is about, for a Prometheus that watches many. Only the alerts in which it has the name of the cluster at hand count
 */
public record AlertGate(
        String url, @Nullable Selector selector, @Nullable String clusterLabel) {
    private static final Pattern URL =
            Pattern.compile("https?://[A-Za-z0-9.-]{1,253}(?::\\d{1,5})?(?:/[\\w.~:/-]{0,512})?");
    private static final Selector NOT_BY_DESIGN = Selector.parse("alertname notin (Watchdog,InfoInhibitor)");

    /** The error does not quote the URL, because it may contain a password. */
    public AlertGate {
        Validation.name("the label that names an alert's cluster", clusterLabel);
        if (!URL.matcher(url).matches()) {
            throw new IllegalArgumentException(
                    "Prometheus has a URL like http://prometheus.example.com:9090, with no user or query");
        }
    }

    public boolean matches(Map<String, String> alertLabels) {
        return requireNonNullElse(selector, NOT_BY_DESIGN).matches(alertLabels);
    }

    /** Returns the gate with the cluster's name in its selector. */
    public AlertGate forCluster(String name) {
        if (clusterLabel == null) {
            return this;
        }
        Selector own = new Selector(List.of(new Selector.Requirement(clusterLabel, false, List.of(name))));
        return new AlertGate(url, requireNonNullElse(selector, NOT_BY_DESIGN).and(own), null);
    }

    @Override
    public String toString() {
        return url + (selector == null ? "" : " " + selector) + (clusterLabel == null ? "" : " by " + clusterLabel);
    }
}

package dev.slipway.registry.identity;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.event.About;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.Cluster;
import dev.slipway.contracts.fleet.Servers;
import dev.slipway.contracts.identity.Identity;
import dev.slipway.contracts.identity.Roster;
import dev.slipway.contracts.internal.CheckOrder;
import dev.slipway.contracts.internal.Report;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The working copy of one cluster's identities, on which one step's decisions are made at one instant. */
public final class Register {
    private static final Duration RETIRED_KEPT_FOR = Duration.ofDays(30);
    private static final int MAX_RETIRED = 200;

    private final Cluster cluster;
    private final Sighting sighting;
    private final Instant now;
    private final SortedMap<String, Dossier> dossiers = new TreeMap<>();
    private final List<Event> events = new ArrayList<>();
    private State stored;

    /** Takes the sighting in. */
    public Register(State stored, Cluster cluster, Sighting sighting, Instant now) {
        this.stored = stored;
        this.cluster = cluster;
        this.sighting = sighting;
        this.now = now;
        stored.identities().forEach(identity -> open(identity.name()).load(identity));
        stored.passwords().forEach(password -> open(password.node()).keep(password));
        stored.orders().forEach(order -> open(order.check().node()).order = order);
        Observation.takeIn(this, sighting);
    }

    public String clusterId() {
        return cluster.id();
    }

    public Instant now() {
        return now;
    }

    public About about(Requester by) {
        return About.cluster(now, cluster.id(), cluster.name(), by);
    }

    public Collection<Dossier> all() {
        return dossiers.values();
    }

    public Optional<Dossier> find(String name) {
        return Optional.ofNullable(dossiers.get(name));
    }

    public Dossier open(String name) {
        return dossiers.computeIfAbsent(name, unused -> new Dossier(this, name));
    }

    public static Reason unknown(String name) {
        return Reason.of(ReasonCode.NODE_NOT_FOUND, "the cluster has no Node and no password Secret named " + name)
                .withRemedy("see `slipway identity list`");
    }

    Sighting sighting() {
        return sighting;
    }

    Optional<Report.Checked> resultOf(CheckOrder order) {
        return sighting.checks().stream()
                .filter(report -> report.id().equals(order.check().id()))
                .findFirst();
    }

    void tell(Event event) {
        events.add(event);
    }

    /** The state to store, and the events that have come up since the last call. */
    public record Outcome(State state, List<Event> events) {}

    public Outcome conclude() {
        forgetTheLongRetired();
        Roster before = stored.roster();
        Instant expiry = sighting.apiCertificateExpiresAt() != null || before == null
                ? sighting.apiCertificateExpiresAt()
                : before.apiCertificateExpiresAt();
        Findings.reviewNodes(this);
        List<Reason> findings = Findings.reviewCluster(this, before == null ? List.of() : before.findings(), expiry);
        List<Identity> identities = all().stream().map(Dossier::identity).toList();
        Roster roster = new Roster(cluster.id(), findings, expiry, before == null ? 1 : before.revision());
        if (before != null && !(roster.equals(before) && identities.equals(stored.identities()))) {
            roster = new Roster(cluster.id(), findings, expiry, before.revision() + 1);
        }
        stored = new State(
                roster,
                identities,
                all().stream().flatMap(dossier -> dossier.kept().stream()).toList(),
                all().stream()
                        .flatMap(dossier -> Stream.ofNullable(dossier.order))
                        .toList());
        Outcome outcome = new Outcome(stored, List.copyOf(events));
        events.clear();
        return outcome;
    }

    /** An autoscaled cluster retires names for ever. Their events stay in the history. */
    private void forgetTheLongRetired() {
        List<Dossier> retired = all().stream()
                .filter(dossier -> dossier.state() == Identity.State.RETIRED && !dossier.isBeingReadmitted())
                .sorted(Comparator.comparing(Register::lastHeardOf).reversed())
                .toList();
        for (int place = 0; place < retired.size(); place++) {
            if (place >= MAX_RETIRED
                    || lastHeardOf(retired.get(place)).plus(RETIRED_KEPT_FOR).isBefore(now)) {
                dossiers.remove(retired.get(place).name());
            }
        }
    }

    private static Instant lastHeardOf(Dossier dossier) {
        return dossier.latest(change -> true).map(Identity.Entry::at).orElse(Instant.EPOCH);
    }

    /** The servers' {@code system-default-registry}, if they have one. */
    @Nullable
    String defaultRegistry() {
        return Servers.registryOf(sighting().nodes()).orElse(null);
    }
}

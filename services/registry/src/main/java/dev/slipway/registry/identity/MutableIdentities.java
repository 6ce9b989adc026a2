package dev.slipway.registry.identity;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.fleet.ServerTopology;
import dev.slipway.contracts.identity.Identity;
import dev.slipway.contracts.identity.Roster;
import dev.slipway.contracts.remedy.RemedyCommands;
import dev.slipway.protocol.task.PasswordCheckRequest;
import dev.slipway.protocol.task.Report;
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

/** The working copy of one cluster's identities, on which one reconcile makes its decisions at one instant. */
public final class MutableIdentities {
    private static final Duration RETIRED_RETENTION = Duration.ofDays(30);
    private static final int MAX_RETIRED = 200;

    private final Cluster cluster;
    private final ObservedCluster observed;
    private final Instant now;
    private final SortedMap<String, MutableIdentity> byName = new TreeMap<>();
    private final List<Event> events = new ArrayList<>();
    private RegistryState stored;

    /** Loads the stored state and applies the observation to it. */
    public MutableIdentities(RegistryState stored, Cluster cluster, ObservedCluster observed, Instant now) {
        this.stored = stored;
        this.cluster = cluster;
        this.observed = observed;
        this.now = now;
        stored.identities().forEach(identity -> findOrCreate(identity.name()).load(identity));
        stored.passwords().forEach(password -> findOrCreate(password.node()).storePassword(password));
        stored.checkRequests()
                .forEach(checkRequest -> findOrCreate(checkRequest.check().node()).checkRequest = checkRequest);
        IdentitySync.apply(this, observed);
    }

    public String clusterId() {
        return cluster.id();
    }

    public Instant now() {
        return now;
    }

    public EventContext about(Requester by) {
        return EventContext.cluster(now, cluster.id(), cluster.name(), by);
    }

    RemedyCommands remedies() {
        return RemedyCommands.inCluster(cluster.name());
    }

    public Collection<MutableIdentity> all() {
        return byName.values();
    }

    public Optional<MutableIdentity> find(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    public MutableIdentity findOrCreate(String name) {
        return byName.computeIfAbsent(name, unused -> new MutableIdentity(this, name));
    }

    public static Reason unknown(String name) {
        return Reason.of(ReasonCode.NODE_NOT_FOUND, "the cluster has no Node and no password Secret named " + name)
                .withRemedy("see `slipway identity list`");
    }

    ObservedCluster observed() {
        return observed;
    }

    Optional<Report.PasswordCheckResult> resultOf(PasswordCheckRequest checkRequest) {
        return observed.checks().stream()
                .filter(report -> report.id().equals(checkRequest.check().id()))
                .findFirst();
    }

    void addEvent(Event event) {
        events.add(event);
    }

    /** The state to store, and the events since the previous call. */
    public record Outcome(RegistryState state, List<Event> events) {}

    public Outcome finish() {
        forgetOldRetired();
        Roster before = stored.roster();
        Instant expiry = observed.apiCertificateExpiresAt() != null || before == null
                ? observed.apiCertificateExpiresAt()
                : before.apiCertificateExpiresAt();
        IdentityFindings.reviewNodes(this);
        List<Reason> findings =
                IdentityFindings.reviewCluster(this, before == null ? List.of() : before.findings(), expiry);
        List<Identity> current = all().stream().map(MutableIdentity::identity).toList();
        Roster roster = new Roster(cluster.id(), findings, expiry, before == null ? 1 : before.revision());
        if (before != null && !(roster.equals(before) && current.equals(stored.identities()))) {
            roster = new Roster(cluster.id(), findings, expiry, before.revision() + 1);
        }
        stored = new RegistryState(
                roster,
                current,
                all().stream()
                        .flatMap(identity -> identity.storedPassword().stream())
                        .toList(),
                all().stream()
                        .flatMap(identity -> Stream.ofNullable(identity.checkRequest))
                        .toList());
        Outcome outcome = new Outcome(stored, List.copyOf(events));
        events.clear();
        return outcome;
    }

    /** An autoscaled cluster keeps retiring names. Their events stay in the history. */
    private void forgetOldRetired() {
        List<MutableIdentity> retired = all().stream()
                .filter(identity -> identity.state() == Identity.State.RETIRED && !identity.isBeingReadmitted())
                .sorted(Comparator.comparing(MutableIdentities::lastEntryTime).reversed())
                .toList();
        for (int place = 0; place < retired.size(); place++) {
            if (place >= MAX_RETIRED
                    || lastEntryTime(retired.get(place)).plus(RETIRED_RETENTION).isBefore(now)) {
                byName.remove(retired.get(place).name());
            }
        }
    }

    private static Instant lastEntryTime(MutableIdentity identity) {
        return identity.latest(change -> true).map(Identity.Entry::at).orElse(Instant.EPOCH);
    }

    /** The servers' {@code system-default-registry}, if they have one. */
    @Nullable
    String defaultRegistry() {
        return ServerTopology.registryOf(observed().nodes()).orElse(null);
    }
}

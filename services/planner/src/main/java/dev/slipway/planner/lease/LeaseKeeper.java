package dev.slipway.planner.lease;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.fleet.HeldLease;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.token.Ledger;
import dev.slipway.contracts.token.Token;
import dev.slipway.planner.decision.Decision;
import dev.slipway.planner.decision.State;
import dev.slipway.planner.ledger.Holder;
import dev.slipway.planner.ledger.LeaseView;
import dev.slipway.planner.ledger.Marks;
import dev.slipway.platform.cluster.ClusterApi;
import dev.slipway.platform.cluster.ClusterException;
import dev.slipway.platform.cluster.Leases;
import dev.slipway.platform.cluster.NodeFacts;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseBuilder;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes, renews, writes and gives up one cluster's Lease. Every write is a compare-and-set, and after any failure the
 * Lease is read afresh, so nothing here depends on still being the holder.
 */
public final class LeaseKeeper {
    private static final Logger LOG = LoggerFactory.getLogger(LeaseKeeper.class);
    private static final Duration DURATION = Duration.ofSeconds(15);
    private static final Duration RENEW_EVERY = Duration.ofSeconds(5);
    private static final Duration RETRY_EVERY = Duration.ofSeconds(1);

    /** A state of someone else's Lease, and when this replica first saw it. */
    private record Sighting(String resourceVersion, long nanoTime) {}

    private final String clusterId;
    private final Holder self;
    private final Runnable confirmOwnership;

    private LeaseView view = new LeaseView.Unseen();
    private @Nullable Lease held;
    private @Nullable Sighting sighting;
    private Instant due = Instant.MIN;
    private boolean mayBeHolder;

    /** {@code confirmOwnership} returns only if Kafka has not given the cluster to another replica. */
    public LeaseKeeper(String clusterId, Holder self, Runnable confirmOwnership) {
        this.clusterId = clusterId;
        this.self = self;
        this.confirmOwnership = confirmOwnership;
    }

    public LeaseView view() {
        return view;
    }

    /** The Lease as this replica last wrote it, while it believes that it holds it. */
    public Optional<HeldLease> tenure() {
        return Optional.ofNullable(held).map(Lease::getSpec).map(spec -> {
            Instant renewed = spec.getRenewTime().toInstant();
            ZonedDateTime acquired = Objects.requireNonNullElse(spec.getAcquireTime(), spec.getRenewTime());
            return new HeldLease(clusterId, self.identity(), acquired.toInstant(), renewed, renewed.plus(DURATION));
        });
    }

    /** When a lease that is wanted has to be renewed or tried for again. */
    public Instant due() {
        return due;
    }

    /** Does the one thing that the decision calls for, and returns whether the view has changed. */
    public boolean serve(ClusterApi api, Decision decision) {
        LeaseView before = view;
        boolean isDue = !Instant.now().isBefore(due);
        try {
            if (!decision.wantsLease()) {
                release(api);
            } else if (held == null) {
                if (isDue) {
                    acquire(api, decision.state());
                }
            } else if (decision.write() != null) {
                write(api, held, decision.write());
            } else if (isDue && view instanceof LeaseView.Held(Holder unused, Ledger ledger)) {
                write(api, held, ledger);
            }
        } catch (ClusterException e) {
            boolean overtaken =
                    e.kind() == ClusterException.Kind.CONFLICT || e.kind() == ClusterException.Kind.NOT_FOUND;
            if (overtaken && held != null) {
                forget();
            } else {
                standBack(overtaken ? new LeaseView.Unseen() : new LeaseView.Unavailable(e.reason()));
            }
        }
        return !view.equals(before);
    }

    /** Clears the holder, so that another installation need not wait. The ledger stays. */
    public void release(ClusterApi api) {
        forget();
        if (!mayBeHolder) {
            return;
        }
        try {
            Lease lease = Leases.read(api);
            if (lease != null && self.identity().equals(Leases.holder(lease))) {
                Lease free = lease.edit()
                        .editSpec()
                        .withHolderIdentity(null)
                        .endSpec()
                        .build();
                api.write("update", "leases", client -> client.resource(free).update());
            }
        } catch (ClusterException e) {
            LOG.info("The lease is left to lapse: {}", e.getMessage());
        }
        // A call that a shutdown cut short is made again when the machine closes.
        mayBeHolder = Thread.currentThread().isInterrupted();
    }

    private void acquire(ClusterApi api, State state) {
        api.requireIdentity(clusterId);
        Lease lease = Leases.read(api);
        if (lease != null && !mayTake(lease)) {
            return;
        }
        Optional<String> stored = Leases.ledgerText(lease);
        Optional<Ledger> ledger = stored.isPresent() ? Ledger.parse(stored.get()) : Optional.of(rebuild(api, state));
        if (ledger.isEmpty()) {
            standBack(
                    new LeaseView.Unavailable(
                            Reason.of(
                                            ReasonCode.LEDGER_UNREADABLE,
                                            "the ledger on the cluster lease is damaged, or from a later release of Slipway")
                                    .about(Ledger.LEASE)
                                    .withRemedy(
                                            "use that release; or, if none is at work, delete the Lease and it is rebuilt from the Nodes")));
            return;
        }
        write(api, lease == null ? blank() : lease, ledger.get());
    }

    private boolean mayTake(Lease lease) {
        Optional<Holder> present = Holder.parse(Leases.holder(lease));
        if (present.isEmpty()) {
            return true;
        }
        String version = lease.getMetadata().getResourceVersion();
        if (sighting == null || !sighting.resourceVersion.equals(version)) {
            sighting = new Sighting(version, System.nanoTime());
        }
        Integer seconds = lease.getSpec().getLeaseDurationSeconds();
        Duration unchangedFor = Duration.ofNanos(System.nanoTime() - sighting.nanoTime);
        return switch (self.claimFrom(
                present.get(), unchangedFor, seconds == null ? DURATION : Duration.ofSeconds(seconds))) {
            case TAKE -> true;
            case TAKE_ONCE_FENCED -> {
                confirmOwnership.run();
                yield true;
            }
            case WAIT -> {
                standBack(new LeaseView.Unavailable(present.get().isInTheWay()));
                yield false;
            }
        };
    }

    /** From the Nodes as they are now: the inventory's facts could miss a mark that has just been set. */
    private Ledger rebuild(ClusterApi api, State state) {
        List<Node> nodes = api.read("list", "nodes", client -> client.nodes().list()).getItems().stream()
                .map(node -> NodeFacts.of(clusterId, node))
                .toList();
        return Marks.rebuild(
                nodes,
                state.checkpoint().sequence(),
                state.tokens().stream().map(Token::entry).toList());
    }

    private void write(ClusterApi api, Lease base, Ledger ledger) {
        ZonedDateTime now = ZonedDateTime.now(ZoneOffset.UTC);
        boolean taking = !self.identity().equals(Leases.holder(base));
        Lease next = base.edit()
                .editMetadata()
                .addToAnnotations(Ledger.ANNOTATION, ledger.toJson())
                .endMetadata()
                .editOrNewSpec()
                .withHolderIdentity(self.identity())
                .withLeaseDurationSeconds((int) DURATION.toSeconds())
                .withAcquireTime(taking ? now : base.getSpec().getAcquireTime())
                .withRenewTime(now)
                .endSpec()
                .build();
        mayBeHolder = true;
        held = base.getMetadata().getResourceVersion() == null
                ? api.write("create", "leases", client -> client.resource(next).create())
                : api.write("update", "leases", client -> client.resource(next).update());
        view = new LeaseView.Held(self, ledger);
        due = Instant.now().plus(RENEW_EVERY);
    }

    private void forget() {
        held = null;
        view = new LeaseView.Unseen();
        due = Instant.MIN;
    }

    private void standBack(LeaseView seen) {
        held = null;
        view = seen;
        due = Instant.now().plus(RETRY_EVERY);
    }

    private static Lease blank() {
        return new LeaseBuilder()
                .withNewMetadata()
                .withNamespace(Ledger.LEASE_NAMESPACE)
                .withName(Ledger.LEASE_NAME)
                .endMetadata()
                .build();
    }
}

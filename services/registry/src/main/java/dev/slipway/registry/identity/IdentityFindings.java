package dev.slipway.registry.identity;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.fleet.Distribution;
import dev.slipway.contracts.fleet.MachineIds;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.identity.Identity;
import dev.slipway.contracts.identity.Identity.Change;
import dev.slipway.contracts.identity.NodeName;
import dev.slipway.contracts.identity.PasswordCheck;
import dev.slipway.contracts.identity.PasswordSecret;
import dev.slipway.contracts.identity.Readmission;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds what is wrong with each identity and with the cluster, and says what to do about it. A finding's first object
 * is its node.
 */
final class IdentityFindings {
    /** Every release renews a certificate at startup if it expires within this time. */
    private static final Duration RENEWAL_PERIOD = Duration.ofDays(90);

    /**
     * An idle kubelet reports every five minutes, so a second machine that is still running shows up well within this
     * time.
     */
    static final Duration CONTEST_LASTS = Duration.ofMinutes(30);

    /** Other findings come and go as nodes join and leave, or have their own event. */
    private static final Set<ReasonCode> PUBLISHED_AS_EVENTS = Set.of(
            ReasonCode.PASSWORD_MISMATCH,
            ReasonCode.MACHINE_CLONED,
            ReasonCode.NAME_CONTESTED,
            ReasonCode.CERTIFICATE_EXPIRING,
            ReasonCode.CA_EXPIRING);

    private static final Pattern END = Pattern.compile("(?:days|expired) at (\\d{4}-\\d\\d-\\d\\d)");
    private static final String ROTATE =
            "any start of its service renews it: run `slipway restart-service`, or `slipway rotate-certificates` for new keys too";

    private final MutableIdentities identities;
    private final Map<String, List<MutableIdentity>> byMachineId = new HashMap<>();
    private final Map<String, List<MutableIdentity>> byIncarnation = new HashMap<>();
    private final Map<String, List<NodeEvent>> nodeEvents;

    private IdentityFindings(MutableIdentities identities) {
        this.identities = identities;
        this.nodeEvents = identities.observed().nodeEvents().stream().collect(Collectors.groupingBy(NodeEvent::node));
        for (MutableIdentity identity : identities.all()) {
            MachineIds machine = identity.node().map(Node::machine).orElse(null);
            if (machine != null && !machine.machineId().isEmpty()) {
                byMachineId
                        .computeIfAbsent(machine.machineId(), unused -> new ArrayList<>())
                        .add(identity);
            }
            incarnationOf(identity)
                    .ifPresent(key -> byIncarnation
                            .computeIfAbsent(key, unused -> new ArrayList<>())
                            .add(identity));
        }
    }

    static void reviewNodes(MutableIdentities identities) {
        IdentityFindings findings = new IdentityFindings(identities);
        for (MutableIdentity identity : identities.all()) {
            List<Reason> found = findings.on(identity).stream()
                    .map(identities.remedies()::complete)
                    .toList();
            flag(identities, identities.about(Requester.SLIPWAY).onNode(identity.name()), identity.findings, found);
            identity.findings = found;
        }
    }

    static List<Reason> reviewCluster(
            MutableIdentities identities, List<Reason> before, @Nullable Instant certificateEnd) {
        List<Reason> found = new ArrayList<>(identities.observed().watchProblems());
        if (certificateEnd != null && certificateEnd.isBefore(identities.now().plus(RENEWAL_PERIOD))) {
            found.add(
                    Reason.of(
                                    ReasonCode.CERTIFICATE_EXPIRING,
                                    "the API server's certificate is valid only until "
                                            + LocalDate.ofInstant(certificateEnd, ZoneOffset.UTC))
                            .withRemedy(
                                    "run `slipway rotate-certificates`; if a proxy stands in front of the API server, the certificate is the proxy's"));
        }
        found.replaceAll(identities.remedies()::complete);
        flag(identities, identities.about(Requester.SLIPWAY), before, found);
        return found;
    }

    private static void flag(
            MutableIdentities identities, EventContext about, List<Reason> before, List<Reason> found) {
        found.stream()
                .filter(reason -> PUBLISHED_AS_EVENTS.contains(reason.code())
                        && before.stream().noneMatch(known -> known.code() == reason.code()))
                .forEach(reason -> identities.addEvent(new Event.IdentityFlagged(about, reason.message(), reason)));
    }

    private List<Reason> on(MutableIdentity identity) {
        return Stream.of(
                        password(identity),
                        staleCache(identity),
                        contested(identity),
                        secret(identity),
                        enrollment(identity),
                        superseded(identity),
                        cloned(identity),
                        expiring(identity, NodeEvent.Kind.CERTIFICATE_EXPIRING),
                        expiring(identity, NodeEvent.Kind.CA_EXPIRING))
                .flatMap(Optional::stream)
                .toList();
    }

    /** An ordinary password rejection leaves no Event, only lines in logs that Slipway cannot read. */
    private static Optional<Reason> password(MutableIdentity identity) {
        Identity current = identity.identity();
        return current.lockout()
                .map(lockout -> identity.isRunning()
                        ? lockout
                        : new Reason(
                                lockout.code(),
                                lockout.message()
                                        + ". It is not Ready, so its log probably says \"Node password rejected\"",
                                lockout.objects(),
                                lockout.remedy()))
                .or(current::mismatch)
                .or(() -> current.currentCheck().flatMap(PasswordCheck::recheckReason));
    }

    private static Optional<Reason> staleCache(MutableIdentity identity) {
        return identity.node()
                .flatMap(node -> Optional.ofNullable(identity.readmission))
                .map(Readmission::failure)
                .filter(failure -> failure.code() == ReasonCode.STALE_SERVER_CACHE && !identity.isRunning());
    }

    private Optional<Reason> contested(MutableIdentity identity) {
        return identity.latest(Change.CONTESTED::equals)
                .filter(last ->
                        identity.node != null && last.at().plus(CONTEST_LASTS).isAfter(identities.now()))
                .map(
                        last -> about(
                                        identity,
                                        ReasonCode.NAME_CONTESTED,
                                        "two machines take turns to report as " + identity.name())
                                .withRemedy(
                                        "stop the service on one of them; give it a node-name of its own, and remove its /etc/rancher/node"));
    }

    private Optional<Reason> secret(MutableIdentity identity) {
        PasswordSecret secret = identity.secret;
        if (secret == null) {
            boolean expected = identities.observed().secrets() != null
                    && identity.node != null
                    && identity.node.distribution() != Distribution.OTHER;
            return Optional.of(about(
                                    identity,
                                    ReasonCode.SECRET_MISSING,
                                    identity.name()
                                            + " has no password Secret, so its password cannot be checked, and any machine with the join token can take its name")
                            .withRemedy("the node makes one at its next start; `slipway identity readmit "
                                    + identity.name() + " --reason TEXT` does so now"))
                    .filter(finding -> expected);
        }
        if (identity.node == null && identity.storedPassword().isEmpty()) {
            return Optional.of(Reason.of(
                            ReasonCode.SECRET_ORPHANED,
                            "Secret " + secret.ref().path()
                                    + " has no Node, and keeps out any machine of that name with another password")
                    .about(ObjectRef.node(identity.name()), secret.ref())
                    .withRemedy("unless that node is joining just now, free the name with `slipway identity forget "
                            + identity.name() + " --reason TEXT`"));
        }
        return Optional.ofNullable(secret.problem())
                .filter(problem -> identity.identity().mismatch().isEmpty());
    }

    private static Optional<Reason> enrollment(MutableIdentity identity) {
        return identity.storedPassword()
                .filter(storedPassword ->
                        identity.secret != null && identity.secret.fingerprint().equals(storedPassword.outdatedHash()))
                .map(IdentityReasons::outdatedSecret);
    }

    /** With {@code --with-node-id}, a machine that has lost its id joins under a new name and leaves its old Node behind. */
    private Optional<Reason> superseded(MutableIdentity identity) {
        return incarnationOf(identity).map(byIncarnation::get).orElse(List.of()).stream()
                .filter(other -> !identity.isRunning() && other.isRunning())
                .findFirst()
                .map(successor -> about(
                                identity,
                                ReasonCode.NODE_SUPERSEDED,
                                identity.name() + " was left behind: its machine got a new node id, and is "
                                        + successor.name() + " now")
                        .withRemedy("remove it with `kubectl delete node " + identity.name()
                                + "`; enroll the machine, and it keeps its id"));
    }

    private Optional<Reason> cloned(MutableIdentity identity) {
        List<MutableIdentity> sharing = identity.node()
                .map(Node::machine)
                .map(machine -> byMachineId.get(machine.machineId()))
                .orElse(List.of());
        Optional<String> incarnation = incarnationOf(identity);
        // Only a few are named, so that the cost for each node stays constant when a whole cluster comes from one
        // image.
        List<String> others = sharing.stream()
                .filter(other ->
                        !other.equals(identity) && (incarnation.isEmpty() || !incarnation.equals(incarnationOf(other))))
                .limit(2)
                .map(MutableIdentity::name)
                .toList();
        if (others.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(
                about(
                                identity,
                                ReasonCode.MACHINE_CLONED,
                                identity.name() + " has the same machine id as " + others.getFirst()
                                        + (others.size() > 1 ? " and others" : "")
                                        + ", so they were made from one image")
                        .withRemedy(
                                "empty /etc/machine-id and remove /etc/rancher/node in that image, or its copies share a password too"));
    }

    private Optional<Reason> expiring(MutableIdentity identity, NodeEvent.Kind kind) {
        boolean authority = kind == NodeEvent.Kind.CA_EXPIRING;
        return NodeEvent.latest(
                        nodeEvents.getOrDefault(identity.name(), List.of()), kind, NodeEvent.Kind.CERTIFICATES_FINE)
                .filter(nodeEvent -> nodeEvent.kind() == kind && identity.node != null)
                .map(nodeEvent -> END.matcher(nodeEvent.message())
                        .results()
                        .map(end -> end.group(1))
                        .min(Comparator.naturalOrder())
                        .map(day -> "is valid only until " + day)
                        .orElse("is not valid: " + MessageText.excerpt(nodeEvent.message(), 300)))
                .map(problem -> authority
                        ? about(
                                        identity,
                                        ReasonCode.CA_EXPIRING,
                                        "a certificate authority on " + identity.name() + " " + problem)
                                .withRemedy(
                                        "replace it with the distribution's `certificate rotate-ca`, which Slipway does not run")
                        : about(
                                        identity,
                                        ReasonCode.CERTIFICATE_EXPIRING,
                                        "a certificate on " + identity.name() + " " + problem)
                                .withRemedy(ROTATE));
    }

    /** A key that is the same for all Nodes that one machine has had under different node ids. */
    private static Optional<String> incarnationOf(MutableIdentity identity) {
        return identity.node()
                .map(Node::machine)
                .filter(machine -> machine.withNodeId() && !machine.systemUuid().isEmpty())
                .map(machine -> NodeName.withoutId(identity.name()) + "/" + machine.systemUuid());
    }

    private static Reason about(MutableIdentity identity, ReasonCode code, String message) {
        return Reason.of(code, message).about(ObjectRef.node(identity.name()));
    }
}

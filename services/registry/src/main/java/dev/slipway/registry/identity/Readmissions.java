package dev.slipway.registry.identity;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.api.ReadmitRequest;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.ServerTopology;
import dev.slipway.contracts.identity.Identity.Change;
import dev.slipway.contracts.identity.PasswordCheck;
import dev.slipway.contracts.identity.Readmission;
import dev.slipway.contracts.identity.Readmission.Stage;
import dev.slipway.protocol.task.Report;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Takes a readmission through its stages. A running node reports the hash of its password, which then replaces its
 * Secret, so that its name is never free for another machine to take. For a node that is down, the Secret is deleted,
 * and the node's next attempt to join creates a new one.
 */
public final class Readmissions {
    /** A check times out by itself after a minute, unless the executor or the cluster is unavailable. */
    private static final Duration STAGE_TIMEOUT = Duration.ofMinutes(3);

    /**
     * A Secret that must be repaired.
     *
     * @param examination the check of the running node, if there was one
     */
    public record Repair(MutableIdentity identity, Report.@Nullable PasswordCheckResult examination) {}

    /** What was done to the Secret. */
    public sealed interface Repaired {
        record Replaced() implements Repaired {}

        record Removed() implements Repaired {}

        record Refused(Reason reason) implements Repaired {}
    }

    private final MutableIdentities identities;
    private final MutableIdentity identity;
    private final Readmission readmission;

    private Readmissions(MutableIdentities identities, MutableIdentity identity) {
        this.identities = identities;
        this.identity = identity;
        this.readmission = Objects.requireNonNull(identity.readmission);
    }

    /** Starts a readmission, or returns why it cannot start. */
    public static Optional<Reason> begin(
            MutableIdentities identities, String name, ReadmitRequest request, Requester by) {
        MutableIdentity identity = identities.find(name).orElse(null);
        if (identity == null) {
            return Optional.of(MutableIdentities.unknown(name)
                    .withRemedy(
                            "check the name with `slipway identity list`. If a machine of that name is refused all the same, a server's cache is the likely cause: "
                                    + restartOfTheServers(identities)));
        }
        if (identity.isBeingReadmitted()) {
            return Optional.of(Reason.of(ReasonCode.WRONG_STATE, name + " is being readmitted already")
                    .withRemedy("see `slipway identity show " + name + "`"));
        }
        if (identity.storedPassword()
                .filter(storedPassword -> storedPassword.enrollment().revoked())
                .isPresent()) {
            return Optional.of(IdentityReasons.revoked(name));
        }
        boolean runs = identity.isRunning();
        identity.readmission = new Readmission(
                by,
                request.reason(),
                identities.now(),
                Objects.requireNonNullElse(request.patience(), ReadmitRequest.DEFAULT_REJOIN_TIMEOUT),
                request.image(),
                runs ? Stage.EXAMINING : Stage.REPAIRING,
                identities.now(),
                runs ? "Looking at the password that " + name + " has" : "Repairing the Secret of " + name,
                null);
        identity.record(
                Change.READMISSION_STARTED,
                by.title() + " asked to readmit " + name + ": " + MessageText.excerpt(request.reason(), 1024),
                by);
        if (runs) {
            identity.requestCheck(by, request.image(), true);
        }
        return Optional.empty();
    }

    /**
     * Advances each readmission as far as possible, and returns the repairs that are due.
     *
     * @param heldBack whether work that was requested at that time must not be resumed
     */
    public static List<Repair> advance(MutableIdentities identities, Predicate<Instant> heldBack) {
        identities.all().forEach(identity -> finishIfJoinedLate(identities, identity));
        return identities.all().stream()
                .filter(MutableIdentity::isBeingReadmitted)
                .flatMap(identity -> new Readmissions(identities, identity).advance(heldBack).stream())
                .toList();
    }

    public static void repaired(MutableIdentities identities, MutableIdentity identity, Repaired result) {
        new Readmissions(identities, identity).continueAfterRepair(result);
    }

    /** When the next waiting readmission times out. */
    public static Optional<Instant> nextDeadline(MutableIdentities identities) {
        return identities.all().stream()
                .filter(MutableIdentity::isBeingReadmitted)
                .map(identity -> new Readmissions(identities, identity).deadline())
                .min(Comparator.naturalOrder());
    }

    /**
     * Finishes a failed readmission whose node has joined after all. Otherwise the failure would be a finding whenever
     * the node is down again.
     */
    private static void finishIfJoinedLate(MutableIdentities identities, MutableIdentity identity) {
        Reason failure = identity.readmission == null ? null : identity.readmission.failure();
        if (failure != null && failure.code() == ReasonCode.STALE_SERVER_CACHE && identity.isRunning()) {
            new Readmissions(identities, identity).finish(identity.name() + " has joined since");
        }
    }

    static boolean usesAJob(Readmission readmission) {
        return readmission.stage() == Stage.EXAMINING || readmission.stage() == Stage.CONFIRMING;
    }

    private Optional<Repair> advance(Predicate<Instant> heldBack) {
        Report.PasswordCheckResult report = Optional.ofNullable(identity.checkRequest)
                .filter(checkRequest -> usesAJob(readmission))
                .flatMap(identities::resultOf)
                .orElse(null);
        PasswordCheck result = report == null ? null : report.result();
        if (heldBack.test(readmission.startedAt())) {
            fail(stopped("the command that was readmitting " + identity.name() + " ended first"));
        } else if (readmission.stage() == Stage.REPAIRING) {
            if (identities.now().isBefore(deadline())) {
                return Optional.of(new Repair(identity, null));
            }
            // What was true of the node when the readmission was requested may no longer be true.
            fail(stopped("the Secret of " + identity.name() + " was not repaired in time"));
        } else if (result != null && readmission.stage() == Stage.EXAMINING) {
            if (result.verdict() == PasswordCheck.Verdict.NOT_APPLICABLE) {
                fail(Reason.of(
                        ReasonCode.WRONG_DISTRIBUTION,
                        identity.name() + " is neither RKE2 nor K3s, and has no node password"));
            } else if (result.verdict() == PasswordCheck.Verdict.MATCH) {
                finish("the password of " + identity.name() + " matches its Secret already, so nothing was changed");
            } else if (isInconclusive(Objects.requireNonNull(report))) {
                Reason why = Objects.requireNonNull(result.reason());
                fail(
                        Reason.of(why.code(), why.message() + "; nothing was changed")
                                .about(why.objects())
                                .withRemedy(
                                        "try again with --image; or stop its service, and it is readmitted as a node that is down"));
            } else {
                return Optional.of(new Repair(identity, report));
            }
        } else if (result != null) {
            confirm(result);
        } else if (readmission.stage() == Stage.AWAITING && identity.isRunning()) {
            checkAgain();
        } else if (!identities.now().isBefore(deadline())) {
            fail(
                    readmission.stage() == Stage.AWAITING
                            ? stillRefused()
                            : stopped("no executor checked " + identity.name() + " within "
                                    + MessageText.duration(STAGE_TIMEOUT)));
        }
        return Optional.empty();
    }

    /** Deleting a Secret that may be correct would leave a running node's name unprotected until its next start. */
    private boolean isInconclusive(Report.PasswordCheckResult examination) {
        PasswordCheck result = examination.result();
        return result != null
                && !result.isConclusive()
                && examination.offered() == null
                && identity.identity().mismatch().isEmpty();
    }

    private void continueAfterRepair(Repaired result) {
        identity.checkRequest = null;
        if (result instanceof Repaired.Refused(Reason reason)) {
            fail(reason);
        } else if (!identity.isRunning()) {
            identity.readmission = readmission.withStage(
                    Stage.AWAITING, "Waiting for " + identity.name() + " to join", identities.now());
        } else if (result instanceof Repaired.Removed) {
            finish(identity.name() + " has no password Secret now, and registers its password at its next start");
        } else {
            checkAgain();
        }
    }

    private void checkAgain() {
        identity.readmission = readmission.withStage(
                Stage.CONFIRMING, "Checking " + identity.name() + " against its new Secret", identities.now());
        identity.requestCheck(readmission.by(), readmission.image(), false);
    }

    private void confirm(PasswordCheck result) {
        Reason reason = result.reason();
        if (reason == null) {
            finish(identity.name() + " is readmitted: it is Ready, and its password matches its Secret");
        } else if (result.verdict() == PasswordCheck.Verdict.MISMATCH) {
            fail(
                    identity.storedPassword().isPresent()
                            ? reason.withRemedy("write the password from `slipway identity enroll " + identity.name()
                                    + "` to /etc/rancher/node/password on the node")
                            : reason);
        } else {
            finish(identity.name() + " is Ready and its Secret is repaired, but " + reason.message());
        }
    }

    /** A server rejects a password that disagrees with its cache, and does not read the Secret again. */
    private Reason stillRefused() {
        if (identity.node == null && identity.secret == null) {
            return Reason.of(
                            ReasonCode.STALE_SERVER_CACHE,
                            "the name " + identity.name() + " is free now, and no machine has joined under it within "
                                    + MessageText.duration(readmission.patience()))
                    .about(ObjectRef.node(identity.name()))
                    .withRemedy(
                            "if one is trying, and its log still says \"Node password rejected\", a server's cache is the likely cause: "
                                    + restartOfTheServers(identities));
        }
        String records = identity.secret == null
                ? "no Secret stands in its way"
                : identity.storedPassword().isPresent()
                        ? "its Secret takes its enrolled password"
                        : "a server has taken a password for its name since";
        return Reason.of(
                        ReasonCode.STALE_SERVER_CACHE,
                        identity.name() + " has not joined within " + MessageText.duration(readmission.patience())
                                + ", although " + records
                                + ". If its log still says \"Node password rejected\", a server's cache is the likely cause")
                .about(ObjectRef.node(identity.name()))
                .withRemedy(restartOfTheServers(identities) + ". If its service does not run, start it, and it joins");
    }

    private static String restartOfTheServers(MutableIdentities identities) {
        List<Node> nodes = identities.all().stream()
                .flatMap(identity -> identity.node().stream())
                .toList();
        return "restart the servers one at a time with "
                + ServerTopology.selectors(nodes).stream()
                        .map(selector -> "`slipway restart-service --selector '" + selector + "'`")
                        .collect(Collectors.joining(" and "));
    }

    private Reason stopped(String why) {
        return Reason.of(ReasonCode.COMMAND_EXPIRED, why)
                .about(ObjectRef.node(identity.name()))
                .withRemedy("run `slipway identity readmit " + identity.name() + " --reason TEXT` again");
    }

    private Instant deadline() {
        return readmission.since().plus(readmission.stage() == Stage.AWAITING ? readmission.patience() : STAGE_TIMEOUT);
    }

    private void finish(String message) {
        identity.checkRequest = readmission.isFinished() ? identity.checkRequest : null;
        identity.readmission = readmission.withStage(Stage.DONE, message, identities.now());
        identity.record(Change.READMITTED, message, readmission.by());
    }

    private void fail(Reason reason) {
        identity.checkRequest = null;
        identity.readmission = readmission.failed(identities.remedies().complete(reason), identities.now());
        identity.record(Change.READMISSION_FAILED, reason.message(), readmission.by());
    }
}

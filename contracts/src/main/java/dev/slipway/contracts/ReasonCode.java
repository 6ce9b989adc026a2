package dev.slipway.contracts;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;

/** The stable name of a cause. Later releases add codes; this one reads those as {@link #UNKNOWN}. */
public enum ReasonCode implements WireName {
    // Requests
    INVALID_REQUEST(Kind.INVALID),
    INVALID_KUBECONFIG(Kind.INVALID),
    API_TOKEN_REFUSED(Kind.UNAVAILABLE),
    ROUTE_NOT_FOUND(Kind.NOT_FOUND),
    CLUSTER_NOT_FOUND(Kind.NOT_FOUND),
    ROLLOUT_NOT_FOUND(Kind.NOT_FOUND),
    NODE_NOT_FOUND(Kind.NOT_FOUND),
    NAME_TAKEN(Kind.CONFLICT),
    ALREADY_ADDED(Kind.CONFLICT),
    WRONG_STATE(Kind.CONFLICT),
    ROLLOUT_UNFINISHED(Kind.CONFLICT),
    QUEUE_FULL(Kind.CONFLICT),
    COMMAND_EXPIRED(Kind.UNAVAILABLE),
    SERVICE_UNAVAILABLE(Kind.UNAVAILABLE),
    INTERNAL_ERROR(Kind.UNAVAILABLE),
    LATER_FORMAT(Kind.UNAVAILABLE),

    // Reaching a cluster
    CLUSTER_UNREACHABLE(Kind.UNAVAILABLE),
    CLUSTER_REPLACED(Kind.UNAVAILABLE),
    CLUSTER_REMOVED(Kind.UNAVAILABLE),
    CREDENTIALS_REFUSED(Kind.UNAVAILABLE),
    PERMISSION_MISSING(Kind.UNAVAILABLE),
    API_ERROR(Kind.UNAVAILABLE),

    // Checks before a rollout
    NOTHING_SELECTED(Kind.INVALID),
    DOWNGRADE(Kind.UNSAFE),
    SKIPPED_MINOR(Kind.UNSAFE),
    WRONG_DISTRIBUTION(Kind.UNSAFE),
    IMAGE_REQUIRED(Kind.UNSAFE),
    UNSUPPORTED_NODE(Kind.UNSAFE),
    API_SERVER_BEHIND(Kind.UNSAFE),
    NODE_UNHEALTHY(Kind.UNSAFE),
    UNMANAGED_PODS(Kind.UNSAFE),
    EMPTYDIR_DATA(Kind.UNSAFE),
    API_OUTAGE_EXPECTED(Kind.PROGRESS),
    AHEAD_OF_TARGET(Kind.PROGRESS),
    ALREADY_CORDONED(Kind.PROGRESS),
    CONCURRENCY_CAPPED(Kind.PROGRESS),
    RANCHER_AGENT_MANIFEST(Kind.PROGRESS),

    // Waits
    QUEUED(Kind.PROGRESS),
    STANDBY(Kind.PROGRESS),
    INVENTORY_BEHIND(Kind.PROGRESS),
    LEASE_HELD_ELSEWHERE(Kind.PROGRESS),
    LEDGER_UNREADABLE(Kind.PROGRESS),
    TOKEN_NOT_LISTED(Kind.PROGRESS),
    BUDGET_FULL(Kind.PROGRESS),
    EARLIER_NODES_FIRST(Kind.PROGRESS),
    PULLING_IMAGE(Kind.PROGRESS),
    OTHER_SERVER_OUT(Kind.PROGRESS),
    DISRUPTION_BUDGET(Kind.PROGRESS),
    PODS_TERMINATING(Kind.PROGRESS),
    JOB_PENDING(Kind.PROGRESS),
    JOB_RUNNING(Kind.PROGRESS),
    VERSION_NOT_REPORTED(Kind.PROGRESS),
    SETTLING(Kind.PROGRESS),

    // Why a rollout is paused, or a node left out
    OPERATOR_REQUEST(Kind.PROGRESS),
    NOT_SELECTED(Kind.PROGRESS),
    RESTORE_DETECTED(Kind.PROGRESS),
    TOKEN_OVERRIDDEN(Kind.PROGRESS),
    IMAGE_PULL_FAILED(Kind.PROGRESS),
    EVICTION_REFUSED(Kind.PROGRESS),
    DRAIN_TIMEOUT(Kind.PROGRESS),
    CORDON_LIFTED(Kind.PROGRESS),
    JOB_REJECTED(Kind.PROGRESS),
    JOB_FAILED(Kind.PROGRESS),
    NODE_TIMEOUT(Kind.PROGRESS),

    @JsonEnumDefaultValue
    UNKNOWN(Kind.PROGRESS);

    /** What a refusal with this code means to the caller; HTTP statuses and exit codes follow from it. */
    public enum Kind {
        INVALID,
        NOT_FOUND,
        CONFLICT,
        UNSAFE,
        UNAVAILABLE,
        /** Describes work that has begun, and never refuses a request. */
        PROGRESS
    }

    private final Kind kind;

    ReasonCode(Kind kind) {
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }
}

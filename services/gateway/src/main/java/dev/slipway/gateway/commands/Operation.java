package dev.slipway.gateway.commands;

import dev.slipway.gateway.caller.Permission;

/**
 * Something that a command does and that must be authorized. The API allows it by the caller's role, and the command
 * topic by the privileges that the topic is configured with.
 */
public enum Operation {
    CHANGE_INVENTORY(Permission.ADMINISTER),
    SET_POLICY(Permission.ADMINISTER),
    /** Handling a kubeconfig or a node password. */
    HANDLE_CREDENTIALS(Permission.ADMINISTER),
    SUPPLY_JOB_SECRETS(Permission.OPERATE),
    RUN_ROLLOUTS(Permission.OPERATE),
    RUN_CAMPAIGNS(Permission.OPERATE),
    HOLD_NODES(Permission.OPERATE),
    USE_REGISTRY(Permission.OPERATE),
    ANSWER_HOOK(Permission.CALL_BACK),
    APPROVE(Permission.OPERATE),
    WAIVE(Permission.OPERATE),
    /** Resuming a halted campaign without the clusters that failed. */
    ACCEPT_FAILURES(Permission.OPERATE),
    /** Adding a freeze, denying a version or pinning a cluster. These only stop work. */
    APPLY_BRAKE(Permission.OPERATE),
    /** Lifting or replacing a freeze, allowing a denied version or unpinning a cluster. */
    RELEASE_BRAKE(Permission.OPERATE),
    /** Bypassing a safety rule, such as a PodDisruptionBudget or a drain token. */
    OVERRIDE(Permission.ADMINISTER);

    private final Permission permission;

    Operation(Permission permission) {
        this.permission = permission;
    }

    /** Returns the permission that the caller's role must have. */
    Permission permission() {
        return permission;
    }
}

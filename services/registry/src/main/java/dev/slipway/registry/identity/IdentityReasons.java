package dev.slipway.registry.identity;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.protocol.state.StoredPassword;

/** Reasons that are used in both findings and answers. */
public final class IdentityReasons {
    private IdentityReasons() {}

    public static Reason outdatedSecret(StoredPassword storedPassword) {
        String node = storedPassword.node();
        Reason reason = storedPassword.enrollment().revoked()
                ? Reason.of(
                                ReasonCode.SECRET_OUTDATED,
                                "the Secret of " + node + " may still take the revoked password")
                        .withRemedy("run `slipway identity revoke " + node + " --reason TEXT` again")
                : Reason.of(
                                ReasonCode.SECRET_OUTDATED,
                                "the Secret of " + node + " does not take the enrolled password yet")
                        .withRemedy(
                                "write the password to /etc/rancher/node/password on the node, then run `slipway identity readmit "
                                        + node + " --reason TEXT`");
        return reason.about(ObjectRef.node(node));
    }

    public static Reason revoked(String node) {
        return Reason.of(ReasonCode.PASSWORD_REVOKED, "the password of " + node + " was revoked")
                .about(ObjectRef.node(node))
                .withRemedy("give it a new one with `slipway identity enroll " + node + "`");
    }

    public static Reason stillANode(String node) {
        return Reason.of(
                        ReasonCode.WRONG_STATE,
                        node + " is still a Node of the cluster, and its Secret protects its name")
                .about(ObjectRef.node(node))
                .withRemedy("if its machine is gone for good, first run `kubectl delete node " + node + "`");
    }
}

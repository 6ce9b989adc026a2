package dev.slipway.simulation;

import dev.slipway.contracts.fleet.NodeRole;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.token.Token;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The ground truth about a node's host, whatever the API shows. */
final class ModelHost {
    /** A fault of a host that persists until it is repaired. */
    enum Defect {
        CANNOT_PULL,
        WRONG_PASSWORD,
        POD_BLOCKED_BY_PDB,
        REPLACEMENT_CANNOT_START,
        UPGRADE_FAILS,
        UPGRADE_HAS_NO_EFFECT,
        API_SERVER_STAYS_OLD,
        STAYS_DOWN,
        NEW_VERSION_CRASHES
    }

    final String name;
    final List<NodeRole> roles;
    final Set<String> images = new HashSet<>();
    Version version;
    Version apiServer;
    Defect defect;

    int pods = 2;
    boolean up = true;
    long backAt;

    /** When Kubernetes will notice that the host is down. Until then its Node shows a stale Ready. */
    long noticedDownAt;

    long heartbeat;
    long voterUnhealthyUntil;
    long registersAt;

    /** The token whose Job took the host down, while it is down. */
    Token downFor;

    /** The Job whose pod has done its work here. */
    long servedJob;

    ModelHost(String name, List<NodeRole> roles, Version version) {
        this.name = name;
        this.roles = roles;
        this.version = version;
        this.apiServer = version;
    }

    boolean hasOldApiServer() {
        return roles.contains(NodeRole.CONTROL_PLANE) && !apiServer.equals(version);
    }

    void repair() {
        defect = null;

        apiServer = version;
    }

    void goDown(long until, long noticedAt) {
        noticedDownAt = up ? noticedAt : noticedDownAt;
        up = false;
        backAt = until;
    }

    /** A server is admitted by its own password file, so a wrong password locks out only a worker. */
    boolean isLockedOut() {
        return defect == Defect.WRONG_PASSWORD && roles.isEmpty();
    }
}

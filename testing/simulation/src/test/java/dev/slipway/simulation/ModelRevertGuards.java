package dev.slipway.simulation;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.token.RevertOrder;
import dev.slipway.contracts.token.Token;
import dev.slipway.executor.node.DisarmFacts;
import dev.slipway.executor.node.JobFacts;
import dev.slipway.executor.node.JobFacts.Phase;
import dev.slipway.executor.node.RevertGuardStep;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Models each host's revert guard, and the Jobs that disarm it. The guard acts on the host, whatever the API does. */
final class ModelRevertGuards {

    /** The guard of a host's latest upgrade. The outcome is null while it is armed. */
    private static final class Guard {
        Token token;
        long downSince;
        long upSince;
        String outcome;
    }

    /** The output is null until the Job has succeeded. */
    private record DisarmJob(Token token, boolean verified, String output) {}

    private final ModelWorld world;
    private final Map<ModelHost, Guard> guards = new HashMap<>();
    private final Map<String, DisarmJob> jobs = new TreeMap<>();

    ModelRevertGuards(ModelWorld world) {
        this.world = world;
    }

    /** The init container of the token's Job. Returns whether the upgrade container may run. */
    boolean arm(ModelHost host, Token token) {
        if (token.revert() == null) {
            return true;
        }
        Guard guard = guards.get(host);
        if (guard != null && guard.token.id().equals(token.id())) {
            return guard.outcome == null || guard.outcome.equals("upgraded");
        }
        guard = new Guard();
        guard.token = token;
        guard.outcome = host.version.equals(token.revert().from()) ? null : "not-armed";
        guard.downSince = guard.upSince = world.scheduler.now();
        guards.put(host, guard);
        return true;
    }

    boolean hasUpgraded(ModelHost host) {
        return guards.containsKey(host) && "upgraded".equals(guards.get(host).outcome);
    }

    /** The Job of a revert on request fails unless the host has saved that version. */
    boolean hasSaved(ModelHost host, Version version) {
        return guards.containsKey(host)
                && guards.get(host).token.revert().from().equals(version);
    }

    /** The timer. It reverts a new version that stays down for any reason, which is more than the real one does. */
    void check(ModelHost host) {
        Guard guard = guards.get(host);
        long now = world.scheduler.now();
        if (guard == null || guard.outcome != null) {
            return;
        }
        RevertOrder order = guard.token.revert();
        if (host.version.equals(order.from())) {
            guard.downSince = guard.upSince = now;
        } else if (host.up) {
            guard.downSince = now;
            if (now - guard.upSince >= RevertGuardStep.stableTimeOf(guard.token).toMillis()) {
                guard.outcome = "upgraded";
            }
        } else {
            guard.upSince = now;
            if (now - guard.downSince >= order.after().toMillis()) {
                revert(host, guard);
            }
        }
    }

    /** Runs the disarming Jobs whose hosts are up. */
    void runJobs() {
        for (DisarmJob job : List.copyOf(jobs.values())) {
            ModelHost host = world.kubelets.hosts.get(job.token.node());
            if (job.output == null && host.up && world.scheduler.chance(0.7)) {
                jobs.put(job.token.id(), new DisarmJob(job.token, job.verified, disarm(host, job)));
                world.clusterChanged();
            }
        }
    }

    void createJob(Token token, boolean verified) {
        jobs.putIfAbsent(token.id(), new DisarmJob(token, verified, null));
    }

    void deleteJob(Token token) {
        jobs.remove(token.id());
    }

    DisarmFacts factsOf(Token token) {
        DisarmJob job = jobs.get(token.id());
        Phase phase = job == null ? Phase.ABSENT : job.output == null ? Phase.PENDING : Phase.SUCCEEDED;
        return new DisarmFacts(
                new JobFacts(
                        new ObjectRef("Job", "slipway-system", token.disarmJobId()),
                        null,
                        phase,
                        false,
                        false,
                        false,
                        "",
                        List.of()),
                phase == Phase.SUCCEEDED ? List.of(job.output) : List.of());
    }

    private String disarm(ModelHost host, DisarmJob job) {
        Guard guard = guards.get(host);
        if (guard == null || !guard.token.id().equals(job.token.id())) {
            return "not-armed";
        }
        if (guard.outcome != null) {
            return guard.outcome;
        }
        String outcome = host.version.equals(guard.token.revert().from()) ? "unchanged" : "upgraded";
        if (world.bug != PlantedBug.GUARD_STAYS_ARMED) {
            guard.outcome = outcome;
        }
        return outcome;
    }

    private void revert(ModelHost host, Guard guard) {
        world.note(host.name + " reverts itself");
        world.count("reverted");
        world.invariants.onRevert(guard.token);
        guard.outcome = "reverted";
        host.version = guard.token.revert().from();
        host.apiServer = host.version;
        if (host.defect == ModelHost.Defect.NEW_VERSION_CRASHES) {
            host.backAt = world.scheduler.now() + world.scheduler.between(2_000, 20_000);
        }
    }
}

package dev.slipway.registry.identity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.api.ReadmitRequest;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.MachineIds;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.NodeRole;
import dev.slipway.contracts.fleet.NodeSummary;
import dev.slipway.contracts.identity.Identity;
import dev.slipway.contracts.identity.PasswordCheck;
import dev.slipway.contracts.identity.PasswordSecret;
import dev.slipway.contracts.remedy.SuggestedCommand;
import dev.slipway.protocol.task.PasswordCheckRequest;
import dev.slipway.protocol.task.Report;
import dev.slipway.protocol.task.Task;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** A cluster as the registry observes it, which a test changes between reconciles. */
final class RegistryHarness {
    static final Requester ADMIN = new Requester("admin", null);

    final Map<String, Node> nodes = new TreeMap<>();
    final List<NodeEvent> nodeEvents = new ArrayList<>();
    final List<Report.PasswordCheckResult> checks = new ArrayList<>();
    final List<Event> events = new ArrayList<>();
    Map<String, PasswordSecret> secrets = new TreeMap<>();
    Instant now = Instant.parse("2026-01-01T00:00:00Z");
    Instant certificateEnd;
    RegistryState state = RegistryState.BLANK;
    List<Readmissions.Repair> repairs = List.of();
    boolean standby;

    /** The roles of the nodes that are added from now on. */
    List<NodeRole> roles = List.of();

    /** Each node gets a Secret. */
    RegistryHarness(String... names) {
        for (String name : names) {
            node(name, "uid-" + name, machine("system-" + name, "board-" + name, "boot-" + name), true);
            secret(name, "first");
        }
        reconcile();
    }

    static MachineIds machine(String machineId, String systemUuid, String bootId) {
        return new MachineIds(machineId, systemUuid, bootId, "", false);
    }

    RegistryHarness node(String name, String uid, MachineIds machine, boolean ready) {
        nodes.put(
                name,
                new Node(
                        "c",
                        name,
                        uid,
                        roles,
                        "v1.33.5+rke2r1",
                        null,
                        ready,
                        null,
                        false,
                        null,
                        Map.of(),
                        machine,
                        null,
                        null,
                        List.of(),
                        List.of(),
                        1,
                        null,
                        null));
        return this;
    }

    RegistryHarness ready(String name, boolean ready) {
        return node(name, nodes.get(name).uid(), nodes.get(name).machine(), ready);
    }

    RegistryHarness secret(String name, String fingerprint) {
        secrets.put(
                name, new PasswordSecret(name + ".node-password.rke2", "s-" + now, "Opaque", fingerprint, now, null));
        return this;
    }

    /** Adds the executor's report, which answers the registry's request if there is one. */
    RegistryHarness checked(String name, PasswordCheck.Verdict verdict) {
        now = now.plusSeconds(1);
        String fingerprint = secrets == null || !secrets.containsKey(name)
                ? "unseen"
                : secrets.get(name).fingerprint();
        PasswordCheck result = switch (verdict) {
            case MATCH -> PasswordCheck.match(now, fingerprint);
            case MISMATCH -> PasswordCheck.mismatch(name, "it differs", now, fingerprint);
            default -> PasswordCheck.unknown(name, "no room", now);
        };
        String id = state.checkRequests().stream()
                .map(PasswordCheckRequest::check)
                .filter(task -> task.node().equals(name))
                .map(Task::id)
                .findFirst()
                .orElse("the planner's");
        checks.add(new Report.PasswordCheckResult("c", id, nodes.get(name).uid(), result, null, null));
        return reconcile();
    }

    RegistryHarness reconcile() {
        act(identities -> null);
        return this;
    }

    /** Runs one reconcile as the service does. */
    <T> T act(Function<MutableIdentities, T> command) {
        now = now.plusSeconds(1);
        MutableIdentities identities = load();
        RequestedChecks.withdrawFinished(identities, askedAt -> standby);
        T result = command.apply(identities);
        repairs = Readmissions.advance(identities, askedAt -> standby);
        MutableIdentities.Outcome outcome = identities.finish();
        state = outcome.state();
        events.addAll(outcome.events());
        assertAdviceIsAccepted();
        return result;
    }

    /** Tries each readmission that a finding advises on a copy of the state, so every scenario also checks its advice. */
    private void assertAdviceIsAccepted() {
        state.identities().stream()
                .filter(identity ->
                        identity.readmission() == null || identity.readmission().isFinished())
                .flatMap(identity -> identity.findings().stream())
                .flatMap(SuggestedCommand::actionsIn)
                .filter(action -> action.verb().equals("readmit"))
                .forEach(action -> assertThat(Readmissions.begin(
                                load(), action.target(), new ReadmitRequest("why", null, null), ADMIN))
                        .as(action.commandLine())
                        .isEmpty());
    }

    private MutableIdentities load() {
        List<Node> all = List.copyOf(nodes.values());
        Cluster cluster = new Cluster(
                "c",
                "edge",
                "https://edge.example",
                Map.of(),
                Policy.NONE,
                NodeSummary.of(all),
                null,
                Instant.EPOCH,
                1,
                null);
        return new MutableIdentities(
                state, cluster, new ObservedCluster(all, secrets, nodeEvents, List.of(), checks, certificateEnd), now);
    }

    Identity identity(String name) {
        return state.identities().stream()
                .filter(identity -> identity.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    List<Identity.Change> history(String name) {
        return identity(name).history().stream().map(Identity.Entry::change).toList();
    }

    List<ReasonCode> findings(String name) {
        return identity(name).findings().stream().map(Reason::code).toList();
    }
}

package dev.slipway.cli.cluster.importer;

import static java.util.Objects.requireNonNull;

import dev.slipway.cli.cluster.importer.ImportResult.Result;
import dev.slipway.client.ExitCode;
import dev.slipway.client.Failure;
import dev.slipway.contracts.api.AddClusterRequest;
import dev.slipway.contracts.api.UpdateClusterRequest;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.cluster.PolicyPatch;
import dev.slipway.formats.fleet.FleetFile;
import dev.slipway.kubernetes.kubeconfig.Kubeconfig;
import dev.slipway.kubernetes.kubeconfig.KubeconfigException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Registers the candidate clusters, a few at a time. A failure of one does not stop the others.
 *
 * @param known the clusters in the inventory before the import, by name
 * @param credentials converts the kubeconfig that was found into the one to register
 * @param labels override each candidate's own labels
 * @param policy overrides each candidate's own policy
 */
public record ClusterImporter(
        Map<String, Cluster> known,
        ImportDestination destination,
        UnaryOperator<Kubeconfig> credentials,
        Map<String, String> labels,
        PolicyPatch policy) {
    private static final int STOCK_PORT = 6443;

    private sealed interface Outcome {}

    private record Ended(ImportResult imported) implements Outcome {}

    /** The candidate's name was derived, and the inventory already has the cluster under another name. */
    private record Misnamed(ImportCandidate.Usable candidate, String knownAs) implements Outcome {}

    /** Reports each result as soon as it is known, and returns all of them in the order of the candidates. */
    public List<ImportResult> run(List<ImportCandidate> candidates, int atOnce, Consumer<ImportResult> onResult) {
        Map<ImportCandidate, Outcome> outcomes = new ConcurrentHashMap<>();
        Map<ImportCandidate, ImportResult> results = new ConcurrentHashMap<>();
        Set<String> registeredNames = ConcurrentHashMap.newKeySet();
        BiConsumer<ImportCandidate, ImportResult> end = (candidate, imported) -> {
            if (imported.id() != null) {
                registeredNames.add(imported.name());
            }
            results.put(candidate, imported);
            onResult.accept(imported);
        };
        for (List<ImportCandidate> round : rounds(candidates)) {
            inParallel(round, atOnce, candidate -> {
                Outcome outcome = attempt(candidate);
                outcomes.put(candidate, outcome);
                if (outcome instanceof Ended(ImportResult imported)) {
                    end.accept(candidate, imported);
                }
            });
        }
        // These run last, and one at a time for each cluster, so that a cluster gets the credentials of only one
        // context: the one with its name, or else the first.
        Map<String, List<Misnamed>> byCluster = new LinkedHashMap<>();
        for (ImportCandidate candidate : candidates) {
            if (outcomes.get(candidate) instanceof Misnamed misnamed) {
                byCluster
                        .computeIfAbsent(misnamed.knownAs, unused -> new ArrayList<>())
                        .add(misnamed);
            }
        }
        inParallel(
                byCluster.values(),
                atOnce,
                group -> group.forEach(
                        misnamed -> end.accept(misnamed.candidate, underKnownName(misnamed, registeredNames))));
        return candidates.stream()
                .map(candidate -> requireNonNull(results.get(candidate)))
                .toList();
    }

    private static <T> void inParallel(Collection<T> items, int atOnce, Consumer<T> work) {
        try (ExecutorService threads =
                Executors.newFixedThreadPool(atOnce, Thread.ofVirtual().factory())) {
            items.stream()
                    .map(item -> CompletableFuture.runAsync(() -> work.accept(item), threads))
                    .toList()
                    .forEach(CompletableFuture::join);
        }
    }

    /**
     * Puts a candidate in a later round the more it has in common with earlier ones. If two are the same cluster, the
     * first then gives the name, and not the fastest.
     */
    private static Collection<List<ImportCandidate>> rounds(List<ImportCandidate> candidates) {
        Map<Long, List<ImportCandidate>> rounds = new TreeMap<>();
        Set<Object> seen = new HashSet<>();
        for (ImportCandidate candidate : candidates) {
            List<Object> traits = candidate instanceof ImportCandidate.Usable usable ? usable.traits() : List.of();
            rounds.computeIfAbsent(traits.stream().filter(seen::contains).count(), unused -> new ArrayList<>())
                    .add(candidate);
            seen.addAll(traits);
        }
        return rounds.values();
    }

    private ImportResult underKnownName(Misnamed misnamed, Set<String> registeredNames) {
        ImportCandidate.Usable candidate = misnamed.candidate;
        String name = misnamed.knownAs;
        if (registeredNames.contains(name)) {
            return ImportResult.of(
                    candidate,
                    Result.DUPLICATE,
                    null,
                    "it is the same cluster as " + name + ", whose credentials were not replaced with these");
        }
        // For a cluster that was not in the inventory before the import, the changes could not be reported.
        if (known.containsKey(name) && attempt(candidate.named(name)) instanceof Ended(ImportResult imported)) {
            return imported;
        }
        return new ImportResult(
                candidate.name(),
                candidate.source(),
                Result.REFUSED,
                null,
                "it was added or renamed during this import, and its credentials were not replaced",
                "import it again");
    }

    private Outcome attempt(ImportCandidate candidate) {
        return switch (candidate) {
            case ImportCandidate.Unusable unusable ->
                new Ended(ImportResult.of(candidate, Result.REFUSED, null, unusable.problem()));
            case ImportCandidate.WithoutCredentials listed -> new Ended(updateOnly(listed));
            case ImportCandidate.Usable usable -> {
                try {
                    yield register(usable);
                } catch (KubeconfigException e) {
                    yield new Ended(ImportResult.of(candidate, Result.REFUSED, null, e.problem()));
                } catch (Failure failure) {
                    yield new Ended(updateOffline(usable, failed(usable, failure)));
                }
            }
        };
    }

    private Outcome register(ImportCandidate.Usable candidate) {
        Cluster before = known.get(candidate.name());
        Kubeconfig kubeconfig = credentials.apply(candidate.kubeconfig());
        AddClusterRequest request = Failure.checked(() ->
                new AddClusterRequest(candidate.name(), kubeconfig.toJson(), labelsOf(candidate), policyOf(candidate)));
        List<String> changes = new ArrayList<>(before == null ? List.of() : changes(before, candidate));
        if (before != null && !before.server().equals(kubeconfig.server())) {
            changes.addFirst("new address");
        }
        return switch (destination.register(request, kubeconfig)) {
            case ImportDestination.KnownAs(String other) ->
                candidate.chosen()
                        ? new Ended(new ImportResult(
                                candidate.name(),
                                candidate.source(),
                                Result.REFUSED,
                                null,
                                "it is the same cluster as " + other
                                        + ", whose credentials were not replaced with these",
                                "check its kubeconfig, or rename that one with `slipway cluster set " + other
                                        + " --name " + candidate.name() + "`"))
                        : new Misnamed(candidate, other);
            case ImportDestination.Registered(String id, String summary) ->
                new Ended(ImportResult.of(
                        candidate,
                        before == null ? Result.ADDED : changes.isEmpty() ? Result.KNOWN : Result.UPDATED,
                        id,
                        Stream.concat(Stream.of(summary), changes.stream()).collect(Collectors.joining("; "))));
        };
    }

    /**
     * Updates the labels and policy of an unreachable cluster, because a freeze must apply as soon as the cluster is
     * back.
     */
    private ImportResult updateOffline(ImportCandidate.Usable candidate, ImportResult failed) {
        Cluster before = known.get(candidate.name());
        // A derived name alone does not prove that it is the same cluster.
        if (failed.result() != Result.UNAVAILABLE
                || before == null
                || !(candidate.chosen()
                        || before.server().equals(candidate.kubeconfig().server()))) {
            return failed;
        }
        String outcome;
        try {
            List<String> changes = changes(before, candidate);
            if (changes.isEmpty()) {
                return failed;
            }
            update(before, candidate);
            outcome = "it keeps its address and credentials, and gets " + String.join("; ", changes);
        } catch (Failure failure) {
            outcome = "its labels and policy were not changed either: " + failure.message();
        }
        return new ImportResult(
                failed.name(),
                failed.source(),
                failed.result(),
                null,
                failed.message() + "; " + outcome,
                failed.remedy());
    }

    private ImportResult updateOnly(ImportCandidate.WithoutCredentials candidate) {
        Cluster before = known.get(candidate.name());
        if (before == null) {
            return new ImportResult(
                    candidate.name(),
                    candidate.source(),
                    Result.REFUSED,
                    null,
                    "it is not in the inventory, and its entry has no kubeconfig",
                    "give the entry a kubeconfig, or add the cluster first with `slipway cluster add`");
        }
        try {
            List<String> changes = changes(before, candidate);
            if (changes.isEmpty()) {
                return ImportResult.of(candidate, Result.KNOWN, before.id(), "unchanged");
            }
            update(before, candidate);
            return ImportResult.of(candidate, Result.UPDATED, before.id(), String.join("; ", changes));
        } catch (Failure failure) {
            return new ImportResult(
                    candidate.name(),
                    candidate.source(),
                    failure.exitCode() == ExitCode.UNAVAILABLE ? Result.UNAVAILABLE : Result.REFUSED,
                    null,
                    failure.message(),
                    failure.remedy().orElse(null));
        }
    }

    private void update(Cluster before, ImportCandidate.Described candidate) {
        destination.update(
                before,
                Failure.checked(
                        () -> new UpdateClusterRequest(null, labelsOf(candidate), List.of(), policyOf(candidate))));
    }

    private Map<String, String> labelsOf(ImportCandidate.Described candidate) {
        Map<String, String> all = new HashMap<>(candidate.labels());
        all.putAll(labels);
        return all;
    }

    private @Nullable PolicyPatch policyOf(ImportCandidate.Described candidate) {
        PolicyPatch both = candidate.policy().then(policy);
        return both.equals(PolicyPatch.NONE) ? null : both;
    }

    private List<String> changes(Cluster before, ImportCandidate.Described candidate) {
        List<String> changes = new ArrayList<>();
        if (!before.labels().entrySet().containsAll(labelsOf(candidate).entrySet())) {
            changes.add("new labels");
        }
        Policy after = Failure.checked(() -> candidate.policy().then(policy).appliedTo(before.policy()));
        if (!after.equals(before.policy())) {
            changes.add("new policy");
            changes.addAll(before.policy().changesTo(after));
        }
        return changes;
    }

    private static ImportResult failed(ImportCandidate.Usable candidate, Failure failure) {
        boolean unavailable = failure.exitCode() == ExitCode.UNAVAILABLE;
        String remedy = unavailable
                        && candidate.kubeconfig().endpoint().looksLocal()
                        && candidate.kubeconfig().endpoint().port() == STOCK_PORT
                ? "RKE2 and K3s write an address that is right only on the server: give the real one, as in --server 'https://"
                        + FleetFile.NAME + ".example.com:6443'"
                : failure.remedy().orElse(null);
        return new ImportResult(
                candidate.name(),
                candidate.source(),
                unavailable ? Result.UNAVAILABLE : Result.REFUSED,
                null,
                failure.message(),
                remedy);
    }
}

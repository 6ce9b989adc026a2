package dev.slipway.executor.survey;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.internal.Report;
import dev.slipway.contracts.internal.Task;
import dev.slipway.contracts.rollout.JobOptions;
import dev.slipway.contracts.token.Ledger;
import dev.slipway.executor.drain.PodReader;
import dev.slipway.executor.eviction.Blockers;
import dev.slipway.executor.eviction.PodFacts;
import dev.slipway.executor.worker.Parallel;
import dev.slipway.executor.worker.Worker;
import dev.slipway.platform.cluster.ClusterApi;
import dev.slipway.platform.cluster.ClusterException;
import dev.slipway.platform.cluster.Leases;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.PodList;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Looks once at permissions, pods, add-ons and the Lease. Someone waits for the answer, so a failure is not retried. */
public final class SurveyWorker extends Worker {
    private static final long PAGE_SIZE = 500;

    private final ClusterApi api;
    private final Task.Survey task;

    public SurveyWorker(ClusterApi api, Task.Survey task, Runnable onReport) {
        super(onReport);
        this.api = api;
        this.task = task;
    }

    @Override
    protected boolean advance() {
        try {
            List<String> missing = missingPermissions();
            report(missing.isEmpty() ? survey() : cutShort(null, missing));
        } catch (ClusterException e) {
            report(cutShort(e.reason(), List.of()));
        }
        return false;
    }

    private Report.Surveyed survey() {
        List<PodFacts> pods = task.drain().enabled() && !task.nodes().isEmpty() ? podsOfNote() : List.of();
        Lease lease = Leases.read(api);
        return new Report.Surveyed(
                task.clusterId(),
                task.id(),
                null,
                List.of(),
                Report.Pods.of(Blockers.refs(pods, PodFacts::isUnmanaged)),
                Report.Pods.of(Blockers.refs(pods, PodFacts::losesData)),
                Leases.holder(lease),
                Leases.ledger(lease).map(Ledger::tokens).orElse(List.of()),
                Addons.rancherAgent(api).orElse(null));
    }

    private Report.Surveyed cutShort(@Nullable Reason problem, List<String> missing) {
        return new Report.Surveyed(
                task.clusterId(),
                task.id(),
                problem,
                missing,
                Report.Pods.NONE,
                Report.Pods.NONE,
                null,
                List.of(),
                null);
    }

    private List<String> missingPermissions() {
        List<Permission> needed = new ArrayList<>(Permission.forRollout(task));
        if (task.namespace().equals(JobOptions.OWN_NAMESPACE) && namespaceIsMissing()) {
            needed.add(Permission.CREATE_NAMESPACE);
        }
        return Parallel.map(
                        needed,
                        permission -> permission.isGranted(api)
                                ? Optional.<String>empty()
                                : Optional.of(permission.inWords()))
                .stream()
                .flatMap(Optional::stream)
                .toList();
    }

    /** A user who may not even look was given a namespace that someone else made, or will hear of it at the first pull. */
    private boolean namespaceIsMissing() {
        try {
            return api.<@Nullable Namespace>read(
                            "get",
                            "namespaces",
                            client -> client.namespaces()
                                    .withName(task.namespace())
                                    .get())
                    == null;
        } catch (ClusterException e) {
            if (e.kind() == ClusterException.Kind.FORBIDDEN) {
                return false;
            }
            throw e;
        }
    }

    /** A page at a time, keeping only the few that a check could name. */
    private List<PodFacts> podsOfNote() {
        Set<String> nodes = new HashSet<>(task.nodes());
        PodReader reader = new PodReader(api);
        List<PodFacts> ofNote = new ArrayList<>();
        String from = null;
        do {
            var options = new ListOptionsBuilder()
                    .withLimit(PAGE_SIZE)
                    .withContinue(from)
                    .build();
            PodList page = api.read(
                    "list", "pods", client -> client.pods().inAnyNamespace().list(options));
            page.getItems().stream()
                    .filter(pod -> nodes.contains(pod.getSpec().getNodeName())
                            && task.drain().covers(pod.getMetadata().getLabels()))
                    .map(reader::read)
                    .filter(pod -> pod.isUnmanaged() || pod.losesData())
                    .forEach(ofNote::add);
            from = page.getMetadata().getContinue();
        } while (from != null && !from.isEmpty());
        return ofNote;
    }
}

package dev.slipway.executor.preflight;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.fleet.Distribution;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.Gates;
import dev.slipway.contracts.token.Ledger;
import dev.slipway.executor.gates.AlertGateProbe;
import dev.slipway.executor.gates.ApiServerReader;
import dev.slipway.executor.gates.GateProbe;
import dev.slipway.executor.gates.HelmReader;
import dev.slipway.executor.readers.ApiResource;
import dev.slipway.executor.readers.GenericResourceReader;
import dev.slipway.executor.readers.OtherControllerReader;
import dev.slipway.executor.worker.ParallelCalls;
import dev.slipway.kubernetes.client.ClusterApi;
import dev.slipway.kubernetes.client.ClusterException;
import dev.slipway.kubernetes.client.LeaseReader;
import dev.slipway.protocol.task.ApiServers;
import dev.slipway.protocol.task.ControlPlaneFacts;
import dev.slipway.protocol.task.HelmReleases;
import dev.slipway.protocol.task.OtherControllers;
import dev.slipway.protocol.task.Report;
import dev.slipway.protocol.task.Task;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** One run of the preflight's reads. It checks the permissions first, and reads the rest only if the rollout could go ahead. */
final class PreflightProbe {
    private final ClusterApi api;
    private final GenericResourceReader resources;
    private final AlertGateProbe alerts;
    private final Task.Preflight task;
    private final List<Finding> findings = new ArrayList<>();

    PreflightProbe(ClusterApi api, AlertGateProbe alerts, Task.Preflight task) {
        this.api = api;
        this.resources = new GenericResourceReader(api);
        this.alerts = alerts;
        this.task = task;
    }

    Report.PreflightResult run() {
        JobNamespace namespace = readJobNamespace();
        List<String> missing = PermissionCheck.missingFor(api, task, namespace.isMissing());
        if (!missing.isEmpty() && !task.spec().waives(ReasonCode.PERMISSION_MISSING)) {
            return Report.PreflightResult.blank(task, null, missing, List.of());
        }
        Lease lease = LeaseReader.read(api);
        Task.AdmissionSample admissionSample = task.trial();
        return admissionSample == null
                ? leaseOnlyReport(missing, lease)
                : fullReport(missing, lease, admissionSample, namespace);
    }

    /** The Jobs' namespace. The object is null if it is missing, and also if the user may not read it. */
    private record JobNamespace(@Nullable JsonNode object, boolean isMissing) {}

    /** A namespace that the user may not read is assumed to exist. If it does not, the first image pull reports that. */
    private JobNamespace readJobNamespace() {
        return ifAllowed(
                        () -> resources.get(
                                ApiResource.NAMESPACES, null, task.spec().jobs().namespaceOrDefault()),
                        refusal -> {})
                .map(found -> new JobNamespace(found.orElse(null), found.isEmpty()))
                .orElseGet(() -> new JobNamespace(null, false));
    }

    /** The report for a rollout that has no node to work on. */
    private Report.PreflightResult leaseOnlyReport(List<String> missing, @Nullable Lease lease) {
        return new Report.PreflightResult(
                task.clusterId(),
                task.id(),
                null,
                missing,
                List.of(),
                Map.of(),
                LeaseReader.holder(lease),
                openTokens(lease),
                null,
                OtherControllers.NONE,
                List.of(),
                false,
                null,
                null,
                LeaseReader.annotation(lease, Ledger.SERVED_BY).orElse(null));
    }

    private Report.PreflightResult fullReport(
            List<String> missing, @Nullable Lease lease, Task.AdmissionSample admissionSample, JobNamespace namespace) {
        try (GateProbe gates = startGateProbe();
                ParallelCalls.Group calls = new ParallelCalls.Group()) {
            Supplier<ApiServers> apiServers = calls.start(() -> new ApiServerReader(resources).survey());
            RolloutDrainForecast drains = unlessForbidden(
                            "the drain forecast", () -> RolloutDrainForecast.of(resources, gates.podReader(), task))
                    .orElse(RolloutDrainForecast.NONE);
            findings.addAll(drains.findings());
            new AdmissionDryRun(api, task, admissionSample)
                    .objection(namespace.object(), namespace.isMissing())
                    .ifPresent(findings::add);
            List<Report.DeprecatedApi> deprecated = deprecatedApis();
            findings.addAll(distributionFindings());
            OtherControllers otherControllers = OtherControllerReader.withRancherAgent(resources, gates.owners());
            gates.closed().stream().map(PreflightProbe::findingOf).forEach(findings::add);
            return new Report.PreflightResult(
                    task.clusterId(),
                    task.id(),
                    null,
                    missing,
                    findings,
                    drains.byNode(),
                    LeaseReader.holder(lease),
                    openTokens(lease),
                    AddonReader.rancherAgent(api).orElse(null),
                    otherControllers,
                    deprecated,
                    resources.serves(ApiResource.SNAPSHOT_FILES),
                    controlPlane(),
                    ifAllowed(apiServers, refusal -> {}).orElse(null),
                    LeaseReader.annotation(lease, Ledger.SERVED_BY).orElse(null));
        }
    }

    private GateProbe startGateProbe() {
        List<ReasonCode> waived = Gates.CODES.stream()
                .filter(gate ->
                        gate != ReasonCode.GATE_UNREADABLE && task.spec().waives(gate))
                .toList();
        return new GateProbe(
                resources, alerts, new Task.GateQuery("", task.spec().gates(), waived, List.of(), List.of(), null));
    }

    private static List<Ledger.Entry> openTokens(@Nullable Lease lease) {
        return LeaseReader.ledger(lease).map(Ledger::tokens).orElse(List.of());
    }

    private List<Finding> distributionFindings() {
        List<Finding> found = new ArrayList<>();
        ifAllowed(
                        () -> PodSecurityPolicies.objection(
                                resources, task.spec().jobs().namespaceOrDefault()),
                        refusal -> {})
                .flatMap(Function.identity())
                .ifPresent(found::add);
        if (task.spec().action() instanceof Action.RotateCertificates) {
            AdminCertificate.warning(api).ifPresent(found::add);
        }
        return found;
    }

    private List<Report.DeprecatedApi> deprecatedApis() {
        return task.readsMetrics()
                ? unlessForbidden(
                                "the search for removed APIs",
                                () -> DeprecatedApis.in(
                                        resources.text("/metrics").orElse("")))
                        .orElse(List.of())
                : List.of();
    }

    /** Only RKE2 runs etcd in pods. For whatever the user may not read, the planner has only the release catalogue. */
    private ControlPlaneFacts controlPlane() {
        Optional<Distribution> target = task.spec().action().resultingVersion().map(Version::distribution);
        return new ControlPlaneFacts(
                target.filter(Distribution.RKE2::equals)
                        .flatMap(rke2 -> ifAllowed(() -> EtcdVersionReader.versions(resources), refusal -> {}))
                        .orElse(Map.of()),
                target.flatMap(any -> ifAllowed(new HelmReader(resources)::chartNames, refusal -> {}))
                        .orElse(null),
                task.readsMetrics() ? helmReleases().orElse(null) : null);
    }

    /** Reading all Helm releases takes the right to list every Secret, which Slipway's manifest does not grant. */
    private Optional<HelmReleases> helmReleases() {
        return ifAllowed(() -> HelmReleaseReader.read(resources, null), refusal -> {})
                .or(() -> ifAllowed(() -> HelmReleaseReader.read(resources, "kube-system"), refusal -> {}));
    }

    /** A closed gate is a warning, because it may open before the first node starts. An unreadable gate is usually a mistake, so it blocks. */
    private static Finding findingOf(Reason closed) {
        String consequence =
                closed.code() == ReasonCode.HELM_JOB_FAILED || closed.code() == ReasonCode.WORKLOADS_UNREADY
                        ? "no worker starts, and the rollout does not end, while "
                        : "no node starts while ";
        return closed.code() == ReasonCode.GATE_UNREADABLE
                ? Finding.blocker(closed)
                : Finding.warning(
                        new Reason(closed.code(), consequence + closed.message(), closed.objects(), closed.remedy()));
    }

    private <T> Optional<T> unlessForbidden(String check, Supplier<T> read) {
        return ifAllowed(
                read,
                refusal -> findings.add(Finding.warning(new Reason(
                        ReasonCode.CHECK_INCOMPLETE,
                        check + " was skipped: " + refusal.message(),
                        List.of(),
                        refusal.remedy()))));
    }

    private static <T> Optional<T> ifAllowed(Supplier<T> read, Consumer<Reason> ifRefused) {
        try {
            return Optional.of(read.get());
        } catch (ClusterException e) {
            if (e.kind() != ClusterException.Kind.FORBIDDEN) {
                throw e;
            }
            ifRefused.accept(e.reason());
            return Optional.empty();
        }
    }
}

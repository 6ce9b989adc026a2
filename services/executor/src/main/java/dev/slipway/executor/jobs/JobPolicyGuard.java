package dev.slipway.executor.jobs;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.fleet.ServerTopology;
import dev.slipway.contracts.token.RevertOrder;
import dev.slipway.contracts.token.Token;
import dev.slipway.kubernetes.client.ClusterApi;
import dev.slipway.kubernetes.mapping.NodeMapper;
import dev.slipway.protocol.policy.JobPolicy;
import dev.slipway.protocol.task.Task;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Applies the installation's image policy again before a Job is created, because anyone who can write to Kafka could
 * request a Job.
 */
public record JobPolicyGuard(JobPolicy policy, ClusterApi api) {

    public Optional<Reason> refusal(Token.Work work) {
        return judge(registry -> policy.refusalOfJob(work.action(), work.recipe(), registry));
    }

    public Optional<Reason> refusal(@Nullable RevertOrder order) {
        return order == null
                ? Optional.empty()
                : judge(registry -> policy.refusalOfOwnJob(order.image(), order.jobs(), registry));
    }

    public Optional<Reason> refusal(Task task) {
        return judge(registry -> switch (task) {
            case Task.Prepare prepare -> policy.refusalOfJob(prepare.action(), prepare.recipe(), registry);
            case Task.PullImage pull -> policy.refusalOfOwnJob(pull.image(), pull.jobs(), registry);
            case Task.CheckRestart probe -> policy.refusalOfOwnJob(probe.image(), probe.jobs(), registry);
            case Task.CheckPassword check -> policy.refusalOfOwnJob(check.image(), check.jobs(), registry);
            case Task.CheckHost check -> policy.refusalOfOwnJob(check.image(), check.jobs(), registry);
            case Task.SaveSnapshot save -> policy.refusalOfOwnJob(save.image(), save.jobs(), registry);
            case Task.Preflight survey -> Optional.empty();
            case Task.EvaluateGates inspect -> Optional.empty();
            case Task.ResolveSpec lookup -> Optional.empty();
            case Task.ReviewPodDeletion review -> Optional.empty();
            case Task.SetDueTaint taint -> Optional.empty();
            case Task.LabelNode label -> Optional.empty();
            case Task.MeasureDisruption measure -> Optional.empty();
        });
    }

    /** The cluster's own registry is always allowed. It is looked up only if the Job would be refused without it. */
    private Optional<Reason> judge(Function<@Nullable String, Optional<Reason>> byRegistry) {
        return byRegistry.apply(null).flatMap(refusal -> byRegistry.apply(clusterRegistry()));
    }

    private @Nullable String clusterRegistry() {
        return ServerTopology.registryOf(api
                        .read(
                                "list",
                                "nodes",
                                client -> client.nodes()
                                        .withLabel("node-role.kubernetes.io/control-plane")
                                        .list())
                        .getItems()
                        .stream()
                        .map(node -> NodeMapper.of("", node))
                        .toList())
                .orElse(null);
    }
}

package dev.slipway.executor.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Requester;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.contracts.spec.Hooks;
import dev.slipway.contracts.spec.JobOptions;
import dev.slipway.contracts.spec.JobTemplate;
import dev.slipway.contracts.token.Token;
import dev.slipway.protocol.task.Task;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class JobManifestsTest {

    @Test
    void theActingJobIsSuspendedBoundedAndShapedForTheStockImages() {
        Job job = acting("server-1");
        PodSpec pod = job.getSpec().getTemplate().getSpec();
        Container container = pod.getContainers().getFirst();

        assertThat(job.getSpec().getSuspend()).isTrue();
        assertThat(job.getSpec().getActiveDeadlineSeconds()).isEqualTo(900);
        assertThat(pod.getHostPID()).isTrue();
        assertThat(pod.getVolumes().getFirst().getHostPath().getPath()).isEqualTo("/");
        assertThat(container.getName()).isEqualTo("upgrade");
        assertThat(container.getImage()).isEqualTo("rancher/k3s-upgrade:v1.33.7-k3s1");
        assertThat(container.getCommand()).isEmpty();
        assertThat(container.getSecurityContext().getPrivileged()).isTrue();
        assertThat(container.getVolumeMounts().getFirst().getMountPath()).isEqualTo("/host");
    }

    @Test
    void thePullJobDoesNotRunTheImagesEntryPoint() {
        Job job = JobManifests.pullJob(
                new Task.PullImage("c", "p-1", "n", "image:1", List.of(), JobOptions.NONE, Duration.ofMinutes(1)));

        assertThat(job.getSpec()
                        .getTemplate()
                        .getSpec()
                        .getContainers()
                        .getFirst()
                        .getCommand())
                .containsExactly("true");
    }

    @Test
    void onlyTheJobThatRunsUnderATokenMayDisplaceAPod() {
        Job pull = JobManifests.pullJob(
                new Task.PullImage("c", "p-1", "n", "image:1", List.of(), JobOptions.NONE, Duration.ofMinutes(1)));

        assertThat(pull.getSpec().getTemplate().getSpec().getPriorityClassName())
                .isNull();
        assertThat(acting("n").getSpec().getTemplate().getSpec().getPriorityClassName())
                .isEqualTo("system-node-critical");
    }

    @Test
    void anyNodesNameGivesAValidJobName() {
        assertThat(acting("ip-10-200-100-250.eu-central-1.compute.internal." + "x".repeat(200))
                        .getMetadata()
                        .getName())
                .matches("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])");
    }

    private static Job acting(String node) {
        var work = new Token.Work(
                new Action.Upgrade(Version.parse("v1.33.7+k3s1"), null),
                999,
                DrainOptions.DEFAULT,
                Duration.ofMinutes(15),
                List.of(),
                JobTemplate.DEFAULT,
                Hooks.NONE,
                List.of(),
                false,
                false,
                null);
        return JobManifests.tokenJob(
                new Token(
                        "t999999999-0123456789",
                        "c",
                        "edge",
                        "home",
                        1,
                        node,
                        "uid",
                        Token.Kind.ROLLOUT,
                        "r",
                        null,
                        Requester.SLIPWAY,
                        Instant.EPOCH,
                        Duration.ZERO,
                        work,
                        null,
                        null,
                        TokenStep.CORDON,
                        null,
                        List.of(),
                        null),
                work,
                new io.fabric8.kubernetes.api.model.Node());
    }
}

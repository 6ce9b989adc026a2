package dev.slipway.executor.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.internal.Task;
import dev.slipway.contracts.rollout.Action;
import dev.slipway.contracts.rollout.JobOptions;
import dev.slipway.contracts.rollout.Recipe;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class HostScriptTest {
    @Test
    void prefersThePauseImageThenTheSmallestOnTheNodeAndBorrowsTheHostsShell() {
        NodeBuilder node = node("arm64")
                .withNewStatus()
                .addNewImage()
                .withNames("mirror/big:1")
                .withSizeBytes(900L)
                .endImage()
                .addNewImage()
                .withNames("mirror/small@sha256:00", "mirror/small:1")
                .withSizeBytes(20L)
                .endImage()
                .endStatus();
        assertThat(HostScript.probe(node.build(), null, JobOptions.NONE))
                .extracting(HostScript::image, HostScript::borrowed)
                .containsExactly("mirror/small:1", List.of("/usr", "/bin", "/lib"));

        node.editStatus()
                .addNewImage()
                .withNames("mirror/mirrored-pause:3.6")
                .withSizeBytes(30L)
                .endImage()
                .endStatus();
        assertThat(HostScript.probe(node.build(), null, JobOptions.NONE).image())
                .isEqualTo("mirror/mirrored-pause:3.6");
        assertThat(HostScript.probe(node("amd64").build(), null, JobOptions.NONE)
                        .borrowed())
                .contains("/lib64");
        assertThat(HostScript.probe(node.build(), "mine:1", JobOptions.NONE))
                .extracting(HostScript::image, HostScript::borrowed)
                .containsExactly("mine:1", List.of());
    }

    @Test
    void onlyAServerRotatesAndItsDataFolderReachesTheScriptAsItIs() {
        var rotation = new Action.RotateCertificates(null);
        Node server = node("amd64")
                .editMetadata()
                .addToLabels("node-role.kubernetes.io/etcd", "true")
                .addToAnnotations("rke2.io/node-args", "[\"server\",\"--data-dir\",\"/a b/$(HOME)\"]")
                .endMetadata()
                .build();

        HostScript script = HostScript.restart(server, rotation, Recipe.PLAIN, "t1-1");

        assertThat(Manifests.probing(
                                new Task.Probe("c", "p", "n", null, List.of(), JobOptions.NONE, Duration.ofMinutes(1)),
                                script)
                        .getSpec()
                        .getTemplate()
                        .getSpec()
                        .getContainers()
                        .getFirst()
                        .getArgs())
                .containsExactly("rotate", "t1-1", "/a b/$$(HOME)");
        assertThat(HostScript.restart(node("amd64").build(), rotation, Recipe.PLAIN, "t1-1")
                        .arguments())
                .containsExactly("restart", "t1-1");
    }

    private static NodeBuilder node(String architecture) {
        return new NodeBuilder()
                .withNewMetadata()
                .withName("n")
                .withUid("u")
                .addToLabels("kubernetes.io/arch", architecture)
                .endMetadata();
    }
}

package dev.slipway.acceptance.drain;

import dev.slipway.testkit.Testbed;
import dev.slipway.testkit.Waits;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;

/** Creates one pod of each kind that a drain distinguishes, with matching names on any node. */
final class SamplePods {
    private final Testbed bed;
    private final String node;

    SamplePods(Testbed bed, String node) {
        this.bed = bed;
        this.node = node;
    }

    /** Needs the DaemonSet {@code cni}. */
    void populate() {
        // The garbage collector cannot resolve owners of an unknown kind, so it leaves their pods alone.
        OwnerReference operator = owner("example.com/v1", "Database", true);
        add("managed", pod -> pod.editMetadata().withOwnerReferences(operator).endMetadata());
        add(
                "scratch",
                pod -> withEmptyDir(pod)
                        .editMetadata()
                        .withOwnerReferences(owner("example.com/v1", "Cache", true))
                        .endMetadata());
        add(
                "lookalike",
                pod -> pod.editMetadata()
                        .withOwnerReferences(owner("example.com/v1", "DaemonSet", true))
                        .endMetadata());
        add(
                "owned",
                pod -> pod.editMetadata()
                        .withOwnerReferences(owner("example.com/v1", "Database", false))
                        .endMetadata());
        add("bare", pod -> pod);
        add(
                "static",
                pod -> withEmptyDir(pod)
                        .editMetadata()
                        .addToAnnotations("kubernetes.io/config.mirror", "hash")
                        .endMetadata());
        add(
                "finished",
                pod -> withEmptyDir(pod).editSpec().withRestartPolicy("Never").endSpec());
        Waits.eventually("the pods to run")
                .until(() -> pods().stream()
                        .noneMatch(pod -> pod.getStatus().getPhase().equals("Pending")));
        bed.client()
                .pods()
                .inNamespace("default")
                .withName("finished-" + node)
                .editStatus(pod -> pod.edit()
                        .editStatus()
                        .withPhase("Succeeded")
                        .endStatus()
                        .build());
    }

    List<String> kindsPresent() {
        return pods().stream()
                .map(pod -> kindOf(pod.getMetadata().getName()))
                .sorted()
                .toList();
    }

    static String kindOf(String podName) {
        return podName.substring(0, podName.indexOf('-'));
    }

    private List<Pod> pods() {
        return bed.client()
                .pods()
                .inAnyNamespace()
                .withField("spec.nodeName", node)
                .list()
                .getItems();
    }

    private void add(String kind, UnaryOperator<PodBuilder> shape) {
        PodBuilder plain = new PodBuilder()
                .withNewMetadata()
                .withNamespace("default")
                .withName(kind + "-" + node)
                .endMetadata()
                .withNewSpec()
                .withNodeName(node)
                .withAutomountServiceAccountToken(false)
                .addNewContainer()
                .withName("main")
                .withImage("example/app:1")
                .endContainer()
                .endSpec();
        bed.client().resource(shape.apply(plain).build()).create();
    }

    private static PodBuilder withEmptyDir(PodBuilder pod) {
        return pod.editSpec()
                .addNewVolume()
                .withName("tmp")
                .withNewEmptyDir()
                .endEmptyDir()
                .endVolume()
                .endSpec();
    }

    private static OwnerReference owner(String apiVersion, String kind, boolean controller) {
        return new OwnerReferenceBuilder()
                .withApiVersion(apiVersion)
                .withKind(kind)
                .withName("owner")
                .withUid(UUID.randomUUID().toString())
                .withController(controller)
                .build();
    }
}

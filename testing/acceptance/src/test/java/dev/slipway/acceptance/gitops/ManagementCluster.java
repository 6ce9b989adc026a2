package dev.slipway.acceptance.gitops;

import dev.slipway.contracts.Json;
import dev.slipway.kubernetes.kubeconfig.Kubeconfig;
import dev.slipway.testkit.CommandResult;
import dev.slipway.testkit.KubernetesUser;
import dev.slipway.testkit.Scratch;
import dev.slipway.testkit.SlipwayCli;
import dev.slipway.testkit.Testbed;
import dev.slipway.testkit.Waits;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The test's cluster, as the one in which Slipway's pod runs and finds its objects. */
record ManagementCluster(Testbed bed) {
    ManagementCluster createNamespaces(String... names) {
        Stream.of(names)
                .forEach(name -> bed.kubectl("create", "namespace", name).assertSuccess());
        return this;
    }

    void installDefinitions() {
        kubectlApply(bed.slipway().run("crds").assertSuccess().stdout()).assertSuccess();
        bed.kubectl("wait", "--for=condition=Established", "crd", "--all").assertSuccess();
    }

    /** Sets a pod's variables, and returns the folder that the kubelet would mount for this account. */
    static Path mount(KubernetesUser account, SlipwayCli slipway) {
        Kubeconfig kubeconfig = Kubeconfig.parse(account.kubeconfigText(), null);
        Path folder = Scratch.folder("account");
        Scratch.write(folder.resolve("ca.crt"), kubeconfig.endpoint().readCertificateAuthority());
        Scratch.write(folder.resolve("token"), kubeconfig.user().readToken());
        slipway.set("KUBERNETES_SERVICE_HOST", kubeconfig.endpoint().host())
                .set(
                        "KUBERNETES_SERVICE_PORT",
                        Integer.toString(kubeconfig.endpoint().port()));
        return folder;
    }

    CommandResult kubectlApply(String yaml) {
        return bed.kubectl(
                "apply",
                "-f",
                Scratch.write(Scratch.folder("objects").resolve("objects.yaml"), yaml)
                        .toString());
    }

    /** Applies a resource whose name is given as {@code NAMESPACE/NAME}. */
    void apply(String kind, String path, String annotations, String spec) {
        kubectlApply(
                        "{apiVersion: slipway.dev/v1, kind: %s, metadata: {namespace: %s, name: %s, annotations: {%s}}, spec: %s}"
                                .formatted(kind, path.split("/")[0], path.split("/")[1], annotations, spec)
                                .transform(document -> "---\n" + document))
                .assertSuccess();
    }

    /** Returns a missing node if there is no such object. */
    JsonNode get(String kind, String path) {
        String plural = kind.toLowerCase(Locale.ROOT).replaceFirst("y$", "ie") + "s";
        String json = bed.client().raw("/apis/slipway.dev/v1/namespaces/" + path.replace("/", "/" + plural + "/"));
        return json == null ? Json.MAPPER.missingNode() : Json.MAPPER.readTree(json);
    }

    /** Waits for a status of the current generation with this phase and reason, and returns the object. */
    JsonNode await(String kind, String path, String phase, String reason) {
        return Waits.eventually(path + " to be " + phase + " as " + reason)
                .until(
                        () -> get(kind, path),
                        object -> object.at("/status/observedGeneration").equals(object.at("/metadata/generation"))
                                && object.at("/status/phase").asString("").equals(phase)
                                && object.at("/status/conditions/0/reason")
                                        .asString("")
                                        .equals(reason));
    }

    static String messageOf(JsonNode object) {
        return object.at("/status/conditions/0/message").asString();
    }
}

package dev.slipway.cli.cluster.importer;

import dev.slipway.contracts.cluster.PolicyPatch;
import dev.slipway.kubernetes.kubeconfig.Kubeconfig;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** A cluster to import, with the name that it would get. */
public sealed interface ImportCandidate {
    String name();

    /** Returns where it was found: a file, with a context or a line. */
    String source();

    /** A candidate with the labels and policy that its source gives it. */
    sealed interface Described extends ImportCandidate {
        Map<String, String> labels();

        PolicyPatch policy();
    }

    /** An entry of a fleet file that has no kubeconfig, and so can only update a cluster of the inventory. */
    record WithoutCredentials(String name, String source, Map<String, String> labels, PolicyPatch policy)
            implements Described {}

    /**
     * A candidate that can be sent to the inventory.
     *
     * @param chosen whether the user chose its name, and so expects it to be a distinct cluster
     */
    record Usable(
            String name,
            String source,
            boolean chosen,
            Kubeconfig kubeconfig,
            Map<String, String> labels,
            PolicyPatch policy)
            implements Described {
        Usable named(String other) {
            return new Usable(other, source, chosen, kubeconfig, labels, policy);
        }

        /** Two candidates that share any of these values may be the same cluster. */
        List<Object> traits() {
            return Stream.<Object>concat(
                            Stream.of(kubeconfig.server(), kubeconfig.user()),
                            Stream.of(
                                            kubeconfig.endpoint().model().getCertificateAuthority(),
                                            kubeconfig.endpoint().model().getCertificateAuthorityData())
                                    .filter(Objects::nonNull))
                    .toList();
        }
    }

    record Unusable(String name, String source, String problem) implements ImportCandidate {}
}

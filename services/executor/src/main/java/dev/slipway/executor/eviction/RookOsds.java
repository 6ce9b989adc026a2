package dev.slipway.executor.eviction;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Rook's protection of Ceph's OSDs. At rest, one PodDisruptionBudget lets a single OSD go. While a failure domain is
 * down or recovering, Rook replaces that with a blocking one for each of the other failure domains.
 */
public final class RookOsds {
    private static final String APP = "rook-ceph-osd";

    private RookOsds() {}

    public static boolean isOsd(PodFacts pod) {
        return APP.equals(pod.labels().get("app")) && !pod.isFinished();
    }

    /** Whether Rook created the PDB to protect one failure domain while another is down. */
    public static boolean isBlocking(PdbFacts pdb) {
        return pdb.ref().name().startsWith(APP + "-")
                && pdb.selector().requirements().stream()
                        .anyMatch(term -> term.key().startsWith("topology-location-"));
    }

    /** Whether Rook has opened this OSD's failure domain, so that all its OSDs may go. */
    public static boolean isInDrainingDomain(PodFacts osd, List<PdbFacts> pdbs) {
        List<PdbFacts> blocking = pdbs.stream()
                .filter(pdb -> isBlocking(pdb)
                        && Objects.equals(pdb.ref().namespace(), osd.ref().namespace()))
                .toList();
        // Rook creates the blocking PDBs one by one, and only then deletes the default one.
        return !blocking.isEmpty() && pdbs.stream().noneMatch(pdb -> pdb.covers(osd));
    }

    /** Returns why these pods, which are about to be evicted, have to wait for Rook's default PDB. */
    public static Optional<Reason> recoveryWait(List<PodFacts> evicted, List<PdbFacts> pdbs) {
        return evicted.stream()
                .filter(RookOsds::isOsd)
                .flatMap(osd -> pdbs.stream()
                        .filter(pdb -> isBlocking(pdb) && pdb.covers(osd) && pdb.counts(osd))
                        .map(pdb -> Reason.of(
                                        ReasonCode.CEPH_RECOVERING,
                                        "Ceph has yet to recover in another failure domain, so Rook protects the OSDs of "
                                                + osd.node() + " with "
                                                + pdb.ref().title())
                                .about(List.of(pdb.ref(), ObjectRef.node(osd.node())))
                                .withRemedy("Rook removes it once the placement groups are clean; see `ceph status`")))
                .findFirst();
    }
}

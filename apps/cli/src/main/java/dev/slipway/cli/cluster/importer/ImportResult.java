package dev.slipway.cli.cluster.importer;

import dev.slipway.client.ExitCode;
import dev.slipway.contracts.WireName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of importing one candidate, or the result that it would have in a dry run.
 *
 * @param id the cluster's id, if it is known
 */
public record ImportResult(
        String name,
        String source,
        Result result,
        @Nullable String id,
        String message,
        @Nullable String remedy) {
    public enum Result implements WireName {
        ADDED,
        /** The cluster got a new address, labels or policy, and the credentials if any were given. */
        UPDATED,
        /** The cluster was already registered, and now has the credentials if any were given. */
        KNOWN,
        /** Another context of this import supplied the same cluster's credentials, so these were not used. */
        DUPLICATE,
        /** The cluster cannot be reached, or it rejected the credentials. */
        UNAVAILABLE,
        /** The kubeconfig or the name is not acceptable. */
        REFUSED;

        public boolean isFailure() {
            return this == UNAVAILABLE || this == REFUSED;
        }
    }

    static ImportResult of(ImportCandidate candidate, Result result, @Nullable String id, String message) {
        return new ImportResult(candidate.name(), candidate.source(), result, id, message, null);
    }

    /** A mix of failures and successes counts as unfinished work. */
    public static ExitCode exitCodeOf(List<ImportResult> all) {
        List<Result> failures =
                all.stream().map(ImportResult::result).filter(Result::isFailure).toList();
        if (failures.size() < all.size()) {
            return failures.isEmpty() ? ExitCode.DONE : ExitCode.UNFINISHED;
        }
        return failures.contains(Result.REFUSED) ? ExitCode.BAD_INPUT : ExitCode.UNAVAILABLE;
    }
}

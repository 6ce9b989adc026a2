package dev.slipway.contracts.token;

import dev.slipway.contracts.rollout.DrainOptions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a hold's token asks of the executor. Once the node is handed over, only {@code released} or an override takes it back.
 *
 * @param drain absent if the node is not to be handed over any more; one that has been stays so
 * @param toleratedCordons servers whose cordons do not count as out
 * @param released whether the holder has let go
 */
public record Loan(Claim claim, @Nullable DrainOptions drain, List<String> toleratedCordons, boolean released) {
    public Loan {
        toleratedCordons = List.copyOf(toleratedCordons);
    }

    /** Keeps the node for its holder if they have it, and otherwise brings it back. */
    public static Loan asItStands(Claim claim) {
        return new Loan(claim, null, List.of(), false);
    }

    Loan recalled() {
        return new Loan(claim, null, List.of(), released);
    }

    Loan ended() {
        return new Loan(claim, null, List.of(), true);
    }
}

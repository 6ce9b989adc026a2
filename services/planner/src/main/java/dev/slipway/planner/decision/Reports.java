package dev.slipway.planner.decision;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.internal.Report;
import dev.slipway.contracts.token.Token;

/** Takes in what the executor says of the open tokens. */
final class Reports {
    private Reports() {}

    static void hear(Draft draft) {
        for (Token token : draft.tokens()) {
            draft.facts().report(Report.Working.class, token.id()).ifPresent(report -> hear(draft, token, report));
        }
    }

    private static void hear(Draft draft, Token token, Report.Working report) {
        draft.put(token.at(report.step(), report.waiting()));
        Reason failure = report.failure();
        if (failure != null && token.work() != null) {
            draft.failAndRecall(token, failure, report.log());
        } else if (failure != null && !token.isRecalled()) {
            draft.recall(other -> other.id().equals(token.id()));
            draft.holds().of(token).ifPresent(tenancy -> tenancy.doom(failure));
        }
    }
}

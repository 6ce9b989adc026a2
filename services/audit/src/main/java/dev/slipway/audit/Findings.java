package dev.slipway.audit;

import dev.slipway.contracts.event.About;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Counts all that is found from a time on, and keeps the first of it. */
final class Findings {

    private final Instant since;
    private final List<Violation> violations = new ArrayList<>();
    private final List<Gap> gaps = new ArrayList<>();
    private long grants;
    private long fullyChecked;
    private long violationCount;
    private long gapCount;

    Findings(Instant since) {
        this.since = since;
    }

    void countGrant(About about, boolean withEveryFact) {
        if (counts(about)) {
            grants++;
            fullyChecked += withEveryFact ? 1 : 0;
        }
    }

    void add(Violation violation) {
        if (counts(violation.about()) && ++violationCount <= AuditReport.MAX_LISTED) {
            violations.add(violation);
        }
    }

    void add(Gap gap) {
        if (counts(gap.about()) && ++gapCount <= AuditReport.MAX_LISTED) {
            gaps.add(gap);
        }
    }

    AuditReport report(int clusters) {
        return new AuditReport(clusters, grants, fullyChecked, violationCount, gapCount, violations, gaps);
    }

    private boolean counts(@Nullable About about) {
        return about == null || !about.at().isBefore(since);
    }
}

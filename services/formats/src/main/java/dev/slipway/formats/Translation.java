package dev.slipway.formats;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.Words;
import dev.slipway.contracts.api.JobSecret;
import dev.slipway.contracts.api.RolloutRequest;
import dev.slipway.formats.rollout.Wanted;
import dev.slipway.formats.yaml.Diagnostic;
import dev.slipway.formats.yaml.Diagnostics;
import dev.slipway.formats.yaml.Placeholders;
import dev.slipway.formats.yaml.Source;
import dev.slipway.formats.yaml.YamlReader;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What an input means.
 *
 * @param orders in the order in which to run them. If anything is wrong there are none
 */
public record Translation(List<Order> orders, List<Diagnostic> diagnostics) {
    /**
     * One request.
     *
     * @param cluster the name of the one that it is meant for, if it says
     * @param after the names of the earlier rollouts without which it must not run
     */
    public record Order(@Nullable String cluster, RolloutRequest request, List<String> after) {
        public Order withRequest(RolloutRequest other) {
            return new Order(cluster, other, after);
        }
    }

    /** Reads no clock and no file: {@code now} is for telling of the clock changes to come. */
    public static Translation of(List<Source> sources, Map<String, String> values, Instant now) {
        Diagnostics diagnostics = new Diagnostics();
        Placeholders placeholders = new Placeholders(values);
        Sorting sorted = new Sorting(new YamlReader(diagnostics, placeholders));
        sources.forEach(sorted::take);
        List<Wanted> wanted = sorted.rollouts();
        Set<List<String>> names = new HashSet<>();
        List<Order> orders = new ArrayList<>();
        for (Wanted each : wanted) {
            if (!names.add(List.of(
                    requireNonNullElse(each.cluster(), ""),
                    requireNonNull(each.spec().name())))) {
                each.document()
                        .error("an earlier document makes a rollout named "
                                + each.spec().name() + " too, and one would supersede the other");
            }
            each.spec().terms().stream()
                    .flatMap(terms -> terms.windows().stream())
                    .distinct()
                    .flatMap(window -> window.clockChanges(now).stream())
                    .forEach(each.document()::warn);
            List<JobSecret> secrets = sorted.secrets().namedBy(each.spec());
            each.document()
                    .attempt(() ->
                            new Order(each.cluster(), new RolloutRequest(each.spec(), secrets, false), each.after()))
                    .ifPresent(orders::add);
        }
        sorted.secrets().noteUnused();
        if (diagnostics.errors() == 0) {
            String input = sources.size() == 1 ? sources.getFirst().name() : "the input";
            placeholders
                    .unused()
                    .forEach(name -> diagnostics.add(new Diagnostic(
                            Diagnostic.Severity.WARNING,
                            input,
                            0,
                            "",
                            "nothing that Slipway reads has the placeholder " + Words.excerpt(name, 80))));
            if (wanted.isEmpty()) {
                diagnostics.error(input, 0, "it holds no Rollout, Plan or Cluster to run");
            }
        }
        return new Translation(diagnostics.errors() == 0 ? orders : List.of(), diagnostics.all());
    }

    public List<Diagnostic> errors() {
        return diagnostics.stream()
                .filter(diagnostic -> diagnostic.severity() == Diagnostic.Severity.ERROR)
                .toList();
    }
}

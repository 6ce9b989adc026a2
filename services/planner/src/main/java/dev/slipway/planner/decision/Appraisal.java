package dev.slipway.planner.decision;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.internal.PlannerCommand;
import dev.slipway.contracts.internal.Report;
import dev.slipway.contracts.rollout.Action;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.rollout.RolloutSpec;
import dev.slipway.planner.check.Evidence;
import dev.slipway.planner.check.Pace;
import dev.slipway.planner.check.Preflight;
import dev.slipway.planner.check.Route;
import dev.slipway.planner.check.SurveyChecks;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Makes the plan for one request, from the inventory's facts, the executor's answers and the cluster's history. */
record Appraisal(Draft draft, PlannerCommand.StartRollout request, Preflight preflight) {
    sealed interface Result {}

    record Pending() implements Result {}

    /** There can be no plan. */
    record Failed(Reason reason) implements Result {}

    record Planned(Plan plan) implements Result {}

    Result of(Report.Found found) {
        Inquiries inquiries = new Inquiries(draft, request);
        Optional<Route> route = Route.of(preflight, draft.facts().versionRules());
        Optional<Report.Surveyed> survey = inquiries.survey(preflight);
        Optional<Inquiries.Releases> releases = route.filter(unused -> asksChannels())
                .map(inquiries::releases)
                .orElseGet(() -> Optional.of(new Inquiries.Releases(List.of(), null)));
        if (survey.isEmpty() || releases.isEmpty()) {
            return new Pending();
        }
        List<Version> known = releases.get().known();
        Optional<Route> taken = route.filter(unused -> preflight.spec().route());
        List<Version> stops = taken.map(way -> way.through(known)).orElse(List.of());
        return Optional.ofNullable(survey.get().problem())
                .or(() -> taken.flatMap(way -> impassable(way, releases.get())))
                .or(() -> stops.stream()
                        .flatMap(stop -> draft
                                .facts()
                                .jobPolicy()
                                .refusal(preflight.spec().at(stop))
                                .stream())
                        .findFirst())
                .<Result>map(Failed::new)
                .orElseGet(() -> {
                    Plan plan = plan(found, survey.get(), route, stops);
                    return new Planned(route.map(way -> plan.with(
                                    plan.nodes(),
                                    plan.findings().stream()
                                            .map(finding -> way.signposted(finding, known))
                                            .toList()))
                            .orElse(plan));
                });
    }

    private Plan plan(Report.Found found, Report.Surveyed survey, Optional<Route> route, List<Version> stops) {
        List<Finding> findings =
                new ArrayList<>(route.map(way -> way.findings(stops)).orElse(List.of()));
        findings.addAll(Timetable.findings(
                preflight.view().cluster().policy(),
                preflight.spec(),
                draft.facts().now()));
        findings.addAll(SurveyChecks.of(found, survey, preflight, draft.facts().installation()));
        return preflight.plan(new Evidence(
                findings,
                survey.openTokens(),
                survey.drains(),
                stops,
                SurveyChecks.takesSnapshot(survey, preflight),
                pace()));
    }

    /** No channel is asked about stops that are waived away. */
    private boolean asksChannels() {
        RolloutSpec spec = preflight.spec();
        return spec.route() || !(spec.waives(ReasonCode.SKIPPED_MINOR) || spec.waives(ReasonCode.STOP_OVER_REQUIRED));
    }

    private static Optional<Reason> impassable(Route route, Inquiries.Releases releases) {
        if (route.isTooLong()) {
            return Optional.of(Reason.of(ReasonCode.SKIPPED_MINOR, route.target() + " is too far off for one route")
                    .withRemedy("check the version, or go part of the way first"));
        }
        return route.gapIn(releases.known())
                .map(minor -> requireNonNullElse(
                        releases.problem(),
                        Reason.of(
                                        ReasonCode.CHANNEL_NOT_FOUND,
                                        "the route to " + route.target() + " stops in " + minor
                                                + ", of which no release is known")
                                .withRemedy("list that channel in the --channels-file")));
    }

    /** One job's times say nothing of another's. */
    private Pace pace() {
        RolloutSpec spec = preflight.spec();
        return Pace.of(draft.runs().stream()
                .filter(run -> run.spec().action().getClass() == spec.action().getClass()
                        && (!(spec.action() instanceof Action.Job)
                                || Objects.equals(run.spec().name(), spec.name())))
                .flatMap(run -> run.members().all().stream())
                .toList());
    }
}

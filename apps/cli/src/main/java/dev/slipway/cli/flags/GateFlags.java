package dev.slipway.cli.flags;

import dev.slipway.contracts.schedule.Freeze;
import dev.slipway.contracts.schedule.Schedule;
import dev.slipway.contracts.schedule.Window;
import dev.slipway.contracts.spec.Hook;
import dev.slipway.contracts.spec.Hooks;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags for maintenance windows, freezes, soak time, approval and hooks. */
@HelpSection(HelpSection.Subject.SCHEDULE)
final class GateFlags {
    @Option(
            names = "--window",
            paramLabel = "WINDOW",
            description =
                    "Start nodes only in this maintenance window, such as 'mon-fri 22:00-04:00 Europe/Berlin' or 'first sat 02:00-06:00 local'. Without a zone the times are in UTC, and local is each cluster's own. May be repeated. Default: any time.")
    private List<Window> windows = new ArrayList<>();

    @Option(
            names = "--freeze",
            paramLabel = "DAYS",
            description =
                    "Start no node on these days, such as '2026-12-20..2027-01-03 Europe/Berlin'. Without a zone the days are in UTC. May be repeated.")
    private List<Freeze> freezes = new ArrayList<>();

    @Option(
            names = "--soak",
            paramLabel = "DURATION",
            description = "Wait this long after a node is back in service before the next one takes its place.")
    private @Nullable Duration soak;

    @Option(
            names = "--approve-each",
            description = "Make each node wait for `slipway rollout approve` before it starts.")
    private boolean approveEach;

    @Option(
            names = "--pre-drain-hook",
            paramLabel = "NAME",
            description =
                    "Wait for an answer to this hook after a node is cordoned and before it is drained. May be repeated.")
    private List<String> preDrain = new ArrayList<>();

    @Option(
            names = "--post-action-hook",
            paramLabel = "NAME",
            description =
                    "Wait for an answer to this hook after the action and before the node is uncordoned. May be repeated.")
    private List<String> postAction = new ArrayList<>();

    @Option(
            names = "--hook-timeout",
            paramLabel = "DURATION",
            description = "Fail a node whose hook is not answered within this time. Default: no limit.")
    private @Nullable Duration hookTimeout;

    /** Windows and soak time replace those of the file, while freezes are added to the file's. */
    Schedule appliedTo(Schedule schedule) {
        return new Schedule(
                windows.isEmpty() ? schedule.windows() : windows,
                Stream.concat(schedule.freezes().stream(), freezes.stream()).toList(),
                soak == null ? schedule.soak() : soak);
    }

    /** Removes from a node group's schedule whatever the flags have set for the whole rollout. */
    Schedule without(Schedule schedule) {
        return new Schedule(
                windows.isEmpty() ? schedule.windows() : List.of(),
                schedule.freezes(),
                soak == null ? schedule.soak() : null);
    }

    /** Adds the flags' hooks to those of the file. */
    Hooks appliedTo(Hooks hooks) {
        return new Hooks(
                joined(hooks.preDrain(), preDrain),
                joined(hooks.postAction(), postAction),
                approveEach || hooks.approval(),
                hooks.value());
    }

    private List<Hook> joined(List<Hook> inTheFile, List<String> names) {
        Map<String, Hook> hooks = new LinkedHashMap<>();
        Stream.concat(inTheFile.stream(), names.stream().map(name -> new Hook(name, null)))
                .forEach(hook -> hooks.putIfAbsent(
                        hook.name(), hookTimeout == null ? hook : new Hook(hook.name(), hookTimeout)));
        return List.copyOf(hooks.values());
    }
}

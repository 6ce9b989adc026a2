package dev.slipway.cli.flags;

import static java.util.Objects.requireNonNull;

import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.client.Failure;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.formats.InputFiles;
import dev.slipway.formats.TranslatedInput;
import dev.slipway.formats.yaml.Diagnostic;
import dev.slipway.formats.yaml.SourceText;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The flags that name the input files of {@code apply} and {@code validate}. */
public final class InputFlags {
    static final int MAX_LINES = 200;

    /** The flags of {@code apply} and {@code validate} that mean something for a Fleet, a Freeze or FleetSettings. */
    private static final Set<String> FLEET_FLAGS = Set.of(
            "--filename",
            "--set",
            "--output",
            "--dry-run",
            "--yes",
            "--url",
            "--data-dir",
            "--external-ref",
            "--reason");

    @Spec(Spec.Target.MIXEE)
    private @Nullable CommandSpec command;

    private @Nullable List<SourceText> sources;

    @Option(
            names = {"-f", "--filename"},
            required = true,
            paramLabel = "FILE|DIR|-",
            description =
                    "Read a Rollout, a Campaign, Plans, a Rancher Cluster, a Fleet, an UpgradePolicy, a Freeze or FleetSettings, in YAML or JSON, from a file, a folder or standard input. May be repeated.")
    private List<Path> paths = new ArrayList<>();

    @Option(
            names = "--set",
            paramLabel = "NAME=VALUE",
            description = "Give the placeholder NAME in the files this value. May be repeated.")
    private Map<String, String> values = new HashMap<>();

    @Option(
            names = "--image",
            paramLabel = "REPOSITORY",
            description = "Run this image instead of the one that the files name.")
    private @Nullable String image;

    /** Returns the Fleet if the input is one. It refuses other files beside it, and flags that would have no effect. */
    public Optional<FleetInput> fleet(Shell shell) {
        List<SourceText> all = sources(shell);
        Optional<SourceText> fleet = all.stream().filter(FleetInput::isFleet).findFirst();
        if (fleet.isEmpty()) {
            return Optional.empty();
        }
        if (all.size() > 1) {
            throw Failure.badInput("a Fleet is applied by itself, and the input holds other files beside "
                            + fleet.get().name())
                    .withRemedy("give that file a command of its own");
        }
        List<String> unused = flagsForRollouts();
        if (!unused.isEmpty()) {
            throw Failure.badInput("a Fleet only adds clusters, so it does not take " + MessageText.list(unused))
                    .withRemedy("`slipway cluster import -f` has the options for a fleet file");
        }
        return Optional.of(FleetInput.read(shell, fleet.get(), values));
    }

    /** Returns the flags on the command line that mean something only for a rollout. */
    public List<String> flagsForRollouts() {
        return requireNonNull(command).commandLine().getParseResult().matchedOptionsSet().stream()
                .map(OptionSpec::longestName)
                .filter(flag -> !FLEET_FLAGS.contains(flag))
                .toList();
    }

    /** Keeps what it has read, because standard input can be read only once. */
    private List<SourceText> sources(Shell shell) {
        if (sources == null) {
            sources = Failure.checked(() -> InputFiles.read(paths, shell.in()));
        }
        return sources;
    }

    /** Reads and translates the files, prints the diagnostics, and fails if any of them is an error. */
    public TranslatedInput read(Shell shell, SpecFlags flags) {
        TranslatedInput translation = TranslatedInput.of(sources(shell), values, Instant.now());
        List<Diagnostic> shown = translation.diagnostics().size() > MAX_LINES
                        && !translation.errors().isEmpty()
                ? translation.errors()
                : translation.diagnostics();
        shell.err().print(shown.stream().limit(MAX_LINES).map(InputFlags::line).toList());
        if (shown.size() > MAX_LINES) {
            shell.err().print(StyledLine.of("and " + (shown.size() - MAX_LINES) + " more", Style.DIM));
        }
        if (!translation.errors().isEmpty()) {
            throw Failure.badInput("the input has "
                    + MessageText.count(translation.errors().size(), "error") + "; nothing was applied");
        }
        UnaryOperator<RolloutSpec> overridden = spec -> flags.appliedTo(Failure.checked(() -> withImage(spec)));
        return new TranslatedInput(
                translation.rollouts().stream()
                        .map(translated -> translated.withRequest(translated
                                .request()
                                .withSpec(overridden.apply(translated.request().spec()))))
                        .toList(),
                translation.campaigns().stream()
                        .map(campaign -> Failure.checked(() ->
                                campaign.withNameAndRollout(campaign.name(), overridden.apply(campaign.rollout()))))
                        .toList(),
                Failure.checked(() -> translation.rules().withRollouts(overridden)),
                translation.diagnostics());
    }

    public static StyledLine line(Diagnostic diagnostic) {
        return label(diagnostic.severity())
                .plus(diagnostic.place() + ":", Style.BOLD)
                .plus(" " + diagnostic.message());
    }

    public static StyledLine label(Diagnostic.Severity severity) {
        return StyledLine.of(
                severity.wireName() + ": ",
                switch (severity) {
                    case ERROR -> Style.BAD;
                    case WARNING -> Style.WARNING;
                    case NOTE -> Style.DIM;
                });
    }

    private RolloutSpec withImage(RolloutSpec spec) {
        if (image == null) {
            return spec;
        }
        Action action = switch (spec.action()) {
            case Action.Upgrade upgrade -> new Action.Upgrade(upgrade.version(), upgrade.channel(), image);
            case Action.RestartService restart -> new Action.RestartService(image);
            case Action.RotateCertificates rotation -> new Action.RotateCertificates(image);
            case Action.Revert revert -> new Action.Revert(revert.node(), revert.version(), image);
            case Action.Job job -> job;
        };
        String inPods = action instanceof Action.Job ? image : null;
        return spec.toBuilder()
                .action(action)
                .pod(spec.pod().withImage(inPods))
                .groups(spec.groups().stream()
                        .map(group -> group.withPod(
                                group.pod() == null ? null : group.pod().withImage(inPods)))
                        .toList())
                .build();
    }
}

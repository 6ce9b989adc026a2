package dev.slipway.cli.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.cli.cluster.importer.ClusterImporter;
import dev.slipway.cli.cluster.importer.ImportCandidate;
import dev.slipway.cli.cluster.importer.ImportDestination;
import dev.slipway.cli.cluster.importer.ImportResult;
import dev.slipway.cli.cluster.importer.ImportSources;
import dev.slipway.cli.cluster.importer.ImportView;
import dev.slipway.cli.cluster.importer.LocalClusterReader;
import dev.slipway.cli.connection.ConnectionTarget;
import dev.slipway.cli.connection.GatewayConnection;
import dev.slipway.cli.connection.TargetOptions;
import dev.slipway.cli.flags.ClusterPolicyFlags;
import dev.slipway.cli.flags.FleetInput;
import dev.slipway.cli.flags.ReferenceFlag;
import dev.slipway.cli.flags.StartFlags;
import dev.slipway.cli.flags.Subcommand;
import dev.slipway.cli.flags.TargetFlags;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.client.ExitCode;
import dev.slipway.client.Failure;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.api.LabelValidation;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.PolicyPatch;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.formats.yaml.SourceText;
import dev.slipway.kubernetes.kubeconfig.Kubeconfig;
import dev.slipway.kubernetes.rbac.AccessManifest;
import dev.slipway.server.datafolder.DataFolder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "import",
        description = {
            "Add many clusters: every context of a kubeconfig, a folder of kubeconfigs, or a fleet file.",
            "It changes nothing in the clusters, and is safe to repeat. It exits with 1 if some could not be added."
        },
        footer = {
            "  slipway cluster import ~/.kube/config --dry-run",
            "  slipway cluster import sites/ --server 'https://{name}.example.com:6443'",
            "  slipway cluster import -f fleet.yaml --account slipway"
        })
public final class ImportCommand extends Subcommand {
    private static final int MAX_PARALLEL = 64;

    @Parameters(
            paramLabel = "KUBECONFIG|DIR",
            description = "The kubeconfig files, or folders of them, to import. Default: the files that kubectl reads.")
    private List<Path> paths = new ArrayList<>();

    @Option(
            names = {"-f", "--filename"},
            paramLabel = "FILE|-",
            description = "Import the clusters in this fleet file, which gives their names, labels and policy.")
    private List<Path> fleetFiles = new ArrayList<>();

    @Option(
            names = "--set",
            paramLabel = "NAME=VALUE",
            description = "Give the placeholder NAME in the fleet file this value. May be repeated.")
    private Map<String, String> values = new HashMap<>();

    @Option(
            names = "--server",
            paramLabel = "URL",
            description =
                    "Replace each kubeconfig's API server address with this one. {name} stands for the cluster's name.")
    private @Nullable String server;

    @Option(
            names = "--account",
            paramLabel = "NAME",
            description =
                    "Store the token of this ServiceAccount from `slipway cluster manifest`, instead of the kubeconfig's own credentials.")
    private @Nullable String account;

    @Option(
            names = "--label",
            paramLabel = "KEY=VALUE",
            description = "Give every imported cluster this label. May be repeated.")
    private Map<String, String> labels = new HashMap<>();

    @Mixin
    private ClusterPolicyFlags policy = new ClusterPolicyFlags();

    @Option(
            names = "--parallel",
            paramLabel = "N",
            description = "Import up to this many clusters at once, from 1 to 64. Default: 8.")
    private int parallel = 8;

    @Option(names = "--dry-run", description = "Try to reach each cluster from this machine, and add none.")
    private boolean dryRun;

    @Mixin
    private ReferenceFlag reference = new ReferenceFlag();

    @Mixin
    private TargetFlags targetFlags = new TargetFlags();

    /** The JSON or YAML result. */
    record Result(boolean dryRun, List<ImportResult> items) {}

    @Override
    public ExitCode run(Shell shell) {
        checkFlags();
        TargetOptions given = targetFlags.target(null);
        return importInto(shell, given, candidates(shell, given), this);
    }

    /** Imports a Fleet on behalf of {@code apply}, with that command's flags and output format. */
    public static ExitCode runFor(
            Subcommand apply,
            Shell shell,
            FleetInput fleet,
            TargetOptions target,
            StartFlags start,
            ReferenceFlag reference) {
        placeOf(target, shell);
        start.requireTerminalOrYes(shell);
        List<ImportCandidate> candidates =
                new ImportSources(shell.environment(), null).inFleet(fleet.file(), fleet.folder());
        if (start.isInteractive()) {
            start.confirm(
                    shell,
                    "Add or update "
                            + MessageText.list(candidates.stream()
                                    .map(ImportCandidate::name)
                                    .toList()) + "?");
        }
        ImportCommand command = new ImportCommand();
        command.dryRun = start.dryRun;
        command.reference = reference;
        return command.importInto(shell, target, candidates, apply);
    }

    private ExitCode importInto(
            Shell shell, TargetOptions given, List<ImportCandidate> candidates, Subcommand printer) {
        TargetOptions target = new TargetOptions(given.url(), null, null, null, given.dataDir());
        ConnectionTarget connectionTarget = placeOf(target, shell);
        int width = candidates.stream()
                .mapToInt(candidate -> candidate.name().length())
                .max()
                .orElse(0);
        try (LocalClusterReader clusterReader = new LocalClusterReader(shell);
                GatewayConnection connection = reference
                        .because(policy.reason())
                        .connector(shell, target)
                        .openWithoutRegistering(connectionTarget)) {
            List<Cluster> known = connection.gateway().clusters(Selector.EVERYTHING);
            boolean standalone = connection.isStandalone();
            ClusterImporter importer = new ClusterImporter(
                    known.stream().collect(Collectors.toMap(Cluster::name, Function.identity(), (one, other) -> one)),
                    dryRun
                            ? new ImportDestination.DryRun(known, connection.gateway()::nodes, clusterReader::identify)
                            : new ImportDestination.Inventory(connection.gateway()),
                    found -> credentials(found, clusterReader, standalone),
                    labels,
                    requireNonNullElse(policy.patch(), PolicyPatch.NONE));
            List<ImportResult> all = importer.run(
                    candidates, parallel, imported -> printer.textConsole(shell).print(ImportView.of(imported, width)));
            printer.print(shell, new Result(dryRun, all), List.of(StyledLine.EMPTY, ImportView.summary(all, dryRun)));
            return ImportResult.exitCodeOf(all);
        }
    }

    private void checkFlags() {
        policy.patch();
        Failure.checked(() -> LabelValidation.check(labels));
        Optional.ofNullable(account).ifPresent(name -> Failure.checked(() -> AccessManifest.checkAccount(name)));
        if (parallel < 1 || parallel > MAX_PARALLEL) {
            throw Failure.badInput("--parallel must be from 1 to " + MAX_PARALLEL);
        }
    }

    private List<ImportCandidate> candidates(Shell shell, TargetOptions given) {
        ImportSources sources = new ImportSources(shell.environment(), server);
        List<Path> kubeconfigs = Stream.concat(paths.stream(), Stream.ofNullable(given.kubeconfig()))
                .toList();
        if (fleetFiles.isEmpty()) {
            List<ImportCandidate> found = sources.inKubeconfigs(kubeconfigs, given.context());
            if (!sources.skippedFiles().isEmpty()) {
                shell.err()
                        .print(StyledLine.of(
                                "Skipped, because they are not kubeconfigs: "
                                        + MessageText.list(sources.skippedFiles().stream()
                                                .map(Path::toString)
                                                .toList()),
                                Style.DIM));
            }
            return found;
        }
        if (fleetFiles.size() > 1 || !kubeconfigs.isEmpty() || given.context() != null) {
            throw Failure.badInput(
                    "give one fleet file and nothing beside it: it names its own kubeconfigs and contexts");
        }
        Path file = fleetFiles.getFirst();
        FleetInput fleet = FleetInput.read(
                shell,
                Failure.checked(() -> file.toString().equals("-")
                        ? SourceText.read("standard input", shell.in())
                        : SourceText.read(file)),
                values);
        return sources.inFleet(fleet.file(), fleet.folder());
    }

    /** Standalone mode has a default data folder for each cluster but none for a fleet, so the user has to name one. */
    private static ConnectionTarget placeOf(TargetOptions target, Shell shell) {
        if (target.url() != null
                || shell.variable(ConnectionTarget.URL_VARIABLE).isPresent()) {
            return ConnectionTarget.of(target, ConnectionTarget.Need.RECORDS, shell);
        } else if (target.dataDir() != null) {
            return new ConnectionTarget.Folder(new DataFolder(target.dataDir()), null);
        }
        throw Failure.badInput("there is no inventory to import into")
                .withRemedy("give --url or set " + ConnectionTarget.URL_VARIABLE
                        + " for a Slipway server, or give --data-dir");
    }

    /** Makes the kubeconfig self-contained for a server, which reads no files and runs no plugins. */
    private Kubeconfig credentials(Kubeconfig found, LocalClusterReader clusterReader, boolean standalone) {
        Kubeconfig chosen = account == null ? found : clusterReader.asAccount(found, account);
        return standalone ? chosen : chosen.flatten().requireSelfContained();
    }
}

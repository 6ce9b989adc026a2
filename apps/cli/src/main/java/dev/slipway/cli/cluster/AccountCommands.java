package dev.slipway.cli.cluster;

import dev.slipway.cli.cluster.importer.LocalClusterReader;
import dev.slipway.cli.connection.DirectCluster;
import dev.slipway.cli.connection.TargetOptions;
import dev.slipway.cli.flags.Subcommand;
import dev.slipway.cli.terminal.OutputFormat;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.terminal.Style;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.client.ExitCode;
import dev.slipway.client.Failure;
import dev.slipway.contracts.Json;
import dev.slipway.kubernetes.kubeconfig.Kubeconfig;
import dev.slipway.kubernetes.kubeconfig.KubeconfigException;
import dev.slipway.kubernetes.kubeconfig.ServiceAccountToken;
import dev.slipway.kubernetes.rbac.AccessManifest;
import dev.slipway.kubernetes.rbac.AccessManifest.Passwords;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** The subcommands that print the manifest of a ServiceAccount for Slipway, and a kubeconfig for that account. */
final class AccountCommands {
    private AccountCommands() {}

    @Command(
            name = "manifest",
            description = {
                "Print the manifest of a ServiceAccount with only the permissions that Slipway needs.",
                "It contacts no cluster, so pipe it to `kubectl apply -f -`. The flags add optional permissions."
            },
            footer = "  slipway cluster manifest --repair-passwords")
    static final class PrintManifest extends Subcommand {
        @Option(
                names = "--check-passwords",
                negatable = true,
                fallbackValue = "true",
                defaultValue = "true",
                description =
                        "Allow checking that a node can rejoin before it is restarted, which reads the Secrets in kube-system. Default: on.")
        private boolean checkPasswords;

        @Option(
                names = "--repair-passwords",
                description =
                        "Allow readmitting, enrolling and revoking nodes, which creates and deletes Secrets in kube-system.")
        private boolean repairPasswords;

        @Option(
                names = "--surge",
                negatable = true,
                fallbackValue = "true",
                defaultValue = "true",
                description =
                        "Allow starting a pod's replacement before the pod is evicted, which patches pods in every namespace. Default: on.")
        private boolean surge;

        @Option(
                names = "--delete-pods",
                description =
                        "Allow deleting pods, for `slipway rollout evict` and for drains that delete instead of evicting.")
        private boolean deletePods;

        @Option(
                names = "--job-namespace",
                paramLabel = "NAMESPACE",
                description =
                        "Allow running Jobs in this namespace too, as a Plan does in its own. The namespace must exist. May be repeated.")
        private List<String> jobNamespaces = new ArrayList<>();

        @Option(
                names = "--run-plans",
                paramLabel = "NAMESPACE",
                description =
                        "Allow watching the Plans in this namespace, running their Jobs and writing their status. May be repeated.")
        private List<String> planNamespaces = new ArrayList<>();

        @Option(
                names = "--gate-resource",
                paramLabel = "PLURAL.GROUP",
                description =
                        "Allow listing this resource for a condition gate, such as certificates.cert-manager.io. May be repeated.")
        private List<String> gateResources = new ArrayList<>();

        @Option(
                names = "--token-lifetime",
                paramLabel = "DURATION",
                description =
                        "Use tokens that expire after this time, such as 168h, and that Slipway renews. Choose more than the longest outage of the cluster or of Slipway. Default: one token that never expires.")
        private @Nullable Duration tokenLifetime;

        @Option(
                names = "--account",
                paramLabel = "NAME",
                description =
                        "Give the ServiceAccount this name. The roles of any but the default are named slipway-NAME. Default: slipway.")
        private String account = AccessManifest.DEFAULT_ACCOUNT;

        @Override
        public ExitCode run(Shell shell) {
            Passwords passwords =
                    repairPasswords ? Passwords.REPAIRED : checkPasswords ? Passwords.CHECKED : Passwords.UNSEEN;
            List<JsonNode> objects = Failure.checked(() -> new AccessManifest(
                            account,
                            passwords,
                            surge,
                            deletePods,
                            jobNamespaces,
                            planNamespaces,
                            gateResources,
                            tokenLifetime))
                    .objects();
            shell.out()
                    .write(
                            output() == Output.JSON
                                    ? OutputFormat.json(
                                            new TreeMap<>(Map.of("apiVersion", "v1", "kind", "List", "items", objects)))
                                    : objects.stream().map(OutputFormat::yaml).collect(Collectors.joining("---\n")));
            if (tokenLifetime != null) {
                shell.err()
                        .print(StyledLine.of("Note:", Style.WARNING)
                                .plus(
                                        " a token from an earlier manifest never expires; once the cluster is imported again, delete the Secret "
                                                + AccessManifest.NAMESPACE + "/" + AccessManifest.secretOf(account)));
            }
            if (passwords == Passwords.UNSEEN) {
                shell.err()
                        .print(
                                StyledLine.of("Note:", Style.WARNING)
                                        .plus(
                                                " Slipway cannot tell that a node would fail to rejoin, so each rollout needs --waive password-unchecked"));
            }
            return ExitCode.DONE;
        }
    }

    @Command(
            name = "kubeconfig",
            description = {
                "Print a kubeconfig for the ServiceAccount from `slipway cluster manifest`.",
                "It gets a token of the account with your own credentials, and writes nothing."
            },
            footer = "  slipway cluster kubeconfig --kubeconfig rke2.yaml --server https://edge-1.example.com:6443")
    static final class PrintKubeconfig extends Subcommand {
        @Option(
                names = "--kubeconfig",
                paramLabel = "FILE",
                description =
                        "Reach the cluster with this kubeconfig file. Default: $KUBECONFIG, or else ~/.kube/config.")
        private @Nullable Path file;

        @Option(
                names = "--context",
                paramLabel = "NAME",
                description = "Use this context of the kubeconfig. Default: its current context.")
        private @Nullable String context;

        @Option(
                names = "--server",
                paramLabel = "URL",
                description =
                        "Write this API server address into the kubeconfig, if Slipway reaches the cluster at another address than you do.")
        private @Nullable String server;

        @Option(
                names = "--account",
                paramLabel = "NAME",
                description =
                        "Use the ServiceAccount with this name, as given to `slipway cluster manifest`. Default: slipway.")
        private String account = AccessManifest.DEFAULT_ACCOUNT;

        @Override
        public ExitCode run(Shell shell) {
            Failure.checked(() -> AccessManifest.checkAccount(account));
            Kubeconfig own =
                    DirectCluster.find(new TargetOptions(null, null, file, context, null), shell.environment());
            try (LocalClusterReader reader = new LocalClusterReader(shell)) {
                Kubeconfig made = reader.asAccount(own, account).flatten();
                requireAccepted(reader, made);
                Kubeconfig addressed = server == null ? made : made.at(server);
                JsonNode tree = Json.MAPPER.readTree(addressed.toJson());
                shell.out().write(output() == Output.JSON ? OutputFormat.json(tree) : OutputFormat.yaml(tree));
                ServiceAccountToken.of(made)
                        .ifPresent(token -> shell.err()
                                .print(StyledLine.of("Note:", Style.WARNING)
                                        .plus(" the token in this file expires at " + token.expiresAt()
                                                + "; add the cluster before then, and Slipway renews its own copy")));
                if (addressed.endpoint().looksLocal()) {
                    shell.err()
                            .print(StyledLine.of("Note:", Style.WARNING)
                                    .plus(" " + addressed.server()
                                            + " is right only on this machine; --server writes another address"));
                }
            } catch (KubeconfigException e) {
                throw Failure.badInput(e.problem());
            }
            return ExitCode.DONE;
        }

        private static void requireAccepted(LocalClusterReader reader, Kubeconfig made) {
            try {
                reader.identify(made);
            } catch (Failure failure) {
                throw new Failure(
                        failure.exitCode(),
                        "the account's token does not work: " + failure.message(),
                        "apply the whole manifest, and use a kubeconfig that leads straight to the API server, not through Rancher");
            }
        }
    }
}

package dev.slipway.cli.serve;

import dev.slipway.cli.flags.InputFlags;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.client.Failure;
import dev.slipway.client.GatewayClient;
import dev.slipway.client.TlsTrust;
import dev.slipway.server.controller.ControllerSettings;
import dev.slipway.server.controller.GitOpsController;
import dev.slipway.server.discovery.DiscoverySettings;
import dev.slipway.server.gitops.Gateways;
import dev.slipway.server.gitops.PodAccount;
import dev.slipway.server.resources.NamespaceGrant;
import dev.slipway.server.tasks.ServeTask;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that {@code serve} and {@code controller} share, which say what to watch in the pod's own cluster. */
final class ControllerFlags {
    @Option(
            names = "--service-account-dir",
            paramLabel = "DIR",
            description =
                    "Read the service account's token and ca.crt from this folder. Default: where Kubernetes mounts them.")
    private Path serviceAccount = Path.of("/var/run/secrets/kubernetes.io/serviceaccount");

    @Option(
            names = "--resource-namespace",
            paramLabel = "NAMESPACE=SELECTOR",
            description =
                    "Run this namespace's Rollouts and Campaigns as an operator of the clusters with these labels. * is every cluster. May be repeated.")
    private Map<String, String> operators = new HashMap<>();

    @Option(
            names = "--admin-namespace",
            paramLabel = "NAMESPACE",
            description =
                    "Run this namespace's custom resources as an admin of every cluster, which an UpgradePolicy needs. May be repeated.")
    private List<String> admins = new ArrayList<>();

    @Option(
            names = "--discover",
            paramLabel = "NAMESPACE",
            description =
                    "Keep the inventory in step with this namespace's Argo CD cluster Secrets and labelled kubeconfig Secrets. May be repeated.")
    private List<String> discovered = new ArrayList<>();

    @Option(
            names = "--discovery-grace-period",
            paramLabel = "DURATION",
            description = "Remove a cluster without work once its Secret has been gone for this long. Default: 10m.")
    private Duration gracePeriod = Duration.ofMinutes(10);

    @Option(
            names = "--gateway-certificate",
            paramLabel = "FILE",
            description = "Have the controller trust exactly this certificate of the gateway, whatever host it names.")
    private @Nullable Path certificate;

    Path serviceAccount() {
        return serviceAccount;
    }

    boolean watchesAnything() {
        return !operators.isEmpty() || !admins.isEmpty() || !discovered.isEmpty();
    }

    /** Validates the flags before anything is started. */
    ControllerSettings settings(Shell shell, @Nullable String ownCluster) {
        trust(shell);
        return Failure.checked(() -> {
            List<NamespaceGrant> grants = Stream.concat(
                            operators.entrySet().stream()
                                    .map(entry -> NamespaceGrant.operator(entry.getKey(), entry.getValue())),
                            admins.stream().map(NamespaceGrant::admin))
                    .toList();
            return new ControllerSettings(
                    PodAccount.kubeconfig("controller", serviceAccount, shell.environment()),
                    ownCluster,
                    grants,
                    new DiscoverySettings(discovered, gracePeriod));
        });
    }

    GitOpsController start(ControllerSettings settings, URI url, String token, Shell shell) {
        return GitOpsController.start(
                settings,
                new Gateways(secret -> new GatewayClient(url, secret, null, trust(shell)), token),
                message -> print(message, shell));
    }

    static void print(ServeTask.Message message, Shell shell) {
        shell.err()
                .print(
                        message.severity() == null
                                ? StyledLine.of(message.text())
                                : InputFlags.label(message.severity()).plus(message.text()));
    }

    private @Nullable SSLContext trust(Shell shell) {
        if (certificate == null) {
            return shell.variable(TlsTrust.CA_VARIABLE)
                    .map(TlsTrust::inAuthorities)
                    .orElse(null);
        }
        try (InputStream content = Files.newInputStream(certificate)) {
            return TlsTrust.inExactly(
                    List.of(CertificateFactory.getInstance("X.509").generateCertificate(content)));
        } catch (IOException | CertificateException e) {
            throw Failure.badInput("--gateway-certificate: " + certificate + " cannot be read as a certificate in PEM");
        }
    }
}

package dev.slipway.kubernetes.kubeconfig;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.AuthInfoBuilder;
import io.fabric8.kubernetes.api.model.Config;
import io.fabric8.kubernetes.api.model.ContextBuilder;
import io.fabric8.kubernetes.api.model.NamedAuthInfo;
import io.fabric8.kubernetes.api.model.NamedCluster;
import io.fabric8.kubernetes.api.model.NamedContext;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/**
 * One context of a kubeconfig, reduced to its cluster and user so that the credentials of other clusters are never sent
 * along with it. Parsing opens none of the files that it names and runs no plugin. Every failure is a {@link
 * KubeconfigException}.
 */
public record Kubeconfig(String contextName, KubeconfigCluster endpoint, KubeconfigUser user) {
    private static final int MAX_TEXT_KIB = 256;

    /** A file on an operator's workstation may describe a whole fleet, so its limit is higher. */
    private static final int MAX_FILE_KIB = 16 * 1024;

    /** Finds a context as kubectl does: in {@code file}, else in the KUBECONFIG list, else in ~/.kube/config. */
    public static Kubeconfig find(@Nullable Path file, @Nullable String context, Map<String, String> environment) {
        return merge(file != null ? List.of(file) : search(environment)).select(context);
    }

    public static KubeconfigMerge merge(List<Path> files) {
        String names = files.stream().map(Path::toString).collect(Collectors.joining(", "));
        var merge = new KubeconfigMerge("kubeconfig " + names);
        for (Path file : files) {
            String text = KubeconfigFiles.read(file, "kubeconfig", MAX_FILE_KIB);
            merge.add(
                    KubeconfigParser.parse(text, "kubeconfig " + file),
                    Objects.requireNonNull(file.toAbsolutePath().getParent()));
        }
        return merge;
    }

    /** Parses YAML or JSON of at most 256 KiB. Relative paths are resolved against the working directory. */
    public static Kubeconfig parse(String text, @Nullable String context) {
        if (text.length() > MAX_TEXT_KIB * 1024 || text.getBytes(UTF_8).length > MAX_TEXT_KIB * 1024) {
            throw new KubeconfigException("the kubeconfig is larger than " + MAX_TEXT_KIB
                    + " KiB; reduce it to one context with `kubectl config view --minify --flatten`");
        }
        return select(KubeconfigParser.parse(text, "the kubeconfig"), context);
    }

    /** Reads what {@link #toJson} wrote. Earlier releases left some control characters unescaped, which is valid in JSON but not in YAML. */
    public static Kubeconfig fromStoredJson(String json) {
        try {
            return select(KubeconfigParser.MAPPER.readValue(json, Config.class), null);
        } catch (JacksonException e) {
            throw new KubeconfigException("the stored kubeconfig is damaged; add the cluster again");
        }
    }

    private static Kubeconfig select(Config config, @Nullable String context) {
        var merge = new KubeconfigMerge("the kubeconfig");
        merge.add(config, Path.of("").toAbsolutePath());
        return merge.select(context);
    }

    /** Returns the files that kubectl reads when it has no --kubeconfig flag. */
    public static List<Path> search(Map<String, String> environment) {
        String list = environment.getOrDefault("KUBECONFIG", "");
        if (!list.isEmpty()) {
            List<Path> files = Arrays.stream(list.split(File.pathSeparator, -1))
                    .filter(name -> !name.isEmpty())
                    .map(Path::of)
                    .filter(path -> !Files.notExists(path))
                    .distinct()
                    .toList();
            if (files.isEmpty()) {
                throw new KubeconfigException("none of the files in KUBECONFIG exists: " + list);
            }
            return files;
        }
        String home = environment.getOrDefault("HOME", "");
        Path usual = Path.of(home.isEmpty() ? "~" : home, ".kube", "config");
        if (home.isEmpty() || Files.notExists(usual)) {
            throw new KubeconfigException(
                    "there is no kubeconfig at " + usual + "; give --kubeconfig or set KUBECONFIG");
        }
        return List.of(usual);
    }

    /** Returns the API server's URL, which never holds a secret. */
    public String server() {
        return endpoint.server().toString();
    }

    /** Returns a copy with another API server address. */
    public Kubeconfig at(String server) {
        return new Kubeconfig(contextName, endpoint.at(server), user);
    }

    /** Returns a copy whose user has only this bearer token. */
    public Kubeconfig withToken(String token) {
        return new Kubeconfig(
                contextName,
                endpoint,
                new KubeconfigUser(new AuthInfoBuilder().withToken(token).build()));
    }

    /** Whether the two differ at most in which token of one ServiceAccount they hold. */
    public boolean isRenewalOf(Kubeconfig earlier) {
        Optional<String> account = ServiceAccountToken.of(this).map(ServiceAccountToken::accountUid);
        return account.isPresent()
                && endpoint.equals(earlier.endpoint)
                && account.equals(ServiceAccountToken.of(earlier).map(ServiceAccountToken::accountUid));
    }

    /** Returns a copy that holds the current content of its certificate, key and token files instead of their paths. */
    public Kubeconfig flatten() {
        return new Kubeconfig(contextName, endpoint.flatten(), user.flatten());
    }

    /**
     * Rejects a kubeconfig that would make Slipway read a file or run a command, which an upload must not do.
     *
     * @return this kubeconfig
     */
    public Kubeconfig requireSelfContained() {
        Optional<String> fileField = endpoint.model().getCertificateAuthority() != null
                ? Optional.of("certificate-authority")
                : user.fileField();
        if (fileField.isPresent()) {
            throw new KubeconfigException("the kubeconfig names a file in " + fileField.get()
                    + ", and a Slipway server reads no files for an uploaded kubeconfig; add it with `slipway cluster add`,"
                    + " which puts the file's content in its place");
        }
        AuthInfo login = user.model();
        if (login.getExec() != null || login.getAuthProvider() != null) {
            throw new KubeconfigException(
                    "the kubeconfig's user logs in with " + (login.getExec() != null ? "exec" : "auth-provider")
                            + ", and a Slipway server runs no plugins for an uploaded kubeconfig; use a ServiceAccount's token"
                            + " or a client certificate");
        }
        return this;
    }

    /**
     * Returns a complete kubeconfig, including its secrets, that {@link #parse} and kubectl can read. Its paths are
     * absolute.
     */
    public String toJson() {
        var config = new Config();
        config.setApiVersion("v1");
        config.setKind("Config");
        config.setCurrentContext(contextName);
        config.setContexts(List.of(new NamedContext(
                new ContextBuilder()
                        .withCluster(contextName)
                        .withUser(contextName)
                        .build(),
                contextName)));
        config.setClusters(List.of(new NamedCluster(endpoint.model(), contextName)));
        config.setUsers(List.of(new NamedAuthInfo(contextName, user.model())));
        return KubeconfigParser.MAPPER.writeValueAsString(config);
    }
}

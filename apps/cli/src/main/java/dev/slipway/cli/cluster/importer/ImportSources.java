package dev.slipway.cli.cluster.importer;

import dev.slipway.client.Failure;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.cluster.PolicyPatch;
import dev.slipway.formats.fleet.FleetFile;
import dev.slipway.formats.yaml.SourceText;
import dev.slipway.kubernetes.kubeconfig.Kubeconfig;
import dev.slipway.kubernetes.kubeconfig.KubeconfigException;
import dev.slipway.kubernetes.kubeconfig.KubeconfigMerge;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the clusters to import in kubeconfigs, folders of kubeconfigs, and fleet files. It contacts no cluster and runs
 * no plugin.
 */
public final class ImportSources {
    private static final int MAX_DEPTH = 6;
    private static final int MAX_ENTRIES = 20_000;
    private static final Pattern MEANT_AS_KUBECONFIG = Pattern.compile("(?is).*(?:config|\\.ya?ml|\\.conf)");

    private record Found(ContextNames.Origin origin, KubeconfigMerge merge) {}

    private final Map<String, String> environment;
    private final @Nullable String server;
    private final List<Path> skippedFiles = new ArrayList<>();
    private final List<ImportCandidate> unreadable = new ArrayList<>();
    private final Map<Path, KubeconfigMerge> opened = new HashMap<>();

    /**
     * {@code server} overrides the address in each kubeconfig, with {@value FleetFile#NAME} standing for the cluster's
     * name.
     */
    public ImportSources(Map<String, String> environment, @Nullable String server) {
        this.environment = environment;
        this.server = server;
    }

    /** Returns every context, or only those with one name. Without paths, it reads the files that kubectl would. */
    public List<ImportCandidate> inKubeconfigs(List<Path> paths, @Nullable String onlyContext) {
        List<Found> all = new ArrayList<>();
        try {
            if (paths.isEmpty()) {
                all.addAll(named(Kubeconfig.search(environment)));
            }
            for (Path path : paths.stream().map(Path::normalize).distinct().toList()) {
                all.addAll(Files.isDirectory(path) ? inFolder(path) : named(List.of(path)));
            }
        } catch (KubeconfigException e) {
            throw Failure.badInput(e.problem());
        }
        List<Found> found = all.stream()
                .filter(each -> onlyContext == null || onlyContext.equals(each.origin.context()))
                .toList();
        if (found.size() > FleetFile.MAX_MEMBERS || (found.isEmpty() && unreadable.isEmpty())) {
            throw Failure.badInput(
                    found.isEmpty()
                            ? "found no "
                                    + (onlyContext == null
                                            ? "kubeconfig"
                                            : "context '" + MessageText.excerpt(onlyContext, 80) + "'")
                                    + " to import"
                            : "found " + found.size() + " contexts, and one import takes " + FleetFile.MAX_MEMBERS
                                    + " at most");
        }
        checkServerFor(found.size(), "choose one with --context");
        Iterator<String> names =
                ContextNames.of(found.stream().map(Found::origin).toList()).iterator();
        List<ImportCandidate> candidates = new ArrayList<>(unreadable);
        for (Found each : found) {
            String name = names.next();
            String source = each.origin.file() + " (" + MessageText.excerpt(each.origin.context(), 120) + ")";
            candidates.add(attempt(
                    name,
                    source,
                    () -> new ImportCandidate.Usable(
                            name,
                            source,
                            false,
                            readdressed(each.merge.select(each.origin.context()), name, null),
                            Map.of(),
                            PolicyPatch.NONE)));
        }
        return candidates;
    }

    /** Relative paths are resolved against the folder. */
    public List<ImportCandidate> inFleet(FleetFile fleet, Path folder) {
        checkServerFor(
                fleet.members().stream()
                        .filter(member -> member.kubeconfig() != null && member.server() == null)
                        .count(),
                "give each its own server in the fleet file");
        return fleet.members().stream()
                .map(member -> attempt(member.name(), member.place(), () -> {
                    String path = member.kubeconfig();
                    if (path == null) {
                        return new ImportCandidate.WithoutCredentials(
                                member.name(), member.place(), member.labels(), member.policy());
                    }
                    KubeconfigMerge merge =
                            opened.computeIfAbsent(resolve(folder, path), file -> Kubeconfig.merge(List.of(file)));
                    Kubeconfig kubeconfig = readdressed(
                            merge.select(contextOf(member, merge.contexts())), member.name(), member.server());
                    return new ImportCandidate.Usable(
                            member.name(), member.place(), true, kubeconfig, member.labels(), member.policy());
                }))
                .toList();
    }

    /** Returns the files in the folders that are not kubeconfigs. */
    public List<Path> skippedFiles() {
        return List.copyOf(skippedFiles);
    }

    private static List<Found> named(List<Path> files) {
        List<Found> found = contextsIn(files);
        if (found.isEmpty()) {
            throw Failure.badInput("there are no contexts in "
                            + MessageText.list(
                                    files.stream().map(Path::toString).toList()))
                    .withRemedy("if it is a fleet file, give it with -f");
        }
        return found;
    }

    private static List<Found> contextsIn(List<Path> files) {
        KubeconfigMerge merge = Kubeconfig.merge(files);
        Map<String, Path> homes = new HashMap<>();
        if (files.size() > 1) {
            files.forEach(file ->
                    Kubeconfig.merge(List.of(file)).contexts().forEach(context -> homes.putIfAbsent(context, file)));
        }
        return merge.contexts().stream()
                .map(context -> new Found(
                        new ContextNames.Origin(homes.getOrDefault(context, files.getFirst()), context), merge))
                .toList();
    }

    /** Reads each file separately, because merging would keep only one of the many contexts named {@code default}. */
    private List<Found> inFolder(Path folder) {
        List<Found> found = new ArrayList<>();
        for (Path file : filesIn(folder)) {
            try {
                List<Found> contexts = contextsIn(List.of(file));
                found.addAll(contexts);
                if (contexts.isEmpty()) {
                    skippedFiles.add(file);
                }
            } catch (KubeconfigException e) {
                if (MEANT_AS_KUBECONFIG.matcher(file.toString()).matches() || !Files.isReadable(file)) {
                    unreadable.add(new ImportCandidate.Unusable(
                            String.valueOf(file.getFileName()), file.toString(), e.problem()));
                } else {
                    skippedFiles.add(file);
                }
            }
        }
        return found;
    }

    /**
     * Skips hidden and cache folders. A mounted Secret has a second copy of each file in a hidden folder, and kubectl's
     * cache has hundreds of files.
     */
    private static List<Path> filesIn(Path folder) {
        List<Path> files = new ArrayList<>();
        List<Path> level = List.of(folder);
        int entries = 0;
        for (int depth = 0; depth < MAX_DEPTH; depth++) {
            List<Path> deeper = new ArrayList<>();
            for (Path inner : level) {
                List<Path> listed = list(inner);
                entries += listed.size();
                if (entries > MAX_ENTRIES) {
                    throw Failure.badInput(folder + " holds more than " + MAX_ENTRIES + " entries");
                }
                listed.stream().filter(Files::isRegularFile).forEach(files::add);
                listed.stream().filter(Files::isDirectory).forEach(deeper::add);
            }
            level = deeper;
        }
        return files;
    }

    private static List<Path> list(Path folder) {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.filter(
                            entry -> !String.valueOf(entry.getFileName()).matches("(?s)\\.(?!kube$).*|(?:http-)?cache"))
                    .limit(MAX_ENTRIES + 1)
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw Failure.badInput(
                    String.valueOf(SourceText.unreadable(folder.toString(), e).getMessage()));
        }
    }

    /**
     * Never falls back on the current context of several. That changes from day to day, and would register another
     * cluster under the name.
     */
    private static @Nullable String contextOf(FleetFile.Member member, List<String> contexts) {
        if (member.context() != null || contexts.isEmpty()) {
            return member.context();
        } else if (contexts.size() == 1) {
            return contexts.getFirst();
        } else if (contexts.contains(member.name())) {
            return member.name();
        }
        throw new KubeconfigException(member.kubeconfig() + " has " + contexts.size() + " contexts and none is named "
                + member.name() + "; give its context");
    }

    private Path resolve(Path folder, String path) {
        String home = environment.get("HOME");
        try {
            return (path.startsWith("~/") && home != null ? Path.of(home, path.substring(2)) : folder.resolve(path))
                    .normalize();
        } catch (InvalidPathException e) {
            throw new KubeconfigException("its kubeconfig is not a path");
        }
    }

    private void checkServerFor(long clusters, String otherwise) {
        if (server != null && clusters > 1 && !server.contains(FleetFile.NAME)) {
            throw Failure.badInput("--server " + FleetFile.sharedAddress(clusters))
                    .withRemedy("put " + FleetFile.NAME + " in it, or " + otherwise);
        }
    }

    private Kubeconfig readdressed(Kubeconfig kubeconfig, String name, @Nullable String ownServer) {
        String address = ownServer != null ? ownServer : server;
        return address == null ? kubeconfig : kubeconfig.at(address.replace(FleetFile.NAME, name));
    }

    private static ImportCandidate attempt(String name, String source, Supplier<ImportCandidate> reading) {
        try {
            return reading.get();
        } catch (KubeconfigException e) {
            return new ImportCandidate.Unusable(name, source, e.problem());
        }
    }
}

package dev.slipway.formats.fleet;

import dev.slipway.contracts.api.LabelValidation;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.PolicyPatch;
import dev.slipway.formats.rollout.RolloutReader;
import dev.slipway.formats.yaml.Diagnostic;
import dev.slipway.formats.yaml.Diagnostics;
import dev.slipway.formats.yaml.Placeholders;
import dev.slipway.formats.yaml.SourceText;
import dev.slipway.formats.yaml.YamlField;
import dev.slipway.formats.yaml.YamlReader;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The clusters that a {@code Fleet} file lists.
 *
 * @param members empty if the file has any error
 */
public record FleetFile(List<Member> members, List<Diagnostic> diagnostics) {
    public static final int MAX_MEMBERS = 5000;

    /** The placeholder for the cluster's name in a kubeconfig path, a context or a server. */
    public static final String NAME = "{name}";

    static final String KIND = "Fleet";
    private static final List<String> SETTINGS = List.of("kubeconfig", "context", "server", "labels", "policy");

    /**
     * One cluster, with the defaults filled in.
     *
     * @param place the file and line of its entry
     * @param kubeconfig the path as it was written; absent if the entry only updates a cluster that the inventory has
     * @param server an address that overrides the kubeconfig's
     */
    public record Member(
            String name,
            String place,
            @Nullable String kubeconfig,
            @Nullable String context,
            @Nullable String server,
            Map<String, String> labels,
            PolicyPatch policy) {}

    private record Settings(
            Optional<String> kubeconfig,
            Optional<String> context,
            Optional<String> server,
            Map<String, String> labels,
            PolicyPatch policy) {
        static Settings read(YamlField field, String fleet, String... alsoKnown) {
            field.only(Stream.concat(Stream.of(alsoKnown), SETTINGS.stream()).toArray(String[]::new));
            YamlField labels = field.get("labels");
            Map<String, String> values = labels.eachValue(YamlField::text);
            values.forEach((key, value) -> labels.get(key).attempt(() -> LabelValidation.check(Map.of(key, value))));
            return new Settings(
                    field.get("kubeconfig").text(),
                    field.get("context").text(),
                    field.get("server").text(),
                    values,
                    PolicyPatchReader.read(field.get("policy"), fleet));
        }
    }

    /** Reads the file without opening any kubeconfig. {@code values} fill its placeholders. */
    public static FleetFile read(SourceText source, Map<String, String> values) {
        Diagnostics diagnostics = new Diagnostics();
        Map<String, Member> members = new LinkedHashMap<>();
        for (YamlField document : new YamlReader(diagnostics, new Placeholders(values)).read(source)) {
            if (isFleet(document)) {
                readInto(members, document);
            }
        }
        if (diagnostics.errors() == 0 && (members.isEmpty() || members.size() > MAX_MEMBERS)) {
            diagnostics.error(
                    source.name(), 0, "it has to list from 1 to " + MAX_MEMBERS + " clusters, not " + members.size());
        }
        return new FleetFile(diagnostics.errors() == 0 ? List.copyOf(members.values()) : List.of(), diagnostics.all());
    }

    /** Returns the error message for a server address that several clusters would share. */
    public static String sharedAddress(long clusters) {
        return "has no " + NAME + ", so the credentials of " + clusters + " clusters would go to one address";
    }

    private static boolean isFleet(YamlField document) {
        YamlField kind = document.get("kind");
        if (!kind.raw().equals(Optional.of(KIND))) {
            kind.error("expected " + KIND
                    + (kind.raw().equals(Optional.of("Config")) ? "; give a kubeconfig without -f" : ""));
            return false;
        }
        if (!document.get("apiVersion").raw().equals(Optional.of(RolloutReader.API_VERSION))) {
            document.get("apiVersion").error("expected " + RolloutReader.API_VERSION);
        }
        return true;
    }

    private static void readInto(Map<String, Member> members, YamlField document) {
        YamlField spec = document.only("apiVersion", "kind", "metadata", "spec")
                .get("spec")
                .required()
                .only("defaults", "clusters");
        // The default is the file's name and not its path, which differs between checkouts.
        String fleet = document.get("metadata")
                .get("name")
                .text()
                .filter(name -> !name.isBlank())
                .orElseGet(() -> document.source().replaceFirst("(?s).*[/\\\\]", ""));
        Settings defaults = Settings.read(spec.get("defaults"), fleet);
        List<YamlField> entries = spec.get("clusters").items();
        long sharing = entries.stream()
                .filter(entry -> entry.get("server").raw().isEmpty())
                .count();
        if (sharing > 1
                && defaults.server.filter(server -> !server.contains(NAME)).isPresent()) {
            spec.get("defaults").get("server").error(sharedAddress(sharing));
        }
        for (YamlField entry : entries) {
            member(entry, fleet, defaults).ifPresent(member -> {
                Member earlier = members.putIfAbsent(member.name, member);
                if (earlier != null) {
                    entry.get("name").error(member.name + " is listed at " + earlier.place + " too");
                }
            });
        }
    }

    private static Optional<Member> member(YamlField entry, String fleet, Settings defaults) {
        int before = entry.errors();
        Settings own = Settings.read(entry, fleet, "name");
        Optional<String> named = entry.get("name").required().as(Cluster::checkName);
        Optional<String> kubeconfig = own.kubeconfig.or(defaults::kubeconfig);
        if (kubeconfig.filter(String::isBlank).isPresent()) {
            entry.get("kubeconfig")
                    .error("is empty; leave it out to update a cluster that is already in the inventory");
        } else if (kubeconfig.isEmpty()
                && own.context
                        .or(own::server)
                        .or(defaults::context)
                        .or(defaults::server)
                        .isPresent()) {
            entry.get("kubeconfig").error("is required, here or in the defaults, to go with a context or a server");
        }
        Map<String, String> labels = new HashMap<>(defaults.labels);
        labels.putAll(own.labels);
        return named.flatMap(name -> entry.build(
                before,
                () -> new Member(
                        name,
                        entry.source() + ":" + entry.line(),
                        kubeconfig.map(path -> path.replace(NAME, name)).orElse(null),
                        own.context
                                .or(defaults::context)
                                .map(text -> text.replace(NAME, name))
                                .orElse(null),
                        own.server
                                .or(defaults::server)
                                .map(text -> text.replace(NAME, name))
                                .orElse(null),
                        labels,
                        defaults.policy.then(own.policy))));
    }
}

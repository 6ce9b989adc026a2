package dev.slipway.executor.preflight;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.MessageText;
import dev.slipway.executor.readers.ApiResource;
import dev.slipway.executor.readers.GenericResourceReader;
import dev.slipway.executor.readers.ObjectJson;
import dev.slipway.protocol.task.HelmReleases;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Reads the Secrets in which Helm stores its releases. They can hold passwords, so only a few fields leave this class. */
final class HelmReleaseReader {
    /** A page is small, because each Secret may have a megabyte. */
    private static final Map<String, String> QUERY = Map.of(
            "labelSelector", "owner=helm,status=deployed", "fieldSelector", "type=helm.sh/release.v1", "limit", "25");

    private static final int MAX_UNPACKED_BYTES = 16 * 1024 * 1024;
    private static final int MAX_REPORTED_BYTES = 64 * 1024;
    private static final int MAX_TEXT = 100;
    private static final int MAX_APIS = 30;

    /** The target brings its own version of these. */
    private static final Pattern BUNDLED = Pattern.compile("kube-system/(rke2-.*|traefik|traefik-crd)");

    private static final Pattern NEXT_DOCUMENT = Pattern.compile("(?m)^---");
    private static final Pattern API_VERSION =
            Pattern.compile("(?m)^apiVersion: *[\"']?([a-z0-9.-]{1,100}/v\\d{1,3}(?:alpha|beta)\\d{1,3})\\b");
    private static final Pattern KIND = Pattern.compile("(?m)^kind: *[\"']?(\\w{1,63})");

    /** The release is absent if its Secret cannot be decoded. */
    record Revision(String path, long number, HelmReleases.@Nullable Release release) {}

    private HelmReleaseReader() {}

    /** Without a namespace, this reads all of them. */
    static HelmReleases read(GenericResourceReader resources, @Nullable String namespace) {
        return latestOf(
                resources.list(ApiResource.SECRETS, namespace, QUERY, HelmReleaseReader::revision), namespace == null);
    }

    /** Several revisions of a release can claim to be deployed, and Helm goes by the highest. */
    static HelmReleases latestOf(List<Revision> revisions, boolean allNamespaces) {
        Map<String, Revision> latest = new TreeMap<>();
        revisions.stream()
                .filter(revision -> !BUNDLED.matcher(revision.path()).matches())
                .sorted(Comparator.comparingLong(Revision::number))
                .forEach(revision -> latest.put(revision.path(), revision));
        boolean complete = allNamespaces;
        List<HelmReleases.Release> releases = new ArrayList<>();
        int bytes = 0;
        for (Revision revision : latest.values()) {
            HelmReleases.Release release = revision.release();
            if (release == null || bytes > MAX_REPORTED_BYTES) {
                complete = false;
            } else if (release.kubeVersion() != null || !release.apis().isEmpty()) {
                releases.add(release);
                bytes += Json.MAPPER.writeValueAsBytes(release).length;
            }
        }
        return new HelmReleases(complete, releases);
    }

    static Revision revision(JsonNode secret) {
        String namespace = ObjectJson.text(secret, "/metadata/namespace");
        String name = ObjectJson.text(secret, "/metadata/labels/name");
        String number = ObjectJson.text(secret, "/metadata/labels/version");
        return new Revision(
                namespace + "/" + name,
                number.matches("\\d{1,18}") ? Long.parseLong(number) : 0,
                decode(ObjectJson.text(secret, "/data/release"))
                        .map(release -> summaryOf(namespace, name, release))
                        .orElse(null));
    }

    /** Helm encodes the release in base64, and the API does so again. Old releases are not compressed. */
    private static Optional<JsonNode> decode(String data) {
        try {
            byte[] stored = Base64.getDecoder().decode(Base64.getDecoder().decode(data));
            boolean compressed = stored.length > 1 && stored[0] == (byte) 0x1f && stored[1] == (byte) 0x8b;
            InputStream raw = new ByteArrayInputStream(stored);
            try (InputStream json = compressed ? new GZIPInputStream(raw) : raw) {
                return Optional.of(Json.MAPPER.readTree(json.readNBytes(MAX_UNPACKED_BYTES)))
                        .filter(JsonNode::isObject);
            }
        } catch (IOException | IllegalArgumentException | JacksonException e) {
            // The exception's message may quote the release.
            return Optional.empty();
        }
    }

    private static HelmReleases.Release summaryOf(String namespace, String name, JsonNode release) {
        String range = ObjectJson.text(release, "/chart/metadata/kubeVersion");
        return new HelmReleases.Release(
                namespace,
                name,
                MessageText.excerpt(
                        ObjectJson.text(release, "/chart/metadata/name") + " "
                                + ObjectJson.text(release, "/chart/metadata/version"),
                        MAX_TEXT),
                range.isBlank() ? null : MessageText.excerpt(range, 5 * MAX_TEXT),
                NEXT_DOCUMENT
                        .splitAsStream(ObjectJson.text(release, "/manifest"))
                        .flatMap(document -> apiOf(document).stream())
                        .distinct()
                        .limit(MAX_APIS)
                        .toList());
    }

    private static Optional<String> apiOf(String document) {
        Matcher version = API_VERSION.matcher(document);
        Matcher kind = KIND.matcher(document);
        return version.find() && kind.find() ? Optional.of(version.group(1) + "/" + kind.group(1)) : Optional.empty();
    }
}

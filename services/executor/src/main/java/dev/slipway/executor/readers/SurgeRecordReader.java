package dev.slipway.executor.readers;

import dev.slipway.contracts.Json;
import dev.slipway.executor.eviction.SurgeFacts;
import dev.slipway.executor.eviction.SurgeRecord;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Reads the annotation of a pod that a drain takes out of its ReplicaSet. */
public final class SurgeRecordReader {

    private static final Pattern NAME = Pattern.compile("[a-z0-9](?:[a-z0-9.-]{0,251}[a-z0-9])?");

    private SurgeRecordReader() {}

    /** Anyone who may edit the pod can write the annotation, so one that Slipway could not have written is ignored. */
    public static Optional<SurgeRecord> read(JsonNode pod) {
        String text = ObjectJson.at(pod, "/metadata/annotations")
                .path(SurgeRecord.ANNOTATION)
                .asString("");
        try {
            return Optional.of(text)
                    .filter(json -> !json.isEmpty())
                    .map(json -> Json.MAPPER.readValue(json, SurgeRecord.class))
                    .filter(surge -> surge.podUid().equals(ObjectJson.text(pod, "/metadata/uid"))
                            && surge.replicaSet().endsWith("-" + surge.podTemplateHash())
                            && Stream.of(surge.replicaSet(), surge.replicaSetUid(), surge.podTemplateHash())
                                    .allMatch(NAME.asMatchPredicate()));
        } catch (JacksonException malformed) {
            return Optional.empty();
        }
    }

    /** Returns the annotation for a pod of a Deployment that is still in its ReplicaSet. */
    public static Optional<SurgeRecord> describe(JsonNode pod, int minAvailable) {
        return PodReader.controllerOf(pod)
                .map(owner -> new SurgeRecord(
                        ObjectJson.text(pod, "/metadata/uid"),
                        ObjectJson.text(owner, "/name"),
                        ObjectJson.text(owner, "/uid"),
                        ObjectJson.at(pod, "/metadata/labels")
                                .path(SurgeFacts.HASH_LABEL)
                                .asString(""),
                        minAvailable));
    }
}

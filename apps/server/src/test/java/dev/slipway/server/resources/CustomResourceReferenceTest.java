package dev.slipway.server.resources;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Json;
import dev.slipway.formats.rollout.RolloutWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Derives the CustomResourceDefinitions from the files' JSON Schemas, which are generated from the records. */
class CustomResourceReferenceTest {
    private static final String OUTLINE = """
        {"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
         "metadata": {"name": "PLURAL.slipway.dev", "annotations": {"helm.sh/resource-policy": "keep"}},
         "spec": {"group": "slipway.dev", "scope": "Namespaced", "names": {"kind": "KIND", "plural": "PLURAL", "categories": ["slipway"]},
          "versions": [{"name": "v1", "served": true, "storage": true, "subresources": {"status": {}},
           "additionalPrinterColumns": [
            {"name": "Phase", "type": "string", "jsonPath": ".status.phase"},
            {"name": "Progress", "type": "string", "jsonPath": ".status.progress"},
            {"name": "Reason", "type": "string", "jsonPath": ".status.conditions[?(@.type=='Ready')].reason"},
            {"name": "Id", "type": "string", "jsonPath": ".status.id"},
            {"name": "Age", "type": "date", "jsonPath": ".metadata.creationTimestamp"},
            {"name": "Message", "type": "string", "priority": 1, "jsonPath": ".status.conditions[?(@.type=='Ready')].message"}],
           "schema": {"openAPIV3Schema": {"type": "object", "required": ["spec"], "properties": {
            "status": {"type": "object", "default": {"observedGeneration": -1}, "properties": {
             "observedGeneration": {"type": "integer", "format": "int64"},
             "phase": {"type": "string"}, "id": {"type": "string"}, "progress": {"type": "string"},
             "conditions": {"type": "array", "items": {"type": "object", "required": ["type", "status"], "properties": {
              "type": {"type": "string"}, "status": {"type": "string"}, "reason": {"type": "string"}, "message": {"type": "string"},
              "observedGeneration": {"type": "integer", "format": "int64"},
              "lastTransitionTime": {"type": "string", "format": "date-time"}}}}}}}}}}]}}""";

    @Test
    void theProgramAndTheChartHaveTheDefinitionsOfTheRecords() throws IOException {
        List<Map<String, Object>> documents = new ArrayList<>();
        for (ResourceKind kind : ResourceKind.values()) {
            documents.add(Json.MAPPER
                    .readerForMapOf(Object.class)
                    .readValue(definition(kind).toString()));
        }
        String expected = "# Generated from the records by CustomResourceReferenceTest. Do not edit.\n"
                + RolloutWriter.yaml(documents);
        for (String file : List.of(
                "src/main/resources/dev/slipway/server/resources/crds.yaml", "../../helm/slipway/files/crds.yaml")) {
            if (Boolean.getBoolean("schemas.write")) {
                Files.writeString(Path.of(file), expected);
            }
            assertThat(Path.of(file)).as("-Dschemas.write renews it").hasContent(expected);
        }
    }

    private static ObjectNode definition(ResourceKind kind) {
        JsonNode file = Json.MAPPER.readTree(Path.of(
                "../../contracts",
                kind.kind().replaceAll("(?<=.)(?=[A-Z])", "-").toLowerCase(Locale.ROOT) + ".schema.json"));
        var definition = (ObjectNode)
                Json.MAPPER.readTree(OUTLINE.replace("PLURAL", kind.plural()).replace("KIND", kind.kind()));
        definition
                .withObject("/spec/versions/0/schema/openAPIV3Schema/properties")
                .set("spec", structural(file.at("/properties/spec"), file));
        return definition;
    }

    /**
     * Unknown fields are preserved. The API server would otherwise drop a misspelt {@code selector} for any client that
     * is not strict, and the rollout would take every node. Slipway refuses them in the status, as it does wrong values.
     */
    private static ObjectNode structural(JsonNode schema, JsonNode file) {
        if (schema.has("$ref")) {
            return structural(file.at(schema.get("$ref").asString().substring(1)), file);
        }
        ObjectNode result = Json.MAPPER.createObjectNode();
        if (schema.has("oneOf")) {
            schema.get("oneOf")
                    .forEach(choice -> result.withObject("properties")
                            .setAll(structural(choice, file).withObject("properties")));
            result.putArray("required").add("type");
            return result.put("type", "object").put("x-kubernetes-preserve-unknown-fields", true);
        }
        JsonNode type = schema.path("type");
        if (type.isArray()) {
            return result.put(
                    type.toString().contains("integer")
                            ? "x-kubernetes-int-or-string"
                            : "x-kubernetes-preserve-unknown-fields",
                    true);
        }
        result.put("type", type.isMissingNode() ? "string" : type.asString());
        if (schema.has("items")) {
            result.set("items", structural(schema.get("items"), file));
        } else if (schema.path("additionalProperties").isObject()) {
            result.set("additionalProperties", structural(schema.get("additionalProperties"), file));
        } else if (result.get("type").asString().equals("object")) {
            result.put("x-kubernetes-preserve-unknown-fields", true);
        }
        if (schema.has("required")) {
            result.set("required", schema.get("required"));
        }
        schema.path("properties")
                .properties()
                .forEach(field ->
                        result.withObject("properties").set(field.getKey(), structural(field.getValue(), file)));
        return result;
    }
}

package dev.slipway.simulator.api;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.StatusBuilder;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ObjectNode;

/** Handles every request for a resource, except watches. The caller must hold the cluster's lock. */
final class ResourceHandler {

    private static final String MERGE_PATCH = "application/merge-patch+json";

    /** A real API server expires Events after an hour. Here each namespace keeps its latest ones. */
    static final int MAX_EVENTS = 100;

    private final ObjectStore store;

    ResourceHandler(ObjectStore store) {
        this.store = store;
    }

    ApiResponse answer(ApiRequest request) {
        var writes = new WriteRules(store, request.isDryRun());
        return request.name().isEmpty() ? onCollection(request, writes) : onObject(request, writes);
    }

    private ApiResponse onCollection(ApiRequest request, WriteRules writes) {
        if (request.kind() == ResourceKind.SELFSUBJECTACCESSREVIEWS
                && request.method().equals("POST")) {
            // The cluster's only token may do anything.
            request.body().putObject("status").put("allowed", true);
            return ApiResponse.json(201, request.body().toString());
        }
        if (request.kind() == ResourceKind.SELFSUBJECTRULESREVIEWS
                && request.method().equals("POST")) {
            ObjectNode rule = request.body()
                    .putObject("status")
                    .put("incomplete", false)
                    .putArray("resourceRules")
                    .addObject();
            List.of("verbs", "apiGroups", "resources")
                    .forEach(field -> rule.putArray(field).add("*"));
            return ApiResponse.json(201, request.body().toString());
        }
        return switch (request.method()) {
            case "GET" ->
                ListPage.of(request, selected(request), store.version()).response();
            case "POST" -> create(request, writes);
            case "DELETE" -> deleteAll(request, writes);
            default -> throw notAllowed(request);
        };
    }

    private ApiResponse onObject(ApiRequest request, WriteRules writes) {
        StoredObject current = store.get(request.kind(), request.namespace(), request.name());
        String action = (request.method() + " " + request.subresource()).strip();
        if (request.kind() == ResourceKind.PODS && action.equals("GET log")) {
            return log(current, request.number("tailLines", Long.MAX_VALUE));
        }
        if (request.kind() == ResourceKind.PODS && action.equals("POST eviction")) {
            WriteRules.checkPreconditions(current, request.deleteOptions());
            new DisruptionController(store).checkEviction(current.as(Pod.class));
            writes.delete(current, request.deleteOptions());
            return ApiResponse.json(
                    201,
                    ApiJson.MODELS.asJson(new StatusBuilder()
                            .withStatus("Success")
                            .withCode(201)
                            .build()));
        }
        StoredObject result = switch (action) {
            case "GET", "GET status" -> current;
            case "PUT" -> writes.update(current, checked(current.kind(), request.body()));
            case "PUT status" -> writes.updateStatus(current, checked(current.kind(), request.body()));
            case "PATCH" -> writes.update(current, patched(current, request));
            case "PATCH status" -> writes.updateStatus(current, patched(current, request));
            case "DELETE" -> writes.delete(current, request.deleteOptions());
            default -> throw notAllowed(request);
        };
        return ApiResponse.json(200, result.json());
    }

    private ApiResponse create(ApiRequest request, WriteRules writes) {
        StoredObject created =
                writes.create(request.kind(), request.namespace(), checked(request.kind(), request.body()));
        if (request.kind() == ResourceKind.EVENTS) {
            store.list(ResourceKind.EVENTS, request.namespace()).stream()
                    .sorted(Comparator.comparingLong(StoredObject::version).reversed())
                    .skip(MAX_EVENTS)
                    .forEach(store::remove);
        }
        return ApiResponse.json(201, created.json());
    }

    private List<StoredObject> selected(ApiRequest request) {
        return store.list(request.kind(), request.namespace()).stream()
                .filter(request.selection())
                .toList();
    }

    private ApiResponse deleteAll(ApiRequest request, WriteRules writes) {
        List<StoredObject> deleted = selected(request).stream()
                .map(object -> writes.delete(object, request.deleteOptions()))
                .toList();
        return new ListPage(request.kind(), deleted, store.version(), "").response();
    }

    private static ApiResponse log(StoredObject pod, long tailLines) {
        List<String> lines = PodPredicates.log(pod.as(Pod.class)).lines().toList();
        return new ApiResponse(
                200,
                "text/plain",
                lines.stream()
                        .skip(Math.max(0, lines.size() - tailLines))
                        .map(line -> line + "\n")
                        .collect(Collectors.joining()));
    }

    private static ObjectNode patched(StoredObject current, ApiRequest request) {
        if (!request.contentType().startsWith(MERGE_PATCH)) {
            throw new ApiFailure(
                    415,
                    "UnsupportedMediaType",
                    "the simulator takes only " + MERGE_PATCH + ", not " + request.contentType());
        }
        return checked(current.kind(), ApiJson.merge(current.tree(), request.body()));
    }

    /** Rejects an object that lacks a field that the controllers rely on. */
    private static ObjectNode checked(ResourceKind kind, ObjectNode object) {
        String required = switch (kind) {
            case PODS -> "/spec/containers/0/image";
            case JOBS, DAEMONSETS, DEPLOYMENTS, REPLICASETS -> "/spec/template/spec/containers/0/image";
            case PODDISRUPTIONBUDGETS -> "/spec";
            case NAMESPACES, NODES, SECRETS, EVENTS, LEASES, SELFSUBJECTACCESSREVIEWS, SELFSUBJECTRULESREVIEWS ->
                "/metadata";
        };
        if (object.at(required).isMissingNode()) {
            throw new ApiFailure(422, "Invalid", kind.singular + " is invalid: " + required + " is required");
        }
        return object;
    }

    private static ApiFailure notAllowed(ApiRequest request) {
        return new ApiFailure(
                405,
                "MethodNotAllowed",
                "the simulator does not serve " + request.method() + " on " + request.kind().plural + "/"
                        + request.subresource());
    }
}

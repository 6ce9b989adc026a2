package dev.slipway.simulator.api;

import static dev.slipway.simulator.Fixtures.conditionsOf;
import static dev.slipway.simulator.Fixtures.createJobNamespace;
import static dev.slipway.simulator.Fixtures.job;
import static dev.slipway.simulator.Fixtures.named;
import static dev.slipway.simulator.Fixtures.patch;
import static dev.slipway.simulator.Fixtures.pod;
import static dev.slipway.simulator.Fixtures.podsOf;
import static dev.slipway.simulator.Fixtures.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.tuple;

import dev.slipway.simulator.kubelet.SharedClients;
import io.fabric8.kubernetes.api.model.DeletionPropagation;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.api.model.StatusCause;
import io.fabric8.kubernetes.api.model.authorization.v1.SelfSubjectAccessReviewBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobBuilder;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseBuilder;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudgetBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Tests the API without kubelets, so the tests write the pods' status themselves. */
class LightApiTest {

    private static final String PODS = "/api/v1/namespaces/default/pods";

    private final LightApiServer server = LightApiServer.start();
    private final SimulatedApi api = server.add("edge", "v1.33.5+rke2r1");
    private final KubernetesClient client = SharedClients.connect(api.kubeconfig());

    @AfterEach
    void close() {
        client.close();
        server.close();
    }

    @Test
    void eachClusterHasItsOwnIdentityAndToken() {
        String other = server.add("other", "v1.34.3").kubeconfig();
        try (var otherClient = SharedClients.connect(other);
                var stranger = SharedClients.connect(other.replace("/clusters/other", "/clusters/edge"))) {
            assertThat(otherClient
                            .namespaces()
                            .withName("kube-system")
                            .require()
                            .getMetadata()
                            .getUid())
                    .isNotEqualTo(client.namespaces()
                            .withName("kube-system")
                            .require()
                            .getMetadata()
                            .getUid());
            assertThat(otherClient.getKubernetesVersion().getMinor()).isEqualTo("34");
            assertThat(refusal(() -> stranger.nodes().list()).getCode()).isEqualTo(401);
        }
        assertThatThrownBy(() -> server.add("edge", "v1.34.3")).hasMessage("There is already a cluster named edge");
    }

    @Test
    void aNamespaceKeepsOnlyItsLatestEvents() {
        for (int number = 0; number <= ResourceHandler.MAX_EVENTS; number++) {
            client.raw("/api/v1/namespaces/default/events", "POST", "{\"metadata\":{\"name\":\"e" + number + "\"}}");
        }

        assertThat(client.v1().events().inNamespace("default").list().getItems())
                .extracting(event -> event.getMetadata().getName())
                .hasSize(ResourceHandler.MAX_EVENTS)
                .doesNotContain("e0");
    }

    @Test
    void theTokenMayDoAnything() {
        var review = new SelfSubjectAccessReviewBuilder()
                .withNewSpec()
                .withNewResourceAttributes()
                .withVerb("patch")
                .withResource("nodes")
                .endResourceAttributes()
                .endSpec()
                .build();

        assertThat(client.authorization()
                        .v1()
                        .selfSubjectAccessReview()
                        .create(review)
                        .getStatus()
                        .getAllowed())
                .isTrue();
    }

    @Test
    void staleWritesConflict() {
        Lease first = client.resource(new LeaseBuilder()
                        .withMetadata(named("kube-system", "slipway"))
                        .build())
                .create();
        String stale = first.getMetadata().getResourceVersion();
        client.resource(first.edit()
                        .withNewSpec()
                        .withHolderIdentity("a")
                        .endSpec()
                        .build())
                .update();

        assertThat(refusal(() -> client.resource(first).create()).getReason()).isEqualTo("AlreadyExists");
        assertThat(refusal(() -> client.resource(first).update()).getReason()).isEqualTo("Conflict");
        assertThat(refusal(() -> patch(client, first, "{\"metadata\":{\"resourceVersion\":\"" + stale + "\"}}"))
                        .getCode())
                .isEqualTo(409);
        for (var precondition : List.of(Map.of("resourceVersion", stale), Map.of("uid", "another"))) {
            assertThat(refusal(() -> client.raw(
                                    "/apis/coordination.k8s.io/v1/namespaces/kube-system/leases/slipway",
                                    "DELETE",
                                    Map.of("preconditions", precondition)))
                            .getCode())
                    .isEqualTo(409);
        }
    }

    @Test
    void aPatchMergesAndLeavesTheStatusToItsSubresource() {
        Pod pod = create("a", Map.of("keep", "1", "drop", "2"));

        Pod patched = patch(
                client,
                pod,
                "{\"metadata\":{\"labels\":{\"drop\":null,\"add\":\"3\"}},\"status\":{\"phase\":\"Failed\"}}");

        assertThat(patched.getMetadata().getLabels()).isEqualTo(Map.of("keep", "1", "add", "3"));
        assertThat(patched.getStatus().getPhase()).isEqualTo("Pending");
        assertThat(patch(client, pod, "{}").getMetadata().getResourceVersion())
                .isEqualTo(patched.getMetadata().getResourceVersion());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "labelSelector=app%3Dweb | a",
                "labelSelector=app!%3Dweb | b c",
                "labelSelector=app%20in%20(web,db),!tier | a",
                "labelSelector=app%20notin%20(web),app | b",
                "fieldSelector=metadata.name!%3Da,spec.nodeName%3Dworker-1 | b c"
            })
    void listsWhatTheSelectorsSelect(String query, String names) {
        create("a", Map.of("app", "web"));
        create("b", Map.of("app", "db", "tier", "back"));
        create("c", Map.of());

        assertThat(ApiJson.TREES.readTree(client.raw(PODS + "?" + query)).path("items"))
                .map(pod -> ApiJson.text(pod, "/metadata/name"))
                .containsExactly(names.split(" "));
    }

    @Test
    void pagesKeepTheFirstPagesVersionSoThatAWatchMissesNothing() {
        List.of("a", "b", "c").forEach(name -> create(name, Map.of()));
        JsonNode first = ApiJson.TREES.readTree(client.raw(PODS + "?limit=2"));
        create("ab", Map.of());
        JsonNode last = ApiJson.TREES.readTree(
                client.raw(PODS + "?limit=2&continue=" + ApiJson.text(first, "/metadata/continue")));

        assertThat(first.path("items"))
                .map(pod -> ApiJson.text(pod, "/metadata/name"))
                .containsExactly("a", "b");
        assertThat(last.path("items"))
                .map(pod -> ApiJson.text(pod, "/metadata/name"))
                .containsExactly("c");
        assertThat(ApiJson.text(last, "/metadata/continue")).isEmpty();
        assertThat(last.at("/metadata/resourceVersion")).isEqualTo(first.at("/metadata/resourceVersion"));
        assertThat(refusal(() -> client.raw(PODS + "?continue=nonsense")).getCode())
                .isEqualTo(400);
    }

    @Test
    void malformedRequestsAreRefusedAndChangeNothing() {
        assertThat(refusal(() -> client.raw(PODS, "POST", "{")).getCode()).isEqualTo(400);
        assertThat(refusal(() -> client.raw(PODS, "POST", "{\"metadata\":{\"name\":\"a\"}}"))
                        .getCode())
                .isEqualTo(422);
        assertThat(refusal(() -> client.raw(PODS + "?labelSelector=a%20b")).getMessage())
                .contains("'a b'");
        assertThat(refusal(() -> client.resource(job("up", "worker-1", "pull", "example/app:1"))
                                .create())
                        .getMessage())
                .isEqualTo("namespaces \"slipway-system\" not found");
        assertThat(client.pods().inAnyNamespace().list().getItems()).isEmpty();
    }

    @Test
    void aWatchReplaysFromAVersionAndEndsOnABookmark() {
        Pod pod = create("a", Map.of());
        patch(client, pod, "{\"metadata\":{\"labels\":{\"app\":\"web\"}}}");
        patch(client, pod, "{\"metadata\":{\"labels\":{\"more\":\"1\"}}}");
        patch(client, pod, "{\"metadata\":{\"labels\":{\"app\":null}}}");

        assertThat(watch(pod, "&labelSelector=app&allowWatchBookmarks=true&timeoutSeconds=1"))
                .map(event -> ApiJson.text(event, "/type"))
                .containsExactly("ADDED", "MODIFIED", "DELETED", "BOOKMARK");
    }

    @Test
    void aWatchFromAForgottenVersionGets410() {
        Pod pod = create("a", Map.of());
        for (int n = 0; n <= ObjectStore.MAX_CHANGES; n++) {
            patch(client, pod, "{\"metadata\":{\"labels\":{\"n\":\"" + n + "\"}}}");
        }

        assertThat(watch(pod, ""))
                .extracting(event -> ApiJson.text(event, "/type"), event -> ApiJson.text(event, "/object/code"))
                .containsExactly(tuple("ERROR", "410"));
    }

    @Test
    void aPodOnANodeStaysUntilItsDeletionIsFinished() {
        var pod = client.resource(create("a", Map.of()));

        pod.delete();
        assertThat(pod.get().isMarkedForDeletion()).isTrue();

        pod.withGracePeriod(0).delete();
        assertThat(pod.get()).isNull();
    }

    @Test
    void evictionsRespectThePdbAndTheUid() {
        Pod a = setPhase(create("a", Map.of("app", "web")), "Running");
        Pod b = setPhase(create("b", Map.of("app", "web")), "Running");
        createPdb("web");

        assertThat(refusal(() -> evict("a", "another", "")).getCode()).isEqualTo(409);
        evict("b", b.getMetadata().getUid(), "?dryRun=All");
        evict("a", a.getMetadata().getUid(), "");
        Status refusal = refusal(() -> evict("b", b.getMetadata().getUid(), ""));

        assertThat(refusal.getCode()).isEqualTo(429);
        assertThat(refusal.getDetails().getCauses())
                .extracting(StatusCause::getReason, StatusCause::getMessage)
                .containsExactly(tuple(
                        "DisruptionBudget", "The disruption budget web needs 1 healthy pods and has 1 currently"));
        createPdb("second");
        assertThat(refusal(() -> evict("b", b.getMetadata().getUid(), "")).getCode())
                .isEqualTo(500);
    }

    @Test
    void aSuspendedJobHasNoPodUntilItIsResumed() {
        Job job = createJob(builder -> builder.editSpec().withSuspend(true).endSpec());
        assertThat(conditionsOf(client, "up")).containsExactly("Suspended");
        assertThat(podsOf(client, "up")).isEmpty();

        patch(client, job, "{\"spec\":{\"suspend\":false}}");
        Pod pod = podsOf(client, "up").getFirst();
        assertThat(pod.hasOwnerReferenceFor(job)).isTrue();
        assertThat(pod.getMetadata().getLabels())
                .containsEntry(
                        "batch.kubernetes.io/controller-uid", job.getMetadata().getUid());

        setPhase(pod, "Succeeded");
        assertThat(conditionsOf(client, "up")).containsExactly("SuccessCriteriaMet", "Complete");
    }

    @Test
    void aJobCountsFailedPodsEvenOnceTheyAreDeleted() {
        createJob(builder -> builder.editSpec().withBackoffLimit(1).endSpec());

        client.resource(setPhase(podsOf(client, "up").getFirst(), "Failed")).delete();
        assertThat(conditionsOf(client, "up")).isEmpty();

        setPhase(podsOf(client, "up").getFirst(), "Failed");
        assertThat(conditionsOf(client, "up")).containsExactly("FailureTarget", "Failed");
    }

    @Test
    void aJobFailsAtItsDeadline() {
        createJob(builder -> builder.editSpec().withActiveDeadlineSeconds(1L).endSpec());

        soon().until(() -> conditionsOf(client, "up").contains("Failed"));
        assertThat(podsOf(client, "up")).singleElement().matches(Pod::isMarkedForDeletion);
    }

    @Test
    void aJobDeletedInTheForegroundOutlastsItsPods() {
        var job = client.resource(createJob(builder -> builder));

        job.withPropagationPolicy(DeletionPropagation.FOREGROUND).delete();
        assertThat(job.get().isMarkedForDeletion()).isTrue();

        client.resource(podsOf(client, "up").getFirst()).withGracePeriod(0).delete();
        assertThat(job.get()).isNull();
    }

    private Pod create(String name, Map<String, String> labels) {
        return client.resource(pod(name, "worker-1", labels)).create();
    }

    private Job createJob(UnaryOperator<JobBuilder> change) {
        createJobNamespace(client);
        return client.resource(change.apply(job("up", "worker-1", "upgrade", "example/app:1")
                                .edit())
                        .build())
                .create();
    }

    private void createPdb(String name) {
        client.resource(new PodDisruptionBudgetBuilder()
                        .withMetadata(named("default", name))
                        .withNewSpec()
                        .withMinAvailable(new IntOrString(1))
                        .withNewSelector()
                        .addToMatchLabels("app", "web")
                        .endSelector()
                        .endSpec()
                        .build())
                .create();
    }

    private Pod setPhase(Pod pod, String phase) {
        return client.resource(pod.edit()
                        .withNewStatus()
                        .withPhase(phase)
                        .addNewCondition()
                        .withType("Ready")
                        .withStatus(phase.equals("Running") ? "True" : "False")
                        .endCondition()
                        .endStatus()
                        .build())
                .updateStatus();
    }

    private void evict(String pod, String uid, String query) {
        client.raw(
                PODS + "/" + pod + "/eviction" + query,
                "POST",
                Map.of("deleteOptions", Map.of("preconditions", Map.of("uid", uid))));
    }

    private List<JsonNode> watch(Pod from, String query) {
        return client.raw(PODS + "?watch=true&resourceVersion="
                        + from.getMetadata().getResourceVersion() + query)
                .lines()
                .map(ApiJson.TREES::readTree)
                .toList();
    }

    private static Status refusal(Runnable request) {
        return catchThrowableOfType(KubernetesClientException.class, request::run)
                .getStatus();
    }
}

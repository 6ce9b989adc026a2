package dev.slipway.executor.readers;

import dev.slipway.kubernetes.client.ClusterApi;
import dev.slipway.kubernetes.rbac.Permission;
import io.fabric8.kubernetes.api.model.authorization.v1.SelfSubjectAccessReview;
import io.fabric8.kubernetes.api.model.authorization.v1.SelfSubjectAccessReviewBuilder;

/** Asks the API server what Slipway may do. */
public final class AccessReviews {

    private AccessReviews() {}

    public static boolean isGranted(ClusterApi api, Permission permission) {
        String[] parts = permission.resource().split("/", 2);
        SelfSubjectAccessReview review = new SelfSubjectAccessReviewBuilder()
                .withNewSpec()
                .withNewResourceAttributes()
                .withVerb(permission.verb())
                .withGroup(permission.group())
                .withResource(parts[0])
                .withSubresource(parts.length > 1 ? parts[1] : "")
                .withNamespace(permission.namespace())
                .withName(permission.name())
                .endResourceAttributes()
                .endSpec()
                .build();
        return Boolean.TRUE.equals(api.read(
                        "create",
                        "selfsubjectaccessreviews",
                        client -> client.authorization()
                                .v1()
                                .selfSubjectAccessReview()
                                .create(review))
                .getStatus()
                .getAllowed());
    }
}

package dev.slipway.kubernetes.rbac;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.Validation;
import dev.slipway.contracts.spec.JobOptions;
import dev.slipway.contracts.token.Ledger;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.ServiceAccountBuilder;
import io.fabric8.kubernetes.api.model.rbac.ClusterRoleBindingBuilder;
import io.fabric8.kubernetes.api.model.rbac.ClusterRoleBuilder;
import io.fabric8.kubernetes.api.model.rbac.PolicyRule;
import io.fabric8.kubernetes.api.model.rbac.PolicyRuleBuilder;
import io.fabric8.kubernetes.api.model.rbac.RoleBindingBuilder;
import io.fabric8.kubernetes.api.model.rbac.RoleBuilder;
import io.fabric8.kubernetes.api.model.rbac.RoleRef;
import io.fabric8.kubernetes.api.model.rbac.Subject;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The manifest of a ServiceAccount that has the rules of {@link RbacRule} and no others. The acceptance tests run under it.
 *
 * @param account names the ServiceAccount, and ends the names of its roles and their bindings
 * @param surges whether Slipway may start a pod's replacement before it evicts the pod
 * @param deletesPods whether Slipway may delete any pod, which bypasses its PodDisruptionBudget
 * @param jobNamespaces where Jobs may run, beside Slipway's own namespace
 * @param planNamespaces whose Plans Slipway may run in place of system-upgrade-controller
 * @param gateResources what condition gates may list, each as {@code plural.group}
 * @param tokenLifetime of short-lived tokens, which the account may renew; absent for one token that never expires
 */
public record AccessManifest(
        String account,
        Passwords passwords,
        boolean surges,
        boolean deletesPods,
        List<String> jobNamespaces,
        List<String> planNamespaces,
        List<String> gateResources,
        @Nullable Duration tokenLifetime) {
    public static final String DEFAULT_ACCOUNT = "slipway";
    public static final String NAMESPACE = JobOptions.OWN_NAMESPACE;

    private static final String RBAC = "rbac.authorization.k8s.io";
    private static final String MANAGED_BY = "app.kubernetes.io/managed-by";
    private static final String LABEL = "[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?";
    private static final Pattern NAME = Pattern.compile(LABEL);
    private static final Pattern RESOURCE = Pattern.compile(LABEL + "(?:\\." + LABEL + "){0,10}");

    /** What Slipway may do with the Secrets that hold the node passwords. */
    public enum Passwords {
        UNSEEN,
        CHECKED,
        REPAIRED
    }

    public AccessManifest {
        checkAccount(account);
        if (tokenLifetime != null) {
            ShortLivedTokens.checkLifetime(tokenLifetime);
        }
        Stream.concat(jobNamespaces.stream(), planNamespaces.stream())
                .forEach(namespace ->
                        Validation.require(namespace, NAME, "a namespace: expected one like system-upgrade"));
        gateResources.forEach(resource -> Validation.require(
                resource, RESOURCE, "a resource: expected its plural and group, like certificates.cert-manager.io"));
    }

    public static String checkAccount(String account) {
        Validation.require(account, NAME, "a ServiceAccount's name: use up to 63 lower-case letters, digits and '-'");
        if (account.equals("default")) {
            throw new IllegalArgumentException("the ServiceAccount 'default' is Kubernetes' own, and every pod of "
                    + NAMESPACE + " would get its permissions: choose another name");
        }
        return account;
    }

    /** The name of the Secret in which Kubernetes puts the account's token. */
    public static String secretOf(String account) {
        return account + "-token";
    }

    /** Returns the objects in an order in which they can be applied. They are JSON so that callers need no fabric8 type. */
    public List<JsonNode> objects() {
        List<HasMetadata> objects = new ArrayList<>();
        objects.add(new NamespaceBuilder()
                .withNewMetadata()
                .withName(NAMESPACE)
                .addToLabels(MANAGED_BY, "slipway")
                .addToLabels("pod-security.kubernetes.io/enforce", "privileged")
                .endMetadata()
                .build());
        objects.addAll(accountObjects());
        rulesByNamespace().forEach((namespace, rules) -> objects.addAll(roleWithBinding(namespace, rules)));
        KubernetesSerialization serialization = new KubernetesSerialization();
        return objects.stream()
                .map(serialization::asJson)
                .map(Json.MAPPER::readTree)
                .toList();
    }

    private List<HasMetadata> accountObjects() {
        var serviceAccount = new ServiceAccountBuilder().withMetadata(metadata(NAMESPACE, account));
        if (tokenLifetime != null) {
            return List.of(serviceAccount
                    .editMetadata()
                    .addToAnnotations(ShortLivedTokens.ANNOTATION, Long.toString(tokenLifetime.toSeconds()))
                    .endMetadata()
                    .build());
        }
        return List.of(
                serviceAccount.build(),
                new SecretBuilder()
                        .withMetadata(metadata(NAMESPACE, secretOf(account)))
                        .editMetadata()
                        .addToAnnotations("kubernetes.io/service-account.name", account)
                        .endMetadata()
                        .withType("kubernetes.io/service-account-token")
                        .build());
    }

    /** The rules for the whole cluster come first, under the empty string. */
    private Map<String, List<PolicyRule>> rulesByNamespace() {
        List<String> allJobNamespaces = Stream.of(List.of(NAMESPACE), jobNamespaces, planNamespaces)
                .flatMap(List::stream)
                .toList();
        List<PolicyRule> clusterRules = new ArrayList<>();
        clusterRules.add(new PolicyRuleBuilder()
                .withVerbs("get")
                .withApiGroups("")
                .withResources("namespaces")
                .withResourceNames(Stream.concat(Stream.of(Ledger.LEASE_NAMESPACE), allJobNamespaces.stream())
                        .distinct()
                        .toList())
                .build());
        Map<String, List<PolicyRule>> rules = new LinkedHashMap<>(Map.of("", clusterRules));
        Stream.of(RbacRule.values()).filter(this::grants).forEach(rule -> {
            for (String namespace : rule.scope.namespaces(allJobNamespaces, planNamespaces)) {
                rules.computeIfAbsent(namespace, unused -> new ArrayList<>()).add(rule.toPolicyRule());
            }
        });
        for (String resource : gateResources) {
            String[] parts = resource.split("\\.", 2);
            clusterRules.add(new PolicyRuleBuilder()
                    .withVerbs("list")
                    .withApiGroups(parts.length > 1 ? parts[1] : "")
                    .withResources(parts[0])
                    .build());
        }
        if (tokenLifetime != null) {
            rules.computeIfAbsent(NAMESPACE, unused -> new ArrayList<>())
                    .add(new PolicyRuleBuilder()
                            .withVerbs("create")
                            .withApiGroups("")
                            .withResources("serviceaccounts/token")
                            .withResourceNames(account)
                            .build());
        }
        rules.replaceAll((namespace, listed) -> listed.stream().distinct().toList());
        return rules;
    }

    private boolean grants(RbacRule rule) {
        return switch (rule.granted) {
            case ALWAYS -> true;
            case TO_SURGE -> surges;
            case TO_DELETE_PODS -> deletesPods;
            case TO_CHECK_PASSWORDS -> passwords != Passwords.UNSEEN;
            case TO_REPAIR_PASSWORDS -> passwords == Passwords.REPAIRED;
            case NEVER -> false;
        };
    }

    /** The prefix keeps an account such as admin from overwriting a built-in role. Always adding it keeps the names unique. */
    private String roleName() {
        return account.equals(DEFAULT_ACCOUNT) ? account : DEFAULT_ACCOUNT + "-" + account;
    }

    private List<HasMetadata> roleWithBinding(String namespace, List<PolicyRule> rules) {
        Subject subject = new Subject(null, "ServiceAccount", account, NAMESPACE);
        if (namespace.isEmpty()) {
            ObjectMeta metadata = metadata(null, roleName());
            return List.of(
                    new ClusterRoleBuilder()
                            .withMetadata(metadata)
                            .withRules(rules)
                            .build(),
                    new ClusterRoleBindingBuilder()
                            .withMetadata(metadata)
                            .withRoleRef(new RoleRef(RBAC, "ClusterRole", roleName()))
                            .withSubjects(subject)
                            .build());
        }
        ObjectMeta metadata = metadata(namespace, roleName());
        return List.of(
                new RoleBuilder().withMetadata(metadata).withRules(rules).build(),
                new RoleBindingBuilder()
                        .withMetadata(metadata)
                        .withRoleRef(new RoleRef(RBAC, "Role", roleName()))
                        .withSubjects(subject)
                        .build());
    }

    private ObjectMeta metadata(@Nullable String namespace, String name) {
        return new ObjectMetaBuilder()
                .withName(name)
                .withNamespace(namespace)
                .addToLabels(MANAGED_BY, "slipway")
                .addToLabels("slipway.dev/account", account)
                .build();
    }
}

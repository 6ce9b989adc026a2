package dev.slipway.contracts;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;

/**
 * The stable name of the cause of a refusal, a finding, a wait or a failure. Later releases add codes, which this
 * release reads as {@link #UNKNOWN}.
 *
 * <p>docs/reference/reason-codes.md is generated from this file. A line comment names the subject of the constants
 * below it, and each constant needs a Javadoc comment with a paragraph that starts with "Remedy:".
 *
 * <p>Do not reorder the constants. The CLI sorts waivers in this order, so a change would turn the same flags into a
 * different spec.
 */
public enum ReasonCode implements WireName {
    // Requests

    /**
     * The request is malformed, and the message names the field. This includes an unknown field, a spec that still has
     * the placeholder {@code hidden} from a public record, and a command on Kafka that is dated more than 5 minutes
     * ahead. The API also uses this code for a wrong method (HTTP 405), a body over 512 KiB (413) and a body that is
     * not {@code application/json} (415).
     *
     * <p>Remedy: Correct the request and send it again.
     */
    INVALID_REQUEST(Kind.INVALID),

    /**
     * The kubeconfig cannot be parsed, or uses something that Slipway does not accept. In server mode it may not name
     * files or {@code exec} plugins, because the server would read and run them with its own rights.
     *
     * <p>Remedy: Add the cluster with {@code slipway cluster add}, which inlines the files, or use a ServiceAccount
     * from {@code slipway cluster manifest}.
     */
    INVALID_KUBECONFIG(Kind.INVALID),

    /**
     * The API token, OIDC token or web UI session is missing, wrong, expired or revoked.
     *
     * <p>Remedy: Set {@code SLIPWAY_API_TOKEN} to a valid token, or send one as {@code Authorization: Bearer TOKEN}. In
     * the web UI, sign in again.
     */
    API_TOKEN_REFUSED(Kind.UNAVAILABLE),

    /**
     * The caller's role does not allow the request, or the caller is limited to other clusters. It is also the answer
     * to a person whom no OIDC grant matches, and to a form that lacks its session's CSRF token.
     *
     * <p>Remedy: Ask an admin for a role or a cluster selector that allows it. For a form, load the page again.
     */
    FORBIDDEN(Kind.UNAVAILABLE),

    /**
     * The caller or its address has exceeded a rate under {@code slipway.access}, or the caller has used 50,000
     * idempotency keys within a day. Nothing was done.
     *
     * <p>Remedy: Wait for the time in the {@code Retry-After} header and ask again. The CLI does that by itself, up to
     * ten times.
     */
    RATE_LIMITED(Kind.UNAVAILABLE),

    /**
     * No API token has this name.
     *
     * <p>Remedy: Look the name up with {@code slipway api-token list}.
     */
    API_TOKEN_NOT_FOUND(Kind.NOT_FOUND),

    /**
     * The idempotency key was already used for a request with another route, query or body. Spacing and the order of
     * fields do not count as a difference.
     *
     * <p>Remedy: Give each request its own key, and repeat a key only to repeat the same request.
     */
    IDEMPOTENCY_KEY_REUSED(Kind.CONFLICT),

    /**
     * The enrollment ticket is missing, used or expired, or its password has been rotated or revoked. A ticket works
     * once, for an hour by default and for a week at most.
     *
     * <p>Remedy: Get a new one with {@code slipway identity ticket NODE}, and send it as
     * {@code Authorization: Bearer TICKET}.
     */
    TICKET_REFUSED(Kind.UNAVAILABLE),

    /**
     * The HTTP API has no such route.
     *
     * <p>Remedy: Check the URL. The API is under {@code /api/v1}.
     */
    ROUTE_NOT_FOUND(Kind.NOT_FOUND),

    /**
     * No cluster that the caller may see has this name or id, or the cluster is not part of the campaign that the
     * request names.
     *
     * <p>Remedy: Look the name up with {@code slipway cluster list} or {@code slipway campaign show}, or add the
     * cluster with {@code slipway cluster add}.
     */
    CLUSTER_NOT_FOUND(Kind.NOT_FOUND),

    /**
     * No stored rollout has this id, or the rollout belongs to another cluster.
     *
     * <p>Remedy: Look the id up with {@code slipway rollout list}. {@code slipway history} has the events of rollouts
     * that are no longer stored.
     */
    ROLLOUT_NOT_FOUND(Kind.NOT_FOUND),

    /**
     * The cluster, the rollout or the registry has no node with this name. A hold also ends with this code when its
     * Node is deleted.
     *
     * <p>Remedy: Look the name up with {@code slipway cluster show}, {@code slipway rollout show} or
     * {@code slipway identity list}.
     */
    NODE_NOT_FOUND(Kind.NOT_FOUND),

    /**
     * No campaign that the caller may see has this id or name.
     *
     * <p>Remedy: Look it up with {@code slipway campaign list}.
     */
    CAMPAIGN_NOT_FOUND(Kind.NOT_FOUND),

    /**
     * No fleet freeze, denied version or upgrade policy has that id or name.
     *
     * <p>Remedy: Run {@code slipway freeze list}, {@code slipway version list} or {@code slipway policy list}.
     */
    RULE_NOT_FOUND(Kind.NOT_FOUND),

    /**
     * The installation requires a reason for this request, and it has none.
     *
     * <p>Remedy: Give {@code --reason}, or the parameter or field {@code reason}.
     */
    REASON_REQUIRED(Kind.INVALID),

    /**
     * No stored hold has this id. Slipway stores the unfinished holds and each cluster's latest 50 that have ended.
     *
     * <p>Remedy: Look the id up with {@code slipway node holds --all}.
     */
    HOLD_NOT_FOUND(Kind.NOT_FOUND),

    /**
     * Another cluster has this name, or an unfinished campaign has it with a different spec. Names are unique in the
     * whole installation, so the owner may be something that the caller cannot see. The code is also used when two
     * clusters share the name that a request gives.
     *
     * <p>Remedy: Choose another name, or let the campaign finish or abort it. If two clusters share a name, address one
     * by its id and rename it.
     */
    NAME_TAKEN(Kind.CONFLICT),

    /**
     * The cluster is already in the inventory under another name, or it is a copy of one that is. A copy, such as one
     * made from an etcd snapshot or a disk image, has the same {@code kube-system} UID at another address, and none of
     * the system UUIDs of the known cluster's Ready nodes.
     *
     * <p>Remedy: Add the cluster under its existing name to replace its credentials. If a copy has replaced the
     * original, run {@code slipway cluster remove} first. Otherwise manage the copy from another installation or data
     * folder.
     */
    ALREADY_ADDED(Kind.CONFLICT),

    /**
     * The request does not fit the present state, such as resuming a rollout while one of its nodes is failed. With
     * HTTP 410 it means that the work which an idempotency key started is no longer stored.
     *
     * <p>Remedy: Read the message for the state, and check it with {@code slipway status} or {@code slipway history}.
     */
    WRONG_STATE(Kind.CONFLICT),

    /**
     * The cluster cannot be removed, because it has an unfinished rollout.
     *
     * <p>Remedy: Let the rollout finish or abort it. {@code --force} removes the cluster anyway, and leaves any node
     * that is out of service as it is.
     */
    ROLLOUT_UNFINISHED(Kind.CONFLICT),

    /**
     * Too much work is waiting. A cluster takes 10 unfinished rollouts and 1,000 unfinished holds, and only a limited
     * number of requests can be checked at the same time.
     *
     * <p>Remedy: Try again in a moment, or finish, abort or release some of the work.
     */
    QUEUE_FULL(Kind.CONFLICT),

    /**
     * The command came from the topic {@code slipway.commands}, and the setting {@code slipway.commands.allow} lacks a
     * class that it needs. Its dry run is refused too.
     *
     * <p>Remedy: Use the HTTP API. If everyone who can write to the topic may do this, add the class that the message
     * names to the setting.
     */
    COMMAND_NOT_ALLOWED(Kind.INVALID),

    /**
     * On {@code slipway.commands}, one source has exceeded {@code slipway.commands.per-minute}, or all sources together
     * have exceeded three times that rate. The code is also used when 100 commands or 5 rollout starts from that topic
     * are unanswered for one cluster, and when 100 commands wait for the registry.
     *
     * <p>Remedy: Wait a minute or until the earlier commands are answered. Then send the command again under a new id.
     */
    TOO_MANY_COMMANDS(Kind.UNAVAILABLE),

    /**
     * No service handled the command in time. The limit is {@code slipway.gateway.command-timeout} for an HTTP request,
     * and {@code slipway.commands.valid-for} for a command on Kafka.
     *
     * <p>Remedy: Check that the service which the message names is running, and whether the change was made after all.
     * Then send the command again, on Kafka with a new id and time.
     */
    COMMAND_EXPIRED(Kind.UNAVAILABLE),

    /**
     * A part of Slipway is unavailable. The gateway cannot reach Kafka or is shutting down, no replica of a service
     * serves a partition, or a Kafka transaction does not end. The code is also used when the gateway and the inventory
     * have different encryption keys, and when the embedded broker's disk has less than 64 MiB free, in which case no
     * further node is taken out.
     *
     * <p>Remedy: Fix the cause that the message names, and the work continues by itself. A change that you asked for
     * may still take effect, so check before you ask again.
     */
    SERVICE_UNAVAILABLE(Kind.UNAVAILABLE),

    /**
     * The service that the message names has failed, which is a bug. It refuses the command that it was handling. If
     * there was none, it publishes a {@code wait.started} event, which {@code slipway history} shows and
     * {@code slipway status} does not. It retries the cluster every 5 seconds, and other clusters are not affected.
     *
     * <p>Remedy: Find the stack trace in that service's log, and report it.
     */
    INTERNAL_ERROR(Kind.UNAVAILABLE),

    /**
     * A later release of Slipway wrote one of the cluster's state records. This release writes none of that cluster's
     * records, does nothing to its nodes and refuses its commands. Open drain tokens stay in the ledger for a replica
     * of the later release.
     *
     * <p>Remedy: Run the later release again, or restore a backup from before it. Work continues once the record is
     * replaced by one that the service can read.
     */
    LATER_FORMAT(Kind.UNAVAILABLE),

    // Reaching a cluster

    /**
     * Slipway cannot reach the API server, because of the network, a proxy or TLS, or because the server is down. In a
     * campaign's plan it is a warning about clusters that cannot be reached now.
     *
     * <p>Remedy: Nothing is needed while a server restarts. Otherwise check that the API server runs and that the
     * kubeconfig is right.
     */
    CLUSTER_UNREACHABLE(Kind.UNAVAILABLE),

    /**
     * A different cluster answers at this cluster's address.
     *
     * <p>Remedy: Add the cluster again with its new address, or remove it if it no longer exists.
     */
    CLUSTER_REPLACED(Kind.UNAVAILABLE),

    /**
     * The cluster was removed from the inventory while it had unfinished work.
     *
     * <p>Remedy: Add it again with {@code slipway cluster add}, and the work continues.
     */
    CLUSTER_REMOVED(Kind.UNAVAILABLE),

    /**
     * The cluster refused the kubeconfig's token or certificate, or its {@code exec} plugin failed. The code is also
     * used when a service lacks the encryption key of the stored credentials or of unfinished work. A rollout waits
     * meanwhile.
     *
     * <p>Remedy: Add the cluster again under its name with valid credentials. For a missing key, add it to
     * {@code slipway.previous-encryption-keys}. If it is lost, add its id to {@code slipway.lost-encryption-key-ids}
     * and abort the work.
     */
    CREDENTIALS_REFUSED(Kind.UNAVAILABLE),

    /**
     * RBAC denies something that Slipway needs, and the message names the verb and the resource. In the preflight this
     * is a blocker. As an identity finding it means that Secrets or Events cannot be watched.
     *
     * <p>Remedy: Grant the permission, or use another kubeconfig. {@code slipway cluster manifest} prints the roles
     * that Slipway needs.
     */
    PERMISSION_MISSING(Kind.UNAVAILABLE),

    /**
     * The API server answered with some other error, or what answers at its address is not a Kubernetes API server.
     *
     * <p>Remedy: Read the status and the text in the message, and check the server in the kubeconfig.
     */
    API_ERROR(Kind.UNAVAILABLE),

    // Preflight checks

    /**
     * Blocker: the selector matches no node, or a campaign's selector matches no cluster. For a rollout from a file it
     * is only a warning.
     *
     * <p>Remedy: Compare the selector with {@code kubectl get nodes --show-labels} or {@code slipway cluster list}.
     */
    NOTHING_SELECTED(Kind.INVALID),

    /**
     * Blocker: a server, or every node, is newer than the target. If the check is waived, those nodes are left alone.
     *
     * <p>On K3s, a node is also refused before its cordon if its installed binary has a higher version than the target,
     * because the upgrade image would refuse it. The rollout then pauses.
     *
     * <p>Remedy: Choose a version that is no lower than what the nodes have. Going back takes a snapshot from before
     * the upgrade.
     */
    DOWNGRADE(Kind.UNSAFE),

    /**
     * Blocker: a node would cross more than one minor version in one step.
     *
     * <p>Remedy: Give {@code --route} to follow the upgrade path that the message shows, or upgrade one minor at a
     * time.
     */
    SKIPPED_MINOR(Kind.UNSAFE),

    /**
     * Blocker: the target is for another distribution than a node runs, such as an RKE2 version for a K3s node, or it
     * lacks a suffix such as {@code +rke2r1}. A campaign is refused if it has no version for one of its distributions,
     * or one upgrade image for both. For a restart or a certificate rotation it is a warning that a node seems to run
     * neither RKE2 nor K3s.
     *
     * <p>Remedy: Give the version with its suffix, or a channel's name. For a mixed campaign, give a version for each
     * distribution. Leave other nodes out with {@code --selector}.
     */
    WRONG_DISTRIBUTION(Kind.UNSAFE),

    /**
     * Blocker: the distribution is neither RKE2 nor K3s, so it has no stock upgrade image, and none was given.
     *
     * <p>Remedy: Name an image that upgrades a node with {@code --image}.
     */
    IMAGE_REQUIRED(Kind.UNSAFE),

    /**
     * Blocker: a node runs Windows, or reports no kubelet version that can be read.
     *
     * <p>A restart or a certificate rotation also pauses before the cordon of a node that has no active systemd service
     * named {@code rke2-server}, {@code rke2-agent}, {@code k3s} or {@code k3s-agent}.
     *
     * <p>Remedy: Leave the node out with a selector such as {@code kubernetes.io/os=linux}, or with
     * {@code slipway rollout skip}. If Slipway's script could not run at all, abort and give an {@code --image} that
     * has {@code sh} and {@code chroot}.
     */
    UNSUPPORTED_NODE(Kind.UNSAFE),

    /**
     * Blocker: a worker would become newer than an API server that is not selected or that has no Node. It is also a
     * default gate, which is closed while a server without a Node is older than the first worker would be.
     *
     * <p>Remedy: Include the servers in the rollout. Upgrade a server that has no Node by hand first, because no Job
     * can reach it.
     */
    API_SERVER_BEHIND(Kind.UNSAFE),

    /**
     * Blocker: a node is down before the rollout starts. With a waiver the rollout starts, but that node still counts
     * against the node budget. As a wait, it means that a node or one of its control-plane pods has yet to become
     * Ready.
     *
     * <p>Remedy: Repair the node. {@code --skip-unready} leaves out workers that are down, but never servers. During a
     * rollout, {@code slipway rollout skip} leaves the node out.
     */
    NODE_UNHEALTHY(Kind.UNSAFE),

    /**
     * Blocker: a drain would evict a pod that no controller would bring back. With {@code --evict-unmanaged} it is a
     * warning. A waiver only lets the rollout start, and the drain still waits for the pod.
     *
     * <p>Remedy: Remove the pod, let it go with {@code --evict-unmanaged} or {@code --evict-pods}, or keep it on its
     * node with {@code --leave-pods}.
     */
    UNMANAGED_PODS(Kind.UNSAFE),

    /**
     * Blocker: a drain would delete a pod's emptyDir data. With {@code --delete-emptydir-data} it is a warning. A
     * waiver only lets the rollout start, and the drain still waits for the pod.
     *
     * <p>Unless {@code --protect-emptydir} is given, a pod is exempt if it is in {@code kube-system}, or has the
     * annotation {@code slipway.dev/drain: evict} or {@code cluster-autoscaler.kubernetes.io/safe-to-evict: "true"}. It
     * is also exempt if each of its emptyDir volumes is in memory or is listed in
     * {@code cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes}. A pod that has finished never blocks.
     *
     * <p>Remedy: Let the data go with {@code --delete-emptydir-data}, {@code --evict-pods} or one of the annotations,
     * or keep the pod on its node with {@code --leave-pods}. Rook, CloudNativePG and KubeVirt use emptyDir volumes for
     * scratch files, so their clusters need one of these.
     */
    EMPTYDIR_DATA(Kind.UNSAFE),

    /**
     * Blocker: the server does not allow this image, or does not allow it with this command or input. A Job is root on
     * its node, so by default server mode runs only the stock upgrade images and Slipway's own scripts.
     *
     * <p>Remedy: The server's operator can allow it with {@code slipway serve --allow-image} or the settings under
     * {@code slipway.jobs}.
     */
    IMAGE_NOT_ALLOWED(Kind.UNSAFE),

    /**
     * Blocker: a namespace, ServiceAccount, Secret, ConfigMap or PriorityClass that the Jobs name does not exist. Where
     * Slipway runs Plan objects, it means that their CustomResourceDefinition is missing.
     *
     * <p>Remedy: Create the object, or name the right namespace with {@code --job-namespace}. Keep the Plan CRD when
     * you remove system-upgrade-controller.
     */
    OBJECT_MISSING(Kind.UNSAFE),

    /**
     * Blocker: the channel's URL, or a redirect from it, names a host that this server may not ask.
     *
     * <p>Remedy: The server's operator can allow the host with {@code slipway serve --allow-channel-host} or the
     * setting {@code slipway.channels.allowed-hosts}.
     */
    CHANNEL_NOT_ALLOWED(Kind.UNSAFE),

    /**
     * Blocker: the channel does not exist or names no version, or an upgrade path passes through a minor of which no
     * release is known.
     *
     * <p>Remedy: Check the channel's name, give an exact version, or list the channel in {@code --channels-file}.
     */
    CHANNEL_NOT_FOUND(Kind.NOT_FOUND),

    /**
     * Blocker: the channel server cannot be reached.
     *
     * <p>Remedy: Try again, and check {@code HTTPS_PROXY}, {@code HTTP_PROXY} and {@code NO_PROXY} where the executor
     * runs. Without internet access, give an exact version or {@code --channels-file}.
     */
    CHANNEL_UNREACHABLE(Kind.UNAVAILABLE),

    /**
     * Warning: a node has the label that marks it as done, although it runs an older version. Slipway does not touch
     * it.
     *
     * <p>Remedy: To upgrade the node, remove the label with the {@code kubectl label} command that the finding gives.
     */
    LABELLED_DONE(Kind.PROGRESS),

    /**
     * Warning: the cluster has only one or two etcd members, or one API server, so the Kubernetes API is briefly
     * unavailable while a server restarts. Workloads keep running.
     *
     * <p>Remedy: Choose a time at which nothing needs the API. Three servers avoid the outage.
     */
    API_OUTAGE_EXPECTED(Kind.PROGRESS),

    /**
     * Warning: a worker is already newer than the target. Slipway does not touch it.
     *
     * <p>Remedy: Upgrade the servers at least that far, because no worker should be newer than they are.
     */
    AHEAD_OF_TARGET(Kind.PROGRESS),

    /**
     * Warning: a node is already cordoned, and stays so after the rollout. If the cluster's policy limits how many
     * workers may be out, a cordoned worker counts against that limit.
     *
     * <p>Remedy: If the cordon is a leftover, lift it with {@code kubectl uncordon}.
     */
    ALREADY_CORDONED(Kind.PROGRESS),

    /**
     * Warning: the cluster's policy allows fewer workers out at once than the rollout asks for. The policy wins.
     *
     * <p>Remedy: Accept the slower rollout, or raise the limit with {@code slipway cluster set --max-workers-out}.
     */
    CONCURRENCY_CAPPED(Kind.PROGRESS),

    /**
     * Warning: a server is going to restart, and the Addon {@code kube-system/cluster-agent} names a
     * {@code server/manifests/rancher/cluster-agent.yaml} that is not empty. Rancher writes that file with a
     * registration token on the clusters that it provisions, and a server applies it at every start. If the cluster has
     * since been removed from Rancher and imported again, each restart puts the dead token back, and Rancher reports
     * "Cluster agent is not connected".
     *
     * <p>Slipway does not look on the host, and the Addon outlives its file, so the warning can outlast its cause.
     *
     * <p>Remedy: If Rancher still provisions the cluster, upgrade it there. Otherwise remove the file on each server or
     * create {@code cluster-agent.yaml.skip} beside it, and import the cluster again. Do not use {@code --disable},
     * which deletes the agent.
     */
    RANCHER_AGENT_MANIFEST(Kind.PROGRESS),

    /**
     * Blocker: an etcd member is down or is not a healthy voter, so taking out another could cost the quorum. It is
     * only a warning if the rollout has no server to do.
     *
     * <p>Remedy: Repair the member, or remove it from the cluster, before you touch another server.
     */
    ETCD_UNHEALTHY(Kind.UNSAFE),

    /**
     * Blocker: a node that is not part of the rollout would be more than three minors away from the API servers, or
     * more than one if it is an API server itself.
     *
     * <p>Remedy: Upgrade that node first, or widen the selector.
     */
    VERSION_SKEW(Kind.UNSAFE),

    /**
     * Blocker: the target, or a hop of its upgrade path, is on the deny list of the version rules. A running rollout
     * pauses once its version is added to the list. A denial by {@code slipway version deny} cannot be waived.
     *
     * <p>Remedy: Choose another version. Abort a paused rollout, or take the version off the list and run
     * {@code slipway rollout resume}.
     */
    VERSION_DENIED(Kind.UNSAFE),

    /**
     * Blocker: the upgrade misses a required intermediate version. Every etcd member has to run etcd 3.5.26 or a later
     * 3.5 before any gets 3.6, and 3.6.11 or a later 3.6 before any gets 3.7. This applies within a Kubernetes minor
     * too, and only to nodes with the etcd role. Your own version rules can require further releases before a node
     * leaves its minor.
     *
     * <p>A campaign cannot see which nodes are etcd members. So an etcd rule refuses it only for an RKE2 cluster whose
     * nodes all run one version, and is otherwise a warning that the cluster's own rollout settles.
     *
     * <p>Remedy: Give {@code --route} to follow the upgrade path that the finding shows, or upgrade to the intermediate
     * version first. If no known release will do, add one with {@code --version-rules}.
     */
    STOP_OVER_REQUIRED(Kind.UNSAFE),

    /**
     * Blocker: the target no longer serves an API that appears in the metric
     * {@code apiserver_requested_deprecated_apis}. That metric covers only the API server that answered, since it last
     * started. From v1.24 to v1.25 the check names PodSecurityPolicies even if nothing of yours uses them, because RKE2
     * itself does.
     *
     * <p>Remedy: Move the clients to the API's successor, or PodSecurityPolicies to Pod Security admission. Then waive
     * the check, since the metric remembers old requests.
     */
    REMOVED_API_IN_USE(Kind.UNSAFE),

    /**
     * Blocker: a server-side dry run of the first node's Job, or of its pod, was refused. Until the namespace
     * {@code slipway-system} exists, the Job is tried in {@code default}, and a refusal there is only a warning. If the
     * user may not create pods, the namespace's Pod Security label is used in place of the pod's dry run.
     *
     * <p>It is also a warning for RKE2's CIS profile up to v1.24, which admits privileged pods only in
     * {@code kube-system}. An administrator's dry run does not show that.
     *
     * <p>Remedy: Let the admission policy allow privileged pods in the Jobs' namespace, or name another namespace with
     * {@code --job-namespace}. For the CIS profile, give {@code --job-namespace kube-system}.
     */
    ADMISSION_DENIED(Kind.UNSAFE),

    /**
     * Blocker: system-upgrade-controller is installing RKE2 or K3s, or has a Plan with the same name as one in the
     * input. For its other Plans this is a warning. A node in a Plan's {@code applying} list counts as out and is not
     * touched, but the controller does not do the same for Slipway's nodes. Where Slipway runs the Plan objects, it
     * leaves them alone while the controller runs.
     *
     * <p>Remedy: Let the controller's Jobs end, and scale its Deployment to 0.
     */
    CONTROLLER_RUNNING(Kind.UNSAFE),

    /**
     * Warning: kured is installed and is not locked by hand. A node in kured's lock counts as out and is not touched,
     * but kured does not wait for Slipway.
     *
     * <p>Remedy: Lock kured for the time of the rollout, by setting the annotation {@code weave.works/kured-node-lock}
     * on its DaemonSet with the command that the finding gives.
     */
    KURED_RUNNING(Kind.PROGRESS),

    /**
     * Blocker for an upgrade: Rancher's own upgrade Plans are in the cluster, or Rancher provisions it and would
     * install its own version again. For any other imported cluster it is a warning, because only Rancher knows whether
     * it manages the version.
     *
     * <p>Remedy: For an imported cluster, annotate its {@code clusters.management.cattle.io} object in Rancher with
     * {@code rancher.io/imported-cluster-version-management=false}, and wait until Rancher's Plans are gone. Upgrade a
     * provisioned cluster in Rancher, or follow the hand-over steps in the finding.
     */
    RANCHER_OWNS_VERSION(Kind.UNSAFE),

    /**
     * Blocker for an upgrade: the cluster has the label {@code slipway.dev/version-owner}, which discovery sets if
     * Cluster API or Rancher owns its version. The owner would install its own version again.
     *
     * <p>Remedy: Upgrade the cluster through its owner. If you have taken the version out of the owner's hands, give the
     * cluster's Secret the label {@code slipway.dev/version-owner=none}.
     */
    VERSION_OWNED_ELSEWHERE(Kind.UNSAFE),

    /**
     * Blocker in standalone mode: a Slipway server has worked on this cluster, and its maintenance windows, freezes and
     * limits cannot be seen from here. A server leaves the annotation {@code slipway.dev/served-by} on the Lease
     * {@code kube-system/slipway}. A standalone rollout that is already under way pauses before its next node, and a hold
     * fails.
     *
     * <p>Remedy: Work through that server with {@code SLIPWAY_URL}. If it no longer manages the cluster, remove the
     * annotation.
     */
    MANAGED_ELSEWHERE(Kind.UNSAFE),

    /**
     * Warning: the kubeconfig goes through Rancher's proxy at {@code /k8s/clusters/}. That connection is lost whenever
     * Rancher's agent is drained or cannot reconnect.
     *
     * <p>Remedy: Use the cluster's authorized endpoint, or a server's own kubeconfig.
     */
    RANCHER_PROXY(Kind.PROGRESS),

    /**
     * Blocker: {@code --snapshot} was given for a rollout that includes servers, and Slipway cannot take or confirm a
     * snapshot on this cluster. The causes are those of {@code no-snapshot}.
     *
     * <p>Remedy: Back the datastore up yourself, and leave out {@code --snapshot}.
     */
    SNAPSHOT_UNAVAILABLE(Kind.UNSAFE),

    /**
     * Warning: a check could not be made in full. Either the user may not read what it needs, such as KubeVirt's
     * {@code virtualmachineinstances} and {@code kubevirts}, or the target is newer than the release catalogue. Such a
     * target is judged as if it contained what the nearest listed release does.
     *
     * <p>Remedy: Grant the permission that the finding names. For a new release, read its release notes and add it to
     * the catalogue with {@code --version-rules}.
     */
    CHECK_INCOMPLETE(Kind.PROGRESS),

    /**
     * Blocker for every rollout and hold: a server is older than Kubernetes 1.22. Such API servers have no
     * {@code policy/v1} Eviction, and run a suspended Job at once. Where no server has a Node, the kubelets' versions
     * decide.
     *
     * <p>Remedy: Upgrade the cluster to 1.22 by hand or with system-upgrade-controller first.
     */
    VERSION_UNSUPPORTED(Kind.UNSAFE),

    /**
     * The target was built in an earlier month than the release that a node runs, or than a hop of the upgrade path.
     * All minors get their patches together, so a higher version can be the older build.
     *
     * <p>For K3s this is a blocker, because its upgrade image refuses such a build. Each K3s node's installed binary is
     * also checked before its cordon, and a refusal there pauses the rollout. For RKE2 it is a warning, because etcd
     * and the bundled add-ons may go back to older versions. After a hop of an upgrade path it is a blocker for both.
     *
     * <p>Remedy: Choose a later patch of the target's minor. The finding names the first one that is recent enough.
     */
    TARGET_BUILT_EARLIER(Kind.UNSAFE),

    /**
     * Warning: a node would get a change that the release catalogue lists as breaking some clusters. Slipway could not
     * tell whether this cluster is affected. The built-in hazards are the removal of the profiles {@code cis-1.5} and
     * {@code cis-1.6} in RKE2 v1.25, containerd 2 with a copied {@code config.toml.tmpl}, cgroup v1 hosts with
     * Kubernetes 1.35, and changes to bundled charts. Where a host's facts or the cluster's charts are known, a
     * finding about them takes this one's place.
     *
     * <p>Remedy: Check whether the hazard that the finding describes applies to the cluster, and deal with it before
     * the upgrade.
     */
    RELEASE_HAZARD(Kind.PROGRESS),

    /**
     * Warning: no snapshot will be taken before the first server. The cluster has an external datastore, lacks the
     * resource {@code ETCDSnapshotFile} or has no server Node, or {@code --no-snapshot} was given. A rollout of workers
     * alone needs no snapshot.
     *
     * <p>Remedy: Back the datastore up yourself first, because the servers have no other way back.
     */
    NO_SNAPSHOT(Kind.PROGRESS),

    /**
     * Warning: the kubeconfig's address leads to one of several API servers, and that server is going to restart.
     * Slipway cannot reach the cluster meanwhile, and does that server after the others like it.
     *
     * <p>Remedy: Use an address in front of all the servers, such as a load balancer's.
     */
    SINGLE_SERVER_ADDRESS(Kind.PROGRESS),

    /**
     * Warning: an API server has no Node, and its version cannot be read from where Slipway runs.
     *
     * <p>Remedy: Make sure that it already runs the target, because no worker may be newer than it is.
     */
    SERVER_WITHOUT_NODE(Kind.PROGRESS),

    /**
     * Before the node's cordon, the running binary could not be found, or its folder is read-only or too full. For RKE2
     * the binary also has to be in {@code bin} under {@code /usr}, {@code /usr/local} or {@code /opt/rke2}, with
     * {@code lib/systemd/system} beside that. The rollout pauses, and the node stays in service.
     *
     * <p>The check runs only if the image has a shell, holds the new binary at {@code /opt/rke2} or {@code /opt/k3s} as
     * Rancher's images do, and is given no command of yours.
     *
     * <p>Remedy: Fix the node and run {@code slipway rollout retry}, or upgrade it the way it was installed and run
     * {@code slipway rollout skip}. Waive the check for an image of your own that copes with the layout.
     */
    INSTALL_PATH_UNUSABLE(Kind.UNSAFE),

    /**
     * The node would not start the version that it is meant to run, so the rollout pauses before its cordon. For an
     * upgrade, RKE2's {@code runtime-image} setting is tagged with another Kubernetes version than the target, or the
     * target is already on disk and the node has no systemd to restart the service with.
     *
     * <p>For a restart or a certificate rotation, the binary on disk is not the running version, as after a package
     * update. That is checked again just before the service is stopped.
     *
     * <p>Remedy: Give the node the version that it is meant to run, and run {@code slipway rollout retry}. Or abort,
     * and run {@code slipway upgrade} to the version on its disk.
     */
    BINARY_MISMATCH(Kind.UNSAFE),

    // Drain forecast

    /**
     * Blocker: a PodDisruptionBudget needs all of its pods, so it can never allow an eviction. It is also a blocker if
     * Kubernetes failed to compute a PDB's status, or has not computed it 30 seconds after the PDB's creation,
     * whichever operator manages it, except Longhorn. A waiver only lets the rollout start, and the drain still waits.
     *
     * <p>It is only a warning if an operator is expected to react to the cordon. That applies to Longhorn, Rook,
     * Zalando's Postgres operator, CloudNativePG with more than one instance, and any custom resource that owns the
     * PDB. It also applies to a PDB that selects a role label of {@code primary}, {@code master} or {@code leader}, if
     * some pod has another role. If the operator does not react, the drain times out.
     *
     * <p>Remedy: Relax the PDB or add a replica, or keep its pods on their nodes with {@code --leave-pods}. A database
     * that does not switch over on a cordon can be switched in a pre-drain hook.
     */
    BUDGET_NEVER_ALLOWS(Kind.UNSAFE),

    /**
     * Blocker: several PodDisruptionBudgets cover one pod, and Kubernetes evicts no such pod. It is only a warning if
     * one operator manages them all, or one of them is Longhorn's. A waiver only lets the rollout start, and the drain
     * still waits.
     *
     * <p>Remedy: Narrow the PDBs' selectors, or remove all but one.
     */
    OVERLAPPING_BUDGETS(Kind.UNSAFE),

    /**
     * Warning: a PodDisruptionBudget allows no eviction while some of its pods are not Ready.
     *
     * <p>Remedy: Fix those pods. {@code unhealthyPodEvictionPolicy: AlwaysAllow} on the PDB lets a drain evict the ones
     * that are not Ready.
     */
    UNHEALTHY_PODS(Kind.PROGRESS),

    /**
     * Warning: no other node suits an evicted pod or has room for it. It is a blocker if such pods would use up a
     * PodDisruptionBudget that other pods on the node need and that no operator manages, or if the drain would keep
     * the pod until a replacement is available. A waiver only lets the rollout start, and the drain still waits.
     *
     * <p>Each node is judged as if it were the only one out. The forecast considers requests, taints, node selectors,
     * required node affinity, required anti-affinity and volumes. It ignores other workloads' host ports, spread constraints, affinity
     * to other pods, preemption and autoscalers.
     *
     * <p>Remedy: Add a node or make room, relax the PDB, keep the pods on their node with {@code --leave-pods}, or
     * accept an outage with {@code --no-surge}.
     */
    NOWHERE_TO_RUN(Kind.UNSAFE),

    /**
     * Warning: no other node can use a pod's volume, so the pod is down until its node is back.
     *
     * <p>Remedy: If the pod can run through a restart of the kubelet, keep it on its node with {@code --leave-pods}.
     */
    NODE_BOUND_VOLUME(Kind.PROGRESS),

    /**
     * Warning: a workload has only one replica and cannot get its replacement first, so nothing serves while its pod moves.
     *
     * <p>Remedy: Add a replica where the interruption matters.
     */
    ONLY_REPLICA(Kind.PROGRESS),

    /**
     * Blocker: the node has the last healthy replica of a Longhorn volume, and Longhorn's {@code node-drain-policy}
     * blocks the drain in that case. Having fewer nodes than replicas is no obstacle by itself. A waiver only lets the
     * rollout start, and the drain still waits.
     *
     * <p>Remedy: Give the volume a replica on another node, or change {@code node-drain-policy}.
     */
    LAST_VOLUME_REPLICA(Kind.UNSAFE),

    /**
     * Blocker: a pod that stays on the node has a Longhorn volume, so Longhorn does not let its instance manager be
     * evicted. A waiver only lets the rollout start, and the drain still waits.
     *
     * <p>Remedy: Let the pod be evicted, or also give {@code --leave-pods longhorn.io/component=instance-manager}.
     */
    VOLUME_STAYS_ATTACHED(Kind.UNSAFE),

    /**
     * Blocker: a DaemonSet has a pod on the node, and the drain options set {@code protectDaemonSets}. A waiver only
     * lets the rollout start, and the drain then waits with this code.
     *
     * <p>Remedy: Turn {@code protectDaemonSets} off, or name the pods with {@code --leave-pods}.
     */
    DAEMON_SET_PODS(Kind.UNSAFE),

    /**
     * A drain waits for a pod to finish by itself, because of {@code --wait-for-pods} or the annotation
     * {@code slipway.dev/drain: wait}. The preflight warns of such pods. A drain also waits with this code while
     * KubeVirt migrates a virtual machine.
     *
     * <p>Remedy: Give the drain enough time with {@code --drain-timeout}. Follow migrations with
     * {@code kubectl get virtualmachineinstancemigrations -A}.
     */
    AWAITED_PODS(Kind.PROGRESS),

    /**
     * Warning: a pod's annotation {@code slipway.dev/drain} has an unknown value, and is ignored.
     *
     * <p>Remedy: Set it to {@code evict}, {@code leave} or {@code wait} in the workload's pod template.
     */
    DRAIN_ANNOTATION_UNKNOWN(Kind.PROGRESS),

    /**
     * Blocker: a KubeVirt virtual machine has the eviction strategy {@code LiveMigrate} and cannot migrate, or a
     * machine that would migrate has no other node to go to. A drain that meets a {@code LiveMigrate} machine that
     * cannot migrate fails at once, even with a waiver.
     *
     * <p>It is a warning if the drain would shut the machine down. That happens with the strategy {@code None} or no
     * strategy, and with {@code LiveMigrateIfPossible} if it cannot migrate. With {@code External}, the drain waits for
     * the other controller. A machine's own strategy wins over the cluster's.
     *
     * <p>Remedy: Stop the machine, make it migratable, or let it be shut down with the strategy
     * {@code LiveMigrateIfPossible}. After a failed drain, run {@code slipway rollout retry}.
     */
    VM_NOT_MIGRATABLE(Kind.UNSAFE),

    /**
     * A pod has been deleted and has stopped, but a finalizer keeps it. The preflight warns of such a pod, and a drain
     * waits for it.
     *
     * <p>Remedy: Let the finalizer's controller finish, or remove the finalizer. {@code slipway rollout evict} ends the
     * wait for one pod and leaves the finalizer in place. {@code --skip-wait-after} does that for every pod that is
     * still terminating so long after its grace period, even if it may still be running.
     */
    POD_FINALIZER(Kind.PROGRESS),

    /**
     * Warning: a Deployment with one replica will be down while its pod moves, only because Slipway lacks the permissions
     * to start the replacement first.
     *
     * <p>Remedy: Apply the output of {@code slipway cluster manifest --surge}.
     */
    SURGE_NOT_PERMITTED(Kind.PROGRESS),

    // Health gates

    /**
     * This default gate is closed while a workload has fewer ready replicas than before the last node was taken out, or
     * while one in {@code kube-system} is still rolling. It covers the workloads that the drain evicted, and those in
     * {@code kube-system} that had all their replicas.
     *
     * <p>It does not wait for a Job, or for a workload that was not ready before, has been scaled down or removed, or
     * lacks only pods on a node that is out. It waits for a workload that can run only on the drained node only if that
     * node takes pods again. An operator's own kind of workload is judged by the pods that it has, so a pod that is yet
     * to be created is not missed.
     *
     * <p>Nor does it wait for a rolling update that cannot finish by itself. That covers {@code OnDelete}, a partition,
     * a paused Deployment, a pod on a node that is down, and a Deployment past its deadline whose new pod fits nowhere
     * while the old ones serve.
     *
     * <p>Remedy: If the workload does not recover, run {@code kubectl describe} on the workload or pod that the message
     * names.
     */
    WORKLOADS_UNREADY(Kind.PROGRESS),

    /**
     * This default gate is closed while the {@code helm-install-*} Job of a bundled chart has failed although every API
     * server is upgraded. Those Jobs fail by design against an older API server, and the kubelet retries them after up
     * to five minutes.
     *
     * <p>Remedy: Wait five minutes, and keep any {@code --gate-timeout} longer than that. If the Job still fails, read
     * its log with {@code kubectl -n kube-system logs job/NAME}.
     */
    HELM_JOB_FAILED(Kind.PROGRESS),

    /**
     * This default gate is closed while Helm is running or a bundled chart has yet to be installed. A server waits only
     * for running Helm pods, in any namespace, because an interrupted Helm upgrade can break the release. That is
     * checked again just before the restart.
     *
     * <p>A worker, the next hop and the end of the rollout wait until every {@code helm-install-*} Job in
     * {@code kube-system} has completed. For up to a minute after the first server is back, Slipway also waits for the
     * new release's Jobs to appear. If the rollout leaves an API server on an older release, the Jobs may never
     * succeed, so Slipway does not wait for them and the preflight warns with this code.
     *
     * <p>Remedy: Let the Job finish, or look at its pod if it does not. On an air-gapped cluster, put the new release's
     * add-on images on the workers before you upgrade the servers.
     */
    CHARTS_INSTALLING(Kind.PROGRESS),

    /**
     * This gate is on by default where Longhorn is installed. It is closed while a volume has fewer healthy replicas
     * than before the last node was taken out, or while a rebuild is running. It is also closed for a volume that was
     * healthy and has become degraded, unless Longhorn has no place for its replicas. Detached volumes do not count.
     *
     * <p>Remedy: Let the volume rebuild. If it does not, look at its replicas in Longhorn.
     */
    VOLUMES_DEGRADED(Kind.PROGRESS),

    /**
     * This gate is on by default. It is closed while the next node has a Ceph OSD that Rook protects, because another
     * failure domain is down or has yet to recover. It opens when Rook restores its default PodDisruptionBudget, which
     * it does once the placement groups are clean. No node is cordoned meanwhile.
     *
     * <p>Remedy: Let Ceph recover. If it does not, see {@code ceph status}.
     */
    CEPH_RECOVERING(Kind.PROGRESS),

    /**
     * This gate is closed while the Prometheus of {@code --prometheus} has a firing alert that matches
     * {@code --alerts}. By default every alert counts but {@code Watchdog} and {@code InfoInhibitor}. Alertmanager's
     * silences are not seen. After Prometheus restarts, the gate stays closed for two rounds of its rules, and until
     * any matching alert that is pending has had time to fire.
     *
     * <p>Remedy: Resolve the alert. To go on in spite of it, run
     * {@code slipway rollout waive --check alert-firing --reason TEXT}.
     */
    ALERT_FIRING(Kind.PROGRESS),

    /**
     * This gate is closed while an object that {@code --condition} names lacks the condition, has a status of an older
     * generation, or does not exist.
     *
     * <p>Remedy: Wait for the object or fix it. If it does not exist, check the name and the namespace.
     */
    CONDITION_UNMET(Kind.PROGRESS),

    /**
     * A gate cannot be read, and therefore counts as closed. In the preflight this is a blocker. A Prometheus that
     * shows neither an alerting rule nor an alert counts as unreadable. A waiver lets every gate pass whenever it
     * cannot be read.
     *
     * <p>Remedy: Fix the cause that the message names, such as a missing permission or a host that is not in
     * {@code slipway.alerts.allowed-hosts}. Slipway sends Prometheus no credentials.
     */
    GATE_UNREADABLE(Kind.UNSAFE),

    // Node identities and passwords

    /**
     * A node's password file does not match its Secret, or the Secret's hash is malformed. A restart would lock a
     * worker out. A server can restart anyway, so for a server this is only a warning. The finding stays until a check
     * matches, the hash changes, or the machine boots and is admitted.
     *
     * <p>A worker's known mismatch is a blocker, and FleetLock does not let that worker reboot. A waiver only lets the
     * rollout start, and the node is still not restarted. A rollout that finds a mismatch passes the node over,
     * finishes the rest of the stage and pauses. If it finds one during the drain, it returns the node untouched and
     * pauses.
     *
     * <p>Remedy: Run {@code slipway identity readmit NODE --reason TEXT}, or leave the node out with
     * {@code --selector}. If you have fixed it yourself, run {@code slipway identity check NODE}.
     */
    PASSWORD_MISMATCH(Kind.UNSAFE),

    /**
     * A node's password could not be checked: a permission is missing, the host has neither OpenSSL 3 nor Python 3, the
     * node is rootless, or there was no answer within a minute. A rollout pauses at such a worker.
     *
     * <p>As an identity finding and a preflight warning, it means that a server sent a
     * {@code NodePasswordValidationFailed} Event. That proves no mismatch, because a server also sends it when a
     * webhook blocks the Secret.
     *
     * <p>Remedy: Fix the cause and run {@code slipway rollout resume}, or waive the check to restart unchecked nodes.
     * For the finding, run {@code slipway identity check NODE}.
     */
    PASSWORD_UNCHECKED(Kind.PROGRESS),

    /**
     * The node's enrolled password was revoked. The node keeps running, but cannot be readmitted.
     *
     * <p>Remedy: Give it a new password with {@code slipway identity enroll NODE}. Through the API, use a new
     * idempotency key.
     */
    PASSWORD_REVOKED(Kind.CONFLICT),

    /**
     * A Node has no password Secret, so its password cannot be checked and any machine with the join token can take its
     * name. A rollout warns and continues.
     *
     * <p>Remedy: The node creates a Secret at its next start. {@code slipway identity readmit NODE --reason TEXT}
     * creates one now.
     */
    SECRET_MISSING(Kind.NOT_FOUND),

    /**
     * A password Secret has no Node, and keeps out any new machine of that name with another password.
     *
     * <p>Remedy: Unless that node is joining just now, free the name with
     * {@code slipway identity forget NODE --reason TEXT}.
     */
    SECRET_ORPHANED(Kind.PROGRESS),

    /**
     * The node's Secret does not accept the enrolled password yet, or may still accept a revoked one.
     *
     * <p>Remedy: Write the enrolled password to {@code /etc/rancher/node/password} and run
     * {@code slipway identity readmit}. For a revoked password, run {@code slipway identity revoke} again.
     */
    SECRET_OUTDATED(Kind.PROGRESS),

    /**
     * The hash in the node's password Secret is missing, is not of the form {@code $1:SALT:LOG2N:R:P:KEY}, or has
     * impossible scrypt parameters. No password can match it.
     *
     * <p>Remedy: Replace the Secret with {@code slipway identity readmit NODE --reason TEXT}.
     */
    HASH_MALFORMED(Kind.CONFLICT),

    /**
     * The hash in the node's password Secret is of a later version than 1, or is beyond Slipway's limits. Slipway
     * refuses scrypt parameters whose product is more than twice that of a server's own N=2^15, r=8 and p=1. The
     * password cannot be checked, so a rollout goes on without that check.
     *
     * <p>Remedy: Replace the Secret with {@code slipway identity readmit NODE --reason TEXT}, if you want the password
     * to be checked.
     */
    HASH_UNSUPPORTED(Kind.CONFLICT),

    /**
     * Two Nodes have the same machine id, so they were made from one image.
     *
     * <p>Remedy: Empty {@code /etc/machine-id} and remove {@code /etc/rancher/node} in that image. Otherwise its copies
     * share a password too.
     */
    MACHINE_CLONED(Kind.PROGRESS),

    /**
     * Two machines have alternately reported under one node name within the last 30 minutes, or some machine keeps
     * registering a password for the name during a readmission. The preflight warns of it.
     *
     * <p>Remedy: Stop the service on one of the machines, give that machine its own {@code node-name}, and remove its
     * {@code /etc/rancher/node}.
     */
    NAME_CONTESTED(Kind.PROGRESS),

    /**
     * A machine lost its node id and joined under a new name. This is the Node that it left behind.
     *
     * <p>Remedy: Remove it with {@code kubectl delete node NODE}. Enroll the machine so that it keeps its id.
     */
    NODE_SUPERSEDED(Kind.PROGRESS),

    /**
     * A readmitted node has not joined in time, although no Secret stands in its way. The likely cause is a server that
     * refuses the password from its cache, without reading the Secret again.
     *
     * <p>Remedy: If the node's log still says "Node password rejected", restart the servers with the
     * {@code slipway restart-service} command that the finding gives. If the node's service is not running, start it.
     */
    STALE_SERVER_CACHE(Kind.PROGRESS),

    /**
     * A node has sent a {@code CertificateExpirationWarning} Event, or the certificate that the API server presents
     * ends within 90 days. The preflight warns of both.
     *
     * <p>For {@code rotate-certificates} it is also a warning that the kubeconfig is a copy of a server's. That copy
     * keeps the old admin certificate, which works only until its original expiry.
     *
     * <p>Remedy: Run {@code slipway rotate-certificates}. Afterwards copy the kubeconfig from a server again, and add
     * the cluster again under its name. If a proxy is in front of the API server, the certificate is the proxy's.
     */
    CERTIFICATE_EXPIRING(Kind.PROGRESS),

    /**
     * A node has sent a {@code CACertificateExpirationWarning} Event. The preflight warns of it.
     *
     * <p>Remedy: Replace the certificate authority with the distribution's {@code certificate rotate-ca}, which Slipway
     * does not run.
     */
    CA_EXPIRING(Kind.PROGRESS),

    /**
     * Slipway could not renew its short-lived ServiceAccount token for a cluster. The message says why, and when the
     * token expires. Work goes on until then, and Slipway keeps trying.
     *
     * <p>Remedy: Bring the cluster back online, or apply {@code slipway cluster manifest --token-lifetime} again. Once
     * the token has expired, add the cluster again with a new one.
     */
    CREDENTIALS_EXPIRING(Kind.PROGRESS),

    // Waits

    /**
     * A cluster runs one rollout at a time, and another one is ahead of this one. In a plan, this warns that the rollout will queue.
     *
     * <p>Remedy: Wait for the earlier rollout, or abort it.
     */
    QUEUED(Kind.PROGRESS),

    /**
     * Nothing is driving this work. The standalone command that started it has ended, or the server runs with
     * {@code --standby}.
     *
     * <p>Remedy: Run the command that started it again, or start the server without {@code --standby}.
     */
    STANDBY(Kind.PROGRESS),

    /**
     * The inventory shows a drain token as closed that is open in the cluster, as happens after the cluster is
     * restored. The planner waits for the inventory to catch up.
     *
     * <p>Remedy: If the wait lasts, check that the inventory service is running.
     */
    INVENTORY_BEHIND(Kind.PROGRESS),

    /**
     * Another Slipway installation holds the Lease {@code kube-system/slipway} and is working on the cluster. The
     * preflight warns of it, and work waits until the Lease is free, even with a waiver.
     *
     * <p>Remedy: Let the other installation finish, or stop it. A Lease that is not renewed lapses within seconds.
     */
    LEASE_HELD_ELSEWHERE(Kind.PROGRESS),

    /**
     * The ledger on the cluster's Lease, or the mark on a Node, is damaged or was written by a later release. Slipway
     * never overwrites it, and waits. Restoring a Slipway backup does not help, because both are stored in the cluster.
     *
     * <p>Remedy: Run the later release. If no other installation is at work, delete the Lease, which is rebuilt from
     * the Nodes, or remove the mark's annotation from the Node.
     */
    LEDGER_UNREADABLE(Kind.PROGRESS),

    /**
     * The cluster's ledger does not list a drain token, so the executor waits for the planner to withdraw the token or
     * to rebuild the Lease. A hold ends with this code when another installation has ended it or etcd was restored.
     *
     * <p>Remedy: The wait ends by itself. After a hold has ended this way, ask for the node again before you work on
     * it.
     */
    TOKEN_NOT_LISTED(Kind.PROGRESS),

    /**
     * The node budget allows no further node out. The message names the nodes that count as out, and says why each one
     * does.
     *
     * <p>Remedy: Wait for those nodes. Repair any that is down, and uncordon any that someone else has cordoned.
     */
    BUDGET_FULL(Kind.PROGRESS),

    /**
     * With {@code --worker-concurrency auto}, a worker is held back because it would do harm beside one that is out. The
     * message names that node, and what the two share: a PodDisruptionBudget, a database, storage, a workload's last
     * pods, or the room on the other nodes. Workers without a conflict go first.
     *
     * <p>Remedy: Nothing is needed. The worker goes as soon as the conflict ends, or once no other worker is out.
     */
    DRAIN_CONFLICT(Kind.PROGRESS),

    /**
     * A node is still out under an earlier drain token, which has to close first.
     *
     * <p>Remedy: Wait for that token, which {@code slipway status} shows. If the node will not come back, free it with
     * {@code slipway node release NODE --override --reason TEXT}.
     */
    EARLIER_NODES_FIRST(Kind.PROGRESS),

    /**
     * The node is pulling its images before it is cordoned. It is still in service.
     *
     * <p>Remedy: Wait. The pull is limited by {@code --node-timeout}.
     */
    PULLING_IMAGE(Kind.PROGRESS),

    /**
     * Before the node's cordon, a Job is checking its password or looking for the service to restart.
     *
     * <p>Remedy: Wait. The check ends by itself.
     */
    CHECKING_NODE(Kind.PROGRESS),

    /**
     * Only one server may be out at a time, and a live read shows another one as unhealthy or cordoned.
     *
     * <p>Remedy: Bring the other server back into service.
     */
    OTHER_SERVER_OUT(Kind.PROGRESS),

    /**
     * A PodDisruptionBudget refuses the eviction of a pod. Slipway retries as soon as the PDB has room, until the drain
     * timeout.
     *
     * <p>Remedy: If no other replica can become Ready, add one or relax the PDB.
     * {@code slipway rollout evict --pod NAMESPACE/NAME --reason TEXT} deletes the pod in spite of it.
     */
    DISRUPTION_BUDGET(Kind.PROGRESS),

    /**
     * Evicted pods have yet to stop.
     *
     * <p>Remedy: Wait for their grace period. {@code --skip-wait-after} limits the wait beyond that.
     */
    PODS_TERMINATING(Kind.PROGRESS),

    /**
     * A drain keeps a pod running because its workload cannot spare it until another pod is available. The message says
     * why that pod is not available yet, in the scheduler's or the quota's words if they hold it up.
     *
     * <p>Remedy: Nothing is needed while the other pod starts. If it cannot start, make room for it or fix it. To accept
     * the outage, annotate the Deployment {@code slipway.dev/drain=no-surge}, or use {@code slipway rollout evict}.
     */
    REPLACEMENT_PENDING(Kind.PROGRESS),

    /**
     * The node's Job has no running pod yet.
     *
     * <p>Remedy: If the wait lasts, run {@code kubectl describe} on the Job and its pod. It is limited by
     * {@code --node-timeout}.
     */
    JOB_PENDING(Kind.PROGRESS),

    /**
     * The node's Job is running, or is being stopped.
     *
     * <p>Remedy: Wait, or follow the Job with {@code kubectl logs}. It is limited by {@code --node-timeout}.
     */
    JOB_RUNNING(Kind.PROGRESS),

    /**
     * The node's kubelet, or the API server on it, does not report the target version yet.
     *
     * <p>Remedy: If the wait lasts, read the log of the RKE2 or K3s service on the node. It is limited by
     * {@code --node-timeout}.
     */
    VERSION_NOT_REPORTED(Kind.PROGRESS),

    /**
     * The node has to renew its node Lease and stay healthy for the settle time, which by default is 60 seconds for a
     * server and 10 for a worker.
     *
     * <p>Remedy: Wait. {@code --settle} sets the time for a new rollout or hold.
     */
    SETTLING(Kind.PROGRESS),

    /**
     * A job with {@code reboots: true} has not yet led to a new boot id on the node.
     *
     * <p>Remedy: If the wait lasts, check that the job reboots the node. It is limited by {@code --node-timeout}.
     */
    REBOOT_PENDING(Kind.PROGRESS),

    /**
     * The maintenance window of the cluster or the rollout is closed, so no further node starts. The message says when
     * it opens, or that the two are never open together.
     *
     * <p>Remedy: Wait for the window. Otherwise change the cluster's with {@code slipway cluster set --window}, or
     * abort the rollout and start it with another.
     */
    WINDOW_CLOSED(Kind.PROGRESS),

    /**
     * A change freeze of the fleet, the cluster or the rollout is in force, so no further node starts.
     *
     * <p>Remedy: Wait for its end. Otherwise lift a fleet freeze with {@code slipway freeze lift}, change the cluster's freezes with {@code slipway cluster set}, or abort
     * the rollout and start it without the freeze.
     */
    FROZEN(Kind.PROGRESS),

    /**
     * A node, or a cluster in a campaign, is done, and its soak time has to pass before the next node or wave starts.
     *
     * <p>Remedy: Wait. The soak ends by itself.
     */
    SOAKING(Kind.PROGRESS),

    /**
     * The next node, a queued rollout or a campaign's next wave waits for an operator's approval. The node is still in service. With
     * {@code --approve-irreversible}, it is the point of no return, and one approval covers the whole hop.
     *
     * <p>Remedy: Run {@code slipway rollout approve} or {@code slipway campaign approve}.
     */
    APPROVAL_NEEDED(Kind.PROGRESS),

    /**
     * A cordoned node waits for the answer to a hook, before its drain or before its cordon is lifted. The reason's
     * objects name the hooks. A hook has no time limit unless it is given one.
     *
     * <p>Remedy: The hook's owner copies the Node's annotation {@code rke.cattle.io/pre-drain} or
     * {@code rke.cattle.io/post-drain} to the annotation with the hook's name. Or run
     * {@code slipway rollout approve --node NODE --hook NAME}.
     */
    HOOK_PENDING(Kind.PROGRESS),

    /**
     * The node is running the rollout's {@code prepare} container. It is still in service.
     *
     * <p>Remedy: Wait, or follow the container with {@code kubectl logs}.
     */
    PREPARING(Kind.PROGRESS),

    /**
     * The node is done, but the label that records this cannot be written.
     *
     * <p>Remedy: Fix the error in the message, or abort the rollout.
     */
    LABELLING(Kind.PROGRESS),

    /**
     * The executor is evaluating the gates, as it does before every node and before a rollout or a hop ends.
     *
     * <p>Remedy: If the wait lasts, check that the executor is running.
     */
    READING_GATES(Kind.PROGRESS),

    /**
     * A Job is saving etcd or SQLite before the first server of the rollout or hop.
     *
     * <p>Remedy: Wait. The rollout continues once the snapshot is confirmed.
     */
    TAKING_SNAPSHOT(Kind.PROGRESS),

    /**
     * system-upgrade-controller or kured is working on the node, so it counts as out and Slipway does not touch it.
     *
     * <p>Remedy: Let the other tool finish, or stop it.
     */
    NODE_TAKEN(Kind.PROGRESS),

    // Holds

    /**
     * A rollout or another hold waits for a node that is held. The removal of a cluster is refused with this code while
     * it has an unfinished hold. FleetLock uses it for a node that is not yet handed over.
     *
     * <p>Remedy: Wait until the holder runs {@code slipway node release}, or leave the node out with
     * {@code slipway rollout skip}.
     */
    NODE_HELD(Kind.CONFLICT),

    /**
     * A hold or a rollout asked for the node budget earlier. Waiters are served in the order in which they came,
     * servers and workers separately. A rollout goes to the back whenever one of its nodes starts or ends.
     *
     * <p>Remedy: Wait. {@code slipway node holds} shows the queue.
     */
    AWAITING_TURN(Kind.PROGRESS),

    /**
     * A holder has had a node for longer than the expected duration. No timeout ends a hold, and it counts against the
     * node budget until it is released.
     *
     * <p>Remedy: Ask the holder. To end someone else's hold, run {@code slipway node release NODE --holder NAME}.
     */
    HOLD_OVERDUE(Kind.PROGRESS),

    /**
     * A FleetLock client stopped asking while its hold was queued, so the hold was cancelled. That happens after
     * {@code slipway.fleetlock.poll} plus {@code slipway.fleetlock.grace}, which is 17 minutes by default.
     *
     * <p>Remedy: Nothing is needed. The client queues again with its next request.
     */
    HOLD_LAPSED(Kind.PROGRESS),

    // Campaigns

    /**
     * The campaign was not started, because its clusters, their labels or their versions have changed since the plan
     * with this {@code fingerprint} was made.
     *
     * <p>Remedy: Review the new plan, and start the campaign again.
     */
    PLAN_OUTDATED(Kind.CONFLICT),

    /**
     * In a campaign's plan, this warns that no cluster is left for a wave's selector. The wave is dropped, and its
     * approval passes to the next one. As a wait, it means that none of a wave's clusters can start. That wave is
     * passed over once a later cluster has been reachable for a minute, so an outage of the whole fleet skips no wave.
     *
     * <p>Remedy: Check the wave's selector, or bring its clusters back.
     */
    WAVE_EMPTY(Kind.PROGRESS),

    /**
     * Blocker: none of the campaign's clusters has the canary's labels. It is a warning if the canary clusters are
     * already up to date, so that the first wave starts at once.
     *
     * <p>Remedy: Label a cluster as the canary, or change the canary's selector.
     */
    NO_CANARY(Kind.UNSAFE),

    /**
     * Warning: some of the campaign's clusters have a version, datastore, architecture, operating system or CNI plugin that no canary has.
     *
     * <p>Remedy: Choose other canaries, or leave {@code --canary} out.
     */
    CANARY_COVERAGE(Kind.PROGRESS),

    /**
     * Warning: some clusters lack a label by which the campaign limits its concurrency. They all share one limit.
     *
     * <p>Remedy: Label them with {@code slipway cluster set --label} before you start, because a campaign fixes the
     * labels at its start.
     */
    LABEL_MISSING(Kind.PROGRESS),

    /**
     * Other clusters fill one of the installation's limits for each label. Or a campaign's next cluster shares a per-label limit with a failed cluster whose rollout is unfinished. Such a cluster may
     * have a node down, so it keeps its place under {@code concurrencyPerLabel}, though not under {@code concurrency}.
     *
     * <p>Remedy: Wait for the other clusters. If one has failed, retry or abort its rollout.
     */
    CLUSTER_LIMIT(Kind.PROGRESS),

    /**
     * A canary, or all the clusters that a campaign has left, cannot start. A straggler is unreachable when its wave
     * comes, has been removed, or has no maintenance window before the campaign expires. It starts once it can. A
     * canary that straggles holds up the whole campaign.
     *
     * <p>Remedy: Bring each cluster back, or leave it out with {@code slipway campaign skip --cluster NAME}.
     */
    STRAGGLERS(Kind.PROGRESS),

    /**
     * A campaign's cluster did not stay healthy after its rollout. A cluster is healthy while its API answers and no
     * more of its nodes are not Ready than before. Being unhealthy restarts its soak, and fails it after the campaign's
     * {@code patience} (15 minutes by default), or once the soak is overdue by that long. Gates are not evaluated
     * during a soak.
     *
     * <p>Remedy: Find the cause with {@code slipway status --cluster NAME}, fix it, and run
     * {@code slipway campaign retry}.
     */
    SOAK_FAILED(Kind.PROGRESS),

    /**
     * A canary cluster failed, so the campaign has halted. It starts no further cluster, and pauses its running
     * rollouts.
     *
     * <p>Remedy: Find the cause with {@code slipway campaign show}. Then run {@code slipway campaign retry},
     * {@code resume} to go on without that cluster, or {@code abort}.
     */
    CANARY_FAILED(Kind.PROGRESS),

    /**
     * The campaign has halted because more than {@code maxFailures} clusters have failed, or because only failed
     * clusters are left and this is the last chance to retry them. A campaign that ends with failed clusters has this
     * code too.
     *
     * <p>Remedy: Find the causes with {@code slipway campaign show}. Then run {@code slipway campaign retry},
     * {@code resume} to go on without those clusters, or {@code abort}.
     */
    CLUSTERS_FAILED(Kind.PROGRESS),

    /**
     * The campaign reached its {@code expiresAfter} (30 days by default) before a cluster could start. Clusters that
     * had started are allowed to finish.
     *
     * <p>Remedy: Start a new campaign for the remaining clusters, with {@code --again} if it has the same name.
     */
    CAMPAIGN_EXPIRED(Kind.PROGRESS),

    // Upgrade policies and drift

    /**
     * Two upgrade policies select the same cluster, or policies would wait for each other in a cycle. Such a policy is refused. A cluster whose labels come to match two is left alone.
     *
     * <p>Remedy: Change a policy with {@code slipway policy set}, or the cluster's labels.
     */
    POLICY_CONFLICT(Kind.CONFLICT),

    /**
     * A channel names a newer release, but Slipway first saw it less than the policy's {@code minAge} ago.
     *
     * <p>Remedy: Wait. For an urgent fix, start a campaign yourself.
     */
    RELEASE_TOO_NEW(Kind.PROGRESS),

    /**
     * A channel names a newer release, but the ring that goes first has not run it for long enough.
     *
     * <p>Remedy: Wait, or see that ring with {@code slipway policy show}.
     */
    RELEASE_UNPROVEN(Kind.PROGRESS),

    /**
     * No policy upgrades the cluster, because of an abort, a revert, a skip, a denied version, a restore or an operator's pin.
     *
     * <p>Remedy: Check the cluster, and run {@code slipway policy unpin}.
     */
    CLUSTER_PINNED(Kind.PROGRESS),

    /**
     * The cluster runs an older version than its upgrade policy allows.
     *
     * <p>Remedy: See what it waits for with {@code slipway policy show}.
     */
    BEHIND_POLICY(Kind.PROGRESS),

    /**
     * The cluster's nodes run different versions, and no upgrade is under way.
     *
     * <p>Remedy: Upgrade the cluster to the newest of them. {@code slipway report node-versions} shows when each changed.
     */
    MIXED_VERSIONS(Kind.PROGRESS),

    /**
     * A node runs a minor version whose support has ended.
     *
     * <p>Remedy: Upgrade the cluster. If your vendor supports it for longer, give the date with {@code slipway fleet set --end-of-life}.
     */
    END_OF_LIFE(Kind.PROGRESS),

    // Pauses, failures and skipped nodes

    /**
     * Someone paused, aborted, skipped or released this. The message says who, and gives their reason.
     *
     * <p>Remedy: Lift a pause with {@code slipway rollout resume} or {@code slipway campaign resume}. Repeating the
     * original command does not lift it. To run an aborted named rollout again, change its input or give
     * {@code --again}.
     */
    OPERATOR_REQUEST(Kind.PROGRESS),

    /**
     * The node was skipped because its labels no longer match the rollout's selector or any of its groups.
     *
     * <p>Remedy: If the node still needs the action, restore its labels and run the rollout again.
     */
    NOT_SELECTED(Kind.PROGRESS),

    /**
     * Slipway's records or the cluster were restored from a backup, which may lack a later pause or abort. Rollouts
     * pause, campaigns halt, and queued and draining holds fail. Held nodes stay held. Until a restore of Slipway is
     * confirmed, requests that would start work are refused, and afterwards so are commands that date from before the
     * confirmation.
     *
     * <p>Remedy: If Slipway was restored, an admin reviews and confirms that with {@code slipway confirm-restore}.
     * Check the nodes, and then resume or abort each rollout and campaign.
     */
    RESTORE_DETECTED(Kind.PROGRESS),

    /**
     * An operator freed the node's drain token with {@code slipway node release --override}. The node counts as failed
     * and the rollout pauses. A node that is down still counts against the node budget.
     *
     * <p>Remedy: Repair the node, and then run {@code slipway rollout retry}, {@code skip} or {@code resume}.
     */
    TOKEN_OVERRIDDEN(Kind.PROGRESS),

    /**
     * The node cannot pull an image, and the message has the registry's error. The rollout pauses before the cordon.
     * For RKE2 this covers the runtime image and the images of the static pods too. Static pods have no pull Secret, so
     * their images are pulled only with the credentials in {@code registries.yaml}.
     *
     * <p>Remedy: Check the version and the node's access to the registry, or put the release's image tarball into
     * {@code agent/images} in its data folder. Then run {@code slipway rollout retry}. If RKE2 can get its images by
     * itself, abort and give {@code --skip-runtime-image}.
     */
    IMAGE_PULL_FAILED(Kind.PROGRESS),

    /**
     * The API server refused to evict a pod for a reason other than a full PodDisruptionBudget, such as an admission
     * webhook or overlapping PDBs. The drain waits if the refusal may pass, and otherwise fails.
     *
     * <p>Remedy: Fix the cause in the message, and run {@code slipway rollout retry} if the node has failed.
     */
    EVICTION_REFUSED(Kind.PROGRESS),

    /**
     * The drain did not finish within {@code --drain-timeout}, which is 10 minutes by default. The message names the
     * pod and what holds it. The node is returned to service, and the rollout pauses or the hold fails. FleetLock does
     * not try that drain again for 30 minutes.
     *
     * <p>Remedy: Fix the cause and run {@code slipway rollout retry}, or leave the node out with
     * {@code slipway rollout skip --node NODE}. {@code slipway rollout evict --pod NAMESPACE/NAME --reason TEXT}
     * deletes the pod in spite of its PodDisruptionBudget, and retries the node.
     */
    DRAIN_TIMEOUT(Kind.PROGRESS),

    /**
     * Someone else uncordoned the node, so pods may have come back. Before its Job has run or it is handed over, the
     * node or the hold fails. A node that is already held still counts as out until it is released.
     *
     * <p>Remedy: In a rollout, run {@code slipway rollout retry} or {@code skip}. End a hold with
     * {@code slipway node release NODE --holder NAME}, and ask for the node again.
     */
    CORDON_LIFTED(Kind.PROGRESS),

    /**
     * The cluster refused to create the node's Job, usually through admission control, or the Job could not be created
     * within the node timeout.
     *
     * <p>Remedy: Fix the cause in the message, and run {@code slipway rollout retry}.
     */
    JOB_REJECTED(Kind.PROGRESS),

    /**
     * The node's Job, its {@code prepare} container or its check before the upgrade failed, or someone deleted the Job.
     * {@code slipway rollout show} prints a failed Job's last lines.
     *
     * <p>Remedy: Fix the cause and run {@code slipway rollout retry}, or leave the node out with
     * {@code slipway rollout skip}.
     */
    JOB_FAILED(Kind.PROGRESS),

    /**
     * Within {@code --node-timeout}, which is 15 minutes by default, the Job did not end, the node did not come back
     * healthy on the target version, or a running Helm pod kept a server from restarting. A node that does not come
     * back keeps its cordon and its drain token.
     *
     * <p>Remedy: Repair the node, and run {@code slipway rollout retry}. If it is lost, delete its Node, or free the
     * token with {@code slipway node release NODE --override --reason TEXT}.
     */
    NODE_TIMEOUT(Kind.PROGRESS),

    /**
     * The drain token of a restart, a certificate rotation or a job closed before the result was verified, so the work
     * may or may not have been done. In a campaign, it means that a cluster's rollout is no longer stored and the
     * campaign did not see it end.
     *
     * <p>Remedy: Check the node, or {@code slipway history --rollout ID}. Then repeat the work with
     * {@code slipway rollout retry}, or go on with {@code slipway rollout skip}.
     */
    OUTCOME_UNKNOWN(Kind.PROGRESS),

    /**
     * A hook's owner answered that it failed, so the node has failed and the rollout pauses. After a pre-drain hook,
     * the node returns to service if it is healthy. After a post-action hook, it keeps its cordon and its drain token.
     *
     * <p>Remedy: {@code slipway rollout retry} asks the hook again. {@code slipway rollout skip} or {@code abort}
     * returns the node to service.
     */
    HOOK_FAILED(Kind.PROGRESS),

    /**
     * A hook was not answered within its timeout. The effect is that of {@code hook-failed}.
     *
     * <p>Remedy: Check the system that owns the hook, and run {@code slipway rollout retry} or {@code skip}.
     */
    HOOK_TIMEOUT(Kind.PROGRESS),

    /**
     * A gate stayed closed for longer than {@code --gate-timeout}, so the rollout has paused. Without that option, a
     * gate is waited for without limit.
     *
     * <p>Remedy: Wait again with {@code slipway rollout resume}, or turn the gate off with
     * {@code slipway rollout waive --check NAME --reason TEXT}.
     */
    GATE_TIMEOUT(Kind.PROGRESS),

    /**
     * The snapshot of etcd or SQLite failed, so the rollout has paused before its first server. A copy of SQLite needs
     * free disk space of twice the database's size. If a server is set up for S3 and records no copy there, the
     * snapshot on its disk is enough, and this code is only a note on it.
     *
     * <p>Remedy: Fix the cause and run {@code slipway rollout resume}, or waive this check to go on without a snapshot.
     */
    SNAPSHOT_FAILED(Kind.PROGRESS),

    /**
     * A skipped node has not reached the present hop of the upgrade path, so the rollout pauses before the next hop. In
     * a campaign it notes that a cluster's rollout succeeded with skipped nodes.
     *
     * <p>Remedy: Bring the node along with {@code slipway rollout retry --node NODE}, or waive this check.
     */
    NODES_LEFT_BEHIND(Kind.PROGRESS),

    /**
     * A new revision of a named rollout has replaced this one, or its Plans are gone. It ends as aborted once its nodes
     * in progress are done.
     *
     * <p>Remedy: Nothing is needed. If there is a new revision, it has this one's place in the queue.
     */
    SUPERSEDED(Kind.PROGRESS),

    // Reverts

    /**
     * A node is back on its old version, because the new one did not come up in time or because someone reverted it. No
     * rollout upgrades it until someone retries it.
     *
     * <p>Remedy: Read the failed start's journal with {@code slipway rollout show}, or whole in {@code
     * /var/lib/slipway-revert/saved/journal} on the node. Then retry or skip the node.
     */
    NODE_REVERTED(Kind.PROGRESS),

    /**
     * A node has no saved copy of its old version to go back to, or its host cannot keep one. In an upgrade's plan this is a
     * warning that the node stays down if the new version does not start.
     *
     * <p>Remedy: Make sure that someone can reach the host. To go back without a copy, install the old version by hand.
     */
    REVERT_UNAVAILABLE(Kind.UNSAFE),

    /**
     * A Job is disarming the node's revert guard. Until then the guard could restart the node, so it keeps its drain
     * token.
     *
     * <p>Remedy: Wait. If this lasts, the service has not finished starting, and the guard will revert it.
     */
    DISARMING_REVERT(Kind.PROGRESS),
    // Host and add-on checks

    /**
     * Blocker: a file system of the node has too little free space for the new binary, the programs that it unpacks,
     * or its images. The new release is taken to be as large as the running one.
     *
     * <p>Remedy: Free space on the file system that the finding names. Then run {@code slipway node check}, or {@code
     * slipway rollout retry} if a rollout has paused.
     */
    DISK_SPACE_LOW(Kind.UNSAFE),

    /**
     * Warning: with the upgrade, the file system of the node's images would reach the kubelet's {@code
     * imageGCHighThresholdPercent}, which is 85 by default. The kubelet then deletes unused images, which can be those
     * just pulled, or those that an air-gapped node cannot get again.
     *
     * <p>Remedy: Free space on that file system before the upgrade.
     */
    IMAGE_GC_EXPECTED(Kind.PROGRESS),

    /**
     * Blocker: the host has cgroup v1, with which the target's kubelet does not start. For {@code slipway node check}
     * it is a warning about a later release.
     *
     * <p>Remedy: Boot the host with cgroup v2, or add {@code fail-cgroupv1=false} to its {@code kubelet-arg}. Then run
     * {@code slipway node check}, or {@code slipway rollout retry} if a rollout has paused.
     */
    CGROUP_V1(Kind.UNSAFE),

    /**
     * Blocker: the node passes a flag or a feature gate to a component that the target has removed, so the component
     * would not start. For etcd it is a warning, because RKE2 and K3s give etcd a configuration file, in which it
     * ignores what it does not know.
     *
     * <p>Remedy: Take it out of the node's configuration; no restart is needed. Then run {@code slipway node check},
     * or {@code slipway rollout retry} if a rollout has paused.
     */
    OPTION_REMOVED(Kind.UNSAFE),

    /**
     * Warning: an RPM package owns the node's binary. The upgrade image replaces the file and leaves the package at
     * its old version, so a later package update can put an older release back.
     *
     * <p>Remedy: Exclude the package from updates, or move its repository to the target's minor. If you install the
     * target's package first, Slipway only restarts the service.
     */
    RPM_INSTALL(Kind.PROGRESS),

    /**
     * Warning: a configuration file of the node has changed since its service started. The upgrade's restart puts the
     * edit into effect, and a revert of the binary does not undo it.
     *
     * <p>Remedy: Check the edit. To try it apart from the upgrade, run {@code slipway restart-service} first.
     */
    CONFIG_EDITED(Kind.PROGRESS),

    /**
     * Warning: the node's containerd template does not include the base template, so it misses whatever the new
     * release changes in containerd's configuration.
     *
     * <p>Remedy: Begin the template with the template {@code base}, and keep only your additions.
     */
    CONTAINERD_TEMPLATE(Kind.PROGRESS),

    /**
     * Warning: a node's host was not checked. Its Job reported no facts, as with an image that has no shell or a
     * distribution other than RKE2 and K3s. It holds nothing up. {@code slipway node check} also gives this code to a
     * node that is not Ready, or whose Job failed.
     *
     * <p>Remedy: Check the host yourself, or run {@code slipway node check}, which needs no upgrade image.
     */
    HOST_FACTS_MISSING(Kind.PROGRESS),

    /**
     * Warning: the cluster has a bundled chart that the target replaces or drops. The first upgraded server makes that
     * change for the whole cluster.
     *
     * <p>Remedy: Follow the finding's remedy before the upgrade.
     */
    ADD_ON_CHANGED(Kind.PROGRESS),

    /**
     * Warning: a Helm release's chart has a {@code kubeVersion} that excludes the target, or its stored manifest names
     * an API that the target has removed. Its pods keep running, but {@code helm upgrade} would fail afterwards.
     *
     * <p>Remedy: Upgrade the release to a chart that supports the target before you upgrade the cluster.
     */
    HELM_RELEASE_INCOMPATIBLE(Kind.PROGRESS),

    // Other

    /**
     * This release has read a code that a later release added.
     *
     * <p>Remedy: Read the reason's message, and use the same release for the CLI and all services.
     */
    @JsonEnumDefaultValue
    UNKNOWN(Kind.PROGRESS);

    /** What a refusal with this code means to the caller. The HTTP status and the exit code follow from it. */
    public enum Kind {
        /** The request is malformed. */
        INVALID,
        /** The request names something that does not exist. */
        NOT_FOUND,
        /** The request does not fit the present state. */
        CONFLICT,
        /** A safety check refused the request, and no node was touched. */
        UNSAFE,
        /** Slipway or the cluster cannot be reached, or refuses the caller. */
        UNAVAILABLE,
        /** The code describes a warning, a wait or the outcome of work that has begun. */
        PROGRESS
    }

    private final Kind kind;

    ReasonCode(Kind kind) {
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }
}

package dev.slipway.cli.view;

import dev.slipway.cli.connection.TargetOptions;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.fleet.Datastore;
import dev.slipway.contracts.fleet.Distribution;
import dev.slipway.contracts.fleet.NodeRole;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.Snapshot;
import dev.slipway.contracts.spec.Action;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The steps that restore one cluster, in the order of RKE2's and K3s's own rollback pages.
 *
 * @param version the version to go back to
 * @param snapshot absent if the user must bring a backup
 * @param hosts the roles of each of the cluster's nodes, by its name
 */
record RestoreSteps(Version version, @Nullable Snapshot snapshot, Map<String, List<NodeRole>> hosts) {
    private static final Pattern IN_DATA_DIR =
            Pattern.compile("file://(.*)/server/(db/snapshots|slipway-snapshots/[^/]+)/[^/]+");

    record Step(String text, List<String> commands) {
        Step(String text, String... commands) {
            this(text, List.of(commands));
        }
    }

    List<Step> after(Rollout rollout, UnaryOperator<String> command) {
        List<Step> steps = new ArrayList<>();
        if (!rollout.state().isFinished()) {
            steps.add(new Step("End this rollout:", command.apply("rollout abort " + rollout.id())));
        }
        steps.add(new Step("If the API still answers, drain the nodes, because their pods are about to be killed."));
        if (rollout.spec().action() instanceof Action.Upgrade) {
            steps.add(
                    new Step("Stop whatever would upgrade the cluster again, such as a campaign, a Plan or Rancher."));
            steps.add(new Step(
                    "On every node, stop the revert guard if it is still armed, and then everything else:",
                    "systemctl disable --now slipway-revert.timer",
                    program() + "-killall.sh"));
            steps.add(reinstall());
        } else {
            steps.add(new Step("On every node, stop everything:", program() + "-killall.sh"));
        }
        steps.addAll(restore());
        List<String> workers = hostsThat(List::isEmpty);
        if (!workers.isEmpty()) {
            steps.add(new Step("On " + MessageText.list(workers) + ":", "systemctl start " + program() + "-agent"));
        }
        steps.add(new Step(
                "Check the versions, and delete the Nodes of machines that no longer exist:", "kubectl get nodes"));
        return steps;
    }

    /** K3s's script writes the unit anew from its arguments, and starts it unless it is told not to. */
    private Step reinstall() {
        return new Step(
                "On every node, install " + version
                        + " the way you first installed it, and do not start it. For the install script, add:",
                isK3s()
                        ? "INSTALL_K3S_VERSION=" + version + " INSTALL_K3S_SKIP_START=true"
                        : "INSTALL_RKE2_VERSION=" + version);
    }

    private List<Step> restore() {
        if (snapshot != null) {
            return snapshot.datastore() == Datastore.SQLITE ? restoreSqlite(snapshot) : restoreEtcd(snapshot);
        }
        List<String> members = hostsThat(roles -> roles.contains(NodeRole.ETCD));
        return members.isEmpty()
                ? List.of(
                        new Step("Restore the database from your backup, and keep the servers' token as it was then."),
                        start(hostsThat(roles -> !roles.isEmpty())))
                : resetEtcd(
                        members.getFirst(), ", with FILE as the full path of your snapshot", "FILE --etcd-s3=false");
    }

    /** The whole db folder is moved away, because a leftover write-ahead log would be replayed over the copy. */
    private List<Step> restoreSqlite(Snapshot saved) {
        String copy = saved.locations().getFirst().replaceFirst("^file://(.*)/state\\.db$", "$1");
        return List.of(new Step(
                "On " + saved.node() + ", put the copy in place of the database:",
                moveDatabaseAside() + " && mkdir -m 700 db",
                "cp " + TargetOptions.quoted(copy) + "/state.db* db/ && cp " + TargetOptions.quoted(copy + "/token")
                        + " token",
                startServer()));
    }

    private List<Step> restoreEtcd(Snapshot saved) {
        List<String> members = hostsThat(roles -> roles.contains(NodeRole.ETCD));
        boolean isGone = !members.isEmpty() && !members.contains(saved.node());
        String first = isGone ? members.getFirst() : saved.node();
        Optional<String> file = saved.locations().stream()
                .filter(location -> location.startsWith("file://"))
                .findFirst()
                .map(location -> location.substring("file://".length()));
        if (file.isEmpty() || (isGone && saved.locations().size() > 1)) {
            return resetEtcd(
                    first,
                    ", with the S3 settings in its configuration file, as their Secret cannot be read",
                    TargetOptions.quoted(saved.name()));
        }
        // With S3 configured a server looks there for the path, unless it is told not to.
        return resetEtcd(
                first,
                isGone
                        ? ", once you have copied the file there from " + saved.node() + ", which has left the cluster"
                        : "",
                TargetOptions.quoted(file.get()) + " --etcd-s3=false");
    }

    private List<Step> resetEtcd(String first, String condition, String source) {
        List<Step> steps = new ArrayList<>();
        String config = "/etc/rancher/" + program() + "/config.yaml";
        // K3s's install script puts its settings in the unit, which a command run by hand does not read.
        steps.add(new Step(
                "On " + first + ", take any server: out of " + config + " and its .d folder, and keep the token."
                        + (isK3s() ? " Add the flags of k3s.service to the next command, except --server." : "")));
        steps.add(new Step(
                "On " + first + condition + ":",
                program() + " server --cluster-reset --cluster-reset-restore-path=" + source
                        + (dataDir().equals(defaultDataDir()) ? "" : " --data-dir " + TargetOptions.quoted(dataDir())),
                startServer()));

        List<String> withoutEtcd = hostsThat(roles -> !roles.isEmpty() && !roles.contains(NodeRole.ETCD));
        if (!withoutEtcd.isEmpty()) {
            steps.add(start(withoutEtcd));
        }
        List<String> others = new ArrayList<>(hostsThat(roles -> roles.contains(NodeRole.ETCD)));
        others.remove(first);
        if (!others.isEmpty()) {
            // A member with neither data nor a server to join would found a cluster of its own.
            steps.add(new Step("On " + String.join(", ", others) + ", set server: to port " + (isK3s() ? 6443 : 9345)
                    + " of " + first + " and token: to the content of its server/token, with no cluster-init."
                    + (isK3s() ? " Flags in k3s.service and variables in k3s.service.env override config.yaml." : "")));
            steps.add(new Step(
                    "On each of those in turn, move the database aside. Do not delete it, as it holds that server's snapshots:",
                    moveDatabaseAside(),
                    startServer()));
        }
        return steps;
    }

    private Step start(List<String> servers) {
        return new Step("On " + String.join(", ", servers) + ":", startServer());
    }

    private String startServer() {
        return "systemctl start " + (isK3s() ? "k3s" : "rke2-server");
    }

    private String moveDatabaseAside() {
        return "cd " + TargetOptions.quoted(dataDir() + "/server") + " && mv db \"db.$(date +%s)\"";
    }

    /** The snapshot's path shows the data directory, unless snapshots have a folder of their own. */
    private String dataDir() {
        return Optional.ofNullable(snapshot).stream()
                .flatMap(saved -> saved.locations().stream())
                .map(IN_DATA_DIR::matcher)
                .filter(Matcher::matches)
                .map(match -> match.group(1))
                .findFirst()
                .orElse(defaultDataDir());
    }

    private String defaultDataDir() {
        return "/var/lib/rancher/" + program();
    }

    private List<String> hostsThat(Predicate<List<NodeRole>> haveRoles) {
        return hosts.entrySet().stream()
                .filter(host -> haveRoles.test(host.getValue()))
                .map(Map.Entry::getKey)
                .toList();
    }

    private String program() {
        return isK3s() ? "k3s" : "rke2";
    }

    private boolean isK3s() {
        return version.distribution() == Distribution.K3S;
    }
}

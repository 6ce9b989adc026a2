package dev.slipway.gateway.web.model;

import dev.slipway.contracts.api.PolicyDetail;
import dev.slipway.contracts.policy.PolicyCluster;
import dev.slipway.gateway.caller.Caller;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The page of one upgrade policy: its rule, and its clusters, with those that need attention first. */
public record PolicyPageModel(PolicyDetail detail, List<ActionButton> buttons, Pagination<Row> clusters)
        implements PageModel {
    public record Row(PolicyCluster standing, List<ActionButton> buttons) {}

    public static PolicyPageModel of(PolicyDetail detail, Caller caller, int page) {
        String name = detail.policy().name();
        List<ActionButton> buttons = new ArrayList<>();
        if (!caller.isLimited()) {
            if (detail.clusters().stream().anyMatch(each -> each.pin() != null)) {
                buttons.add(RuleDialogs.unpinAll(name).opener());
            }
            buttons.add(RuleDialogs.removePolicy(name).opener());
        }
        List<PolicyCluster> ordered = detail.clusters().stream()
                .sorted(Comparator.comparing(PolicyCluster::state).reversed())
                .toList();
        return new PolicyPageModel(
                detail, buttons, Pagination.of(ordered, page, Link.policy(name)).map(PolicyPageModel::rowOf));
    }

    @Override
    public String title() {
        return detail.policy().name();
    }

    @Override
    public MenuSection section() {
        return MenuSection.POLICIES;
    }

    private static Row rowOf(PolicyCluster standing) {
        ConfirmationDialog dialog = standing.pin() == null
                ? RuleDialogs.pin(standing.clusterId(), standing.clusterName())
                : RuleDialogs.unpin(standing.clusterId(), standing.clusterName());
        return new Row(standing, List.of(dialog.opener()));
    }
}

@import dev.slipway.gateway.web.model.*
@param java.util.List<dev.slipway.contracts.rollout.Rollout> rollouts
@param boolean withCluster
@if(rollouts.isEmpty())
  <p class="empty">No rollouts yet.</p>
@else
  <table>
    <thead><tr>@if(withCluster)<th>Cluster</th>@endif<th>Action</th><th>State</th><th>Nodes done</th><th>Requested</th></tr></thead>
    <tbody>
    @for(var rollout : rollouts)
      <tr id="rollout-${rollout.id()}">
        @if(withCluster)<td class="name">${rollout.clusterName()}</td>@endif
        <td><a data-row href="${Link.rollout(rollout.id()).href()}">${UiText.actionTitle(rollout.spec())}</a></td>
        <td>@template.parts.badge(Badge.of(rollout))</td>
        <td>@template.parts.nodeProgress(rollout)</td>
        <td>@template.parts.time(rollout.createdAt(), "relative") <span class="dim">by ${rollout.requester().title()}</span></td>
      </tr>
    @endfor
    </tbody>
  </table>
@endif

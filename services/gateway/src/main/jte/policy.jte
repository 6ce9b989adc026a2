@import dev.slipway.gateway.web.RequestContext
@import dev.slipway.gateway.web.model.*
@param PolicyPageModel model
@param RequestContext context
!{var policy = model.detail().policy();}
<div class="head">
  <div>
    <p class="crumbs"><a href="/policies">Policies</a> / ${policy.name()}</p>
    <h1>${policy.name()}</h1>
  </div>
  <div class="actions">@template.parts.buttons(model.buttons(), context)</div>
</div>
<dl class="card facts" id="facts">
  <div class="wide"><dt>Follows</dt><dd>${policy.spec().summary()}</dd></div>
  <div><dt>Clusters</dt><dd>${UiText.selection(policy.spec().campaign())}</dd></div>
  <div><dt>Set by</dt><dd>${policy.requester().title()}</dd></div>
  @if(policy.run() != null)<div><dt>Campaign</dt><dd><a href="${Link.campaign(policy.run().campaignId()).href()}">${policy.run().campaignId()}</a></dd></div>@endif
</dl>
<section class="card" id="members">
  <h2>Clusters <small>${model.detail().summary()}</small></h2>
  @if(model.clusters().total() == 0)
    <p class="empty">It selects no cluster.</p>
  @else
    <table>
      <thead><tr><th>Cluster</th><th>State</th><th>Target</th><th>Note</th><th><span class="visually-hidden">Actions</span></th></tr></thead>
      <tbody>
      @for(var row : model.clusters().items())
        !{var standing = row.standing();}
        <tr id="member-${standing.clusterId()}">
          <td><a class="name" data-row href="${Link.cluster(standing.clusterId()).href()}">${standing.clusterName()}</a></td>
          <td>@template.parts.badge(Badge.of(standing.state()))</td>
          <td class="tight">@if(standing.target() != null)<code class="bare">${standing.target().toString()}</code>@endif</td>
          <td class="small note">@if(standing.note() != null)@template.parts.text(standing.note().message())@endif</td>
          <td><div class="actions">@template.parts.buttons(row.buttons(), context)</div></td>
        </tr>
      @endfor
      </tbody>
    </table>
    @template.parts.pager(model.clusters(), "cluster")
  @endif
</section>

@import dev.slipway.gateway.web.RequestContext
@import dev.slipway.gateway.web.model.*
@param PageModel.Campaigns model
@param RequestContext context
<div class="head">
  <h1>Campaigns</h1>
  @if(context.mayOperate())<a class="button primary" href="/campaigns/new">New campaign</a>@endif
</div>
<div class="card">
  @if(model.campaigns().total() == 0)
    <p class="empty">No campaigns yet. A campaign runs one action on many clusters, in waves.</p>
  @else
    <table class="campaigns">
      <thead><tr><th>Campaign</th><th>Action</th><th>State</th><th>Clusters done</th><th>Started</th></tr></thead>
      <tbody>
      @for(var campaign : model.campaigns().items())
        <tr id="campaign-${campaign.id()}">
          <td><a class="name" data-row href="${Link.campaign(campaign.id()).href()}">${UiText.name(campaign)}</a>
            <div class="dim small">${UiText.selection(campaign.spec())}</div></td>
          <td>${UiText.actionTitle(campaign.spec().rollout())}</td>
          <td class="note">
            <div class="actions start-aligned">@template.parts.badge(Badge.of(campaign)) @template.parts.buttons(model.pendingApproval(campaign), context)</div>
            @template.parts.campaignNote(campaign)
          </td>
          <td>@template.parts.clusterProgress(campaign.progress())</td>
          <td>@template.parts.time(campaign.createdAt(), "relative") <span class="dim">by ${campaign.requester().title()}</span></td>
        </tr>
      @endfor
      </tbody>
    </table>
    @template.parts.pager(model.campaigns(), "campaign")
  @endif
</div>

@import dev.slipway.contracts.MessageText
@import dev.slipway.gateway.web.RequestContext
@import dev.slipway.gateway.web.model.*
@param CampaignPageModel model
@param RequestContext context
!{var campaign = model.campaign(); var spec = UiText.specInEffect(campaign);}
<div class="head">
  <div>
    <p class="crumbs"><a href="/campaigns">Campaigns</a> / ${UiText.name(campaign)}</p>
    <h1>${UiText.actionTitle(spec.rollout())} @template.parts.badge(model.verdict())</h1>
  </div>
  <div class="actions">
    <a class="button plain" href="${Link.history("campaign", campaign.id()).href()}">History</a>
    @if(context.mayOperate() && model.canBeAmended())<a class="button plain" href="${Link.to("/campaigns", campaign.id(), "amend").href()}">Amend</a>@endif
    @template.parts.buttons(model.buttons(), context)
  </div>
</div>
<dl class="card facts" id="facts">
  <div class="wide"><dt>Clusters done</dt><dd>@template.parts.clusterProgress(campaign.progress())</dd></div>
  <div><dt>Clusters</dt><dd>${UiText.selection(spec)}</dd></div>
  <div><dt>Clusters at once</dt><dd>${spec.concurrency().toString()}@for(var limit : spec.concurrencyPerLabel().entrySet()), ${limit.getValue()} per ${limit.getKey()}@endfor</dd></div>
  <div><dt>Failures allowed</dt><dd>${spec.maxFailures()}</dd></div>
  @if(campaign.finishedAt() == null)
    <div><dt>Expires</dt><dd>@template.parts.time(campaign.expiresAt(), "relative")</dd></div>
  @else
    <div><dt>Ended</dt><dd>@template.parts.time(campaign.finishedAt(), "relative")</dd></div>
  @endif
  <div><dt>Requested by</dt><dd>${campaign.requester().title()} <span class="dim">${campaign.requester().externalRef()}</span></dd></div>
  @if(campaign.requester().reason() != null)<div><dt>Reason</dt><dd>${campaign.requester().reason()}</dd></div>@endif
  @if(campaign.amendment() != null)<div class="wide" id="amendment"><dt>Amended</dt><dd>${String.join("; ", campaign.amendment().changesTo(campaign.spec()))}</dd></div>@endif
  @if(campaign.disruption() != null)
    <div class="wide" id="disruption-totals"><dt>Disruption</dt><dd>${campaign.disruption().summary()}</dd></div>
  @endif
</dl>
@for(var callout : model.callouts())@template.parts.callout(callout, context)@endfor
<ol class="waves" id="waves" aria-label="Waves">
  @for(var card : model.waves())
    !{var wave = card.wave();}
    <li class="card padded ${card.badge().tone().wireName()}">
      <div class="head"><h2>${wave.name()}</h2> @template.parts.badge(card.badge())</div>
      @template.parts.clusterProgress(card.progress())
      <p class="dim small">${wave.soak().isZero() ? "No soak" : "Each cluster soaks for " + MessageText.duration(wave.soak())}@if(wave.approvedBy() != null) · approved by ${wave.approvedBy()}@elseif(wave.approval()) · starts after approval@endif</p>
      @if(!card.buttons().isEmpty())<div class="actions">@template.parts.buttons(card.buttons(), context)</div>@endif
    </li>
  @endfor
</ol>
<section class="card" id="members">
  <h2>Clusters</h2>
  <table>
    <thead><tr><th>Cluster</th><th>Wave</th><th>State</th><th>Version</th><th>Activity</th><th><span class="visually-hidden">Actions</span></th></tr></thead>
    <tbody>
    @for(var row : model.members().items())
      !{var member = row.member();}
      <tr id="member-${member.clusterId()}">
        <td><a class="name" data-row href="${Link.cluster(member.clusterId()).href()}">${member.clusterName()}</a></td>
        <td>${member.wave()}</td>
        <td>@template.parts.badge(Badge.of(member))</td>
        <td class="tight">
          @for(var version : row.versions())<div><code class="bare">${version}</code></div>@endfor
          @if(row.lastKnown())<div class="dim small">last known</div>@endif
          @if(member.version() != null && !row.versions().equals(java.util.List.of(member.version())))<div class="dim small">target ${member.version()}</div>@endif
        </td>
        <td class="small note">
          @if(member.note() != null)<div>@template.parts.text(member.note().reason().message())</div>@endif
          @if(row.soakEnds() != null)<div>Its soak can end @template.parts.time(row.soakEnds(), "relative")</div>@endif
          @if(!member.disruption().isEmpty())<div>${member.totalDisruption().orElseThrow().summary()}</div>@endif
          @if(member.rolloutId() != null)<a href="${Link.rollout(member.rolloutId()).href()}">Rollout ${member.rolloutId()}</a>@endif
        </td>
        <td><div class="actions">@template.parts.buttons(row.buttons(), context)</div></td>
      </tr>
    @endfor
    </tbody>
  </table>
  @template.parts.pager(model.members(), "cluster")
</section>

@import dev.slipway.contracts.MessageText
@import dev.slipway.gateway.web.RequestContext
@import dev.slipway.gateway.web.model.*
@param RolloutPageModel model
@param RequestContext context
!{var rollout = model.rollout(); var requester = rollout.requester();}
<div class="head">
  <div>
    <p class="crumbs"><a href="${Link.cluster(rollout.clusterId()).href()}">${rollout.clusterName()}</a> / ${rollout.id()}</p>
    <h1>${UiText.actionTitle(rollout.spec())} @template.parts.badge(Badge.of(rollout))</h1>
  </div>
  <div class="actions">
    <a class="button plain" href="${Link.history("rollout", rollout.id()).href()}">History</a>
    @if(context.mayOperate() && model.canBeAmended())<a class="button plain" href="${Link.to("/rollouts", rollout.id(), "amend").href()}">Amend</a>@endif
    @template.parts.buttons(model.buttons(), context)
  </div>
</div>
<dl class="card facts" id="facts">
  <div class="wide"><dt>Nodes done</dt><dd>@template.parts.nodeProgress(rollout)</dd></div>
  @if(rollout.stop() != null)
    <div><dt>Hop ${rollout.route().indexOf(rollout.stop()) + 1} of ${rollout.route().size()}</dt><dd>${rollout.stop().toString()}</dd></div>
  @endif
  @if(rollout.finishedAt() != null)
    <div><dt>Ended</dt><dd>@template.parts.time(rollout.finishedAt(), "relative")</dd></div>
  @else
    <div id="time-left"><dt>${model.isBlocked() ? "Work left, once it goes on" : "Time left"}</dt><dd>${model.timeLeft() == null ? "not known yet" : "about " + MessageText.elapsed(model.timeLeft())}</dd></div>
  @endif
  <div><dt>Started</dt><dd>@if(rollout.startedAt() == null)not yet@else@template.parts.time(rollout.startedAt(), "relative")@endif</dd></div>
  <div><dt>Requested by</dt><dd>${requester.title()}@if(requester.externalRef() != null) <span class="dim">${requester.externalRef()}</span>@endif</dd></div>
  @if(requester.reason() != null)<div><dt>Reason</dt><dd>${requester.reason()}</dd></div>@endif
  @if(rollout.approval() != null && rollout.approval().by() != null)<div><dt>Approved by</dt><dd>${rollout.approval().by()}</dd></div>@endif
  @if(rollout.spec().goesFirst())<div><dt>Priority</dt><dd>Urgent</dd></div>@endif
  @if(rollout.amendment() != null)<div class="wide" id="amendment"><dt>Amended</dt><dd>${String.join("; ", rollout.amendment().changesTo(rollout.spec()))}</dd></div>@endif
  @if(requester.campaignId() != null)
    <div><dt>Campaign</dt><dd><a href="${Link.campaign(requester.campaignId()).href()}">${requester.campaignId()}</a></dd></div>
  @endif
  @if(rollout.disruption() != null)
    <div class="wide" id="disruption-totals"><dt>Disruption</dt><dd>${rollout.disruption().totals().summary()}</dd></div>
  @endif
</dl>
@for(var callout : model.callouts())@template.parts.callout(callout, context)@endfor
<section class="card" id="timeline">
  @template.parts.timeline(model)
  @template.parts.pager(model.lanes(), "node")
</section>
@if(rollout.disruption() != null && !rollout.disruption().workloads().isEmpty())
  @template.parts.disruption(rollout.disruption())
@endif
@for(var snapshot : rollout.snapshots())
  <p class="dim small">The etcd snapshot <code>${snapshot.name()}</code> was taken on ${snapshot.node()}, at ${snapshot.version().toString()}.</p>
@endfor

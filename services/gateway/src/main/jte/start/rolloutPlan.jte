@import dev.slipway.contracts.MessageText
@import dev.slipway.contracts.rollout.OutageForecast
@import dev.slipway.gateway.web.RequestContext
@import dev.slipway.gateway.web.model.*
@param PageModel.RolloutPreview model
@param RequestContext context
!{var plan = model.plan();}
<div class="head">
  <div>
    <h2>${model.title()}</h2>
    <p class="dim">${UiText.count(plan.nodes().size(), "node")} · servers one by one, workers ${plan.workerLimit()} at a time@if(plan.done().size() > 0) · ${plan.done().size()} up to date@endif@if(plan.takesSnapshot()) · an etcd snapshot is taken first@endif@if(plan.estimate() != null) · about ${MessageText.elapsed(plan.estimate().duration())}@endif</p>
    @if(plan.auto() != null)<p class="dim">“Workers at once: auto” ${plan.auto().summary()}.</p>@endif
  </div>
  @if(plan.refusal().isPresent())@template.parts.badge(new Badge("Cannot start", Badge.Tone.BAD))
  @elseif(!plan.hasWork())@template.parts.badge(new Badge("Nothing to do", Badge.Tone.GOOD))
  @else@template.start.confirm(Link.to("/clusters", model.cluster().id(), "start").href(), model.confirmation(), "Start the rollout", context)
  @endif
</div>
<div id="outcome"></div>
@for(var callout : Callout.of(plan.findings()))@template.parts.callout(callout, context)@endfor
@for(var left : plan.leftOut())@template.parts.callout(Callout.of(new Badge("Left out", Badge.Tone.QUIET), left.reason()), context)@endfor
@if(!plan.inherited().isEmpty())<p>First it brings back ${MessageText.list(plan.inherited())}, which an earlier run left out of service.</p>@endif
!{var outages = OutageForecast.of(plan);}
@if(outages.isPresent())@template.parts.outageForecast(outages.get())@endif
@if(!plan.wayBack().isEmpty())@template.start.wayBack(plan)@endif
@if(!plan.nodes().isEmpty())
  <div class="card">
    <table>
      <thead><tr><th>Batch</th><th>Node</th><th>Role</th><th>Version</th><th>Drain</th></tr></thead>
      <tbody>
      @for(var node : plan.nodes())
        <tr>
          <td data-label="Batch">${node.batch()}</td>
          <td><span class="name">${node.name()}</span> <span class="dim small">${node.zone()}</span></td>
          <td>${UiText.roles(node.roles())}</td>
          <td><code class="bare">${node.version()}</code></td>
          <td>@if(node.drain() != null)${UiText.count(node.drain().evictions(), "pod")} @if(node.drain().blockedBy() != null)@template.parts.badge(new Badge(UiText.heading(node.drain().blockedBy()), Badge.Tone.WARNING))@endif@endif</td>
        </tr>
      @endfor
      </tbody>
    </table>
  </div>
@endif
@if(!plan.passed().isEmpty())
  <section class="card" id="passed">
    <h2>Checks passed</h2>
    <table>
      <thead><tr><th>Check</th><th>Result</th></tr></thead>
      <tbody>@for(var check : plan.passed())<tr><td class="name">${check.name()}</td><td class="note">${check.summary()}</td></tr>@endfor</tbody>
    </table>
  </section>
@endif

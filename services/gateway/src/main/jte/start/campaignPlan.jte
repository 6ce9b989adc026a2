@import dev.slipway.contracts.MessageText
@import dev.slipway.gateway.web.RequestContext
@import dev.slipway.gateway.web.model.*
@param PageModel.CampaignPreview model
@param RequestContext context
!{var plan = model.plan();}
<div class="head">
  <div>
    <h2>${model.title()}</h2>
    <p class="dim">${UiText.count(plan.size(), "cluster")} in ${UiText.count(plan.waves().size(), "wave")}@if(!plan.upToDate().isEmpty()) · ${plan.upToDate().size()} up to date@endif · the full preflight runs as each cluster starts</p>
  </div>
  @if(plan.refusal().isPresent())@template.parts.badge(new Badge("Cannot start", Badge.Tone.BAD))
  @elseif(plan.size() == 0)@template.parts.badge(new Badge("Nothing to do", Badge.Tone.GOOD))
  @else@template.start.confirm("/campaigns/new", model.confirmation(), "Start the campaign", context)
  @endif
</div>
<div id="outcome"></div>
@for(var callout : Callout.of(plan.findings()))@template.parts.callout(callout, context)@endfor
@for(var wave : plan.waves())
  <section class="card">
    <h2>${wave.name()} <small>${UiText.count(wave.clusters().size(), "cluster")}@if(!wave.soak().isZero()) · soak ${MessageText.duration(wave.soak())}@endif@if(wave.approval()) · after approval@endif</small></h2>
    <table class="even">
      <thead><tr><th>Cluster</th><th>From</th><th>To</th><th>Waits for</th></tr></thead>
      <tbody>
      @for(var cluster : wave.clusters().stream().limit(Pagination.SIZE).toList())
        <tr>
          <td class="name">${cluster.name()}</td>
          <td><code class="bare">${cluster.from()}</code></td>
          <td data-label="${cluster.to() == null ? null : "to"}"><code class="bare">${cluster.to()}</code></td>
          <td>@if(cluster.waitsFor() != null)@template.parts.badge(new Badge(UiText.heading(cluster.waitsFor()), Badge.Tone.WAITING))@endif</td>
        </tr>
      @endfor
      </tbody>
    </table>
    @if(wave.clusters().size() > Pagination.SIZE)<div class="pager">and ${UiText.number(wave.clusters().size() - Pagination.SIZE)} more</div>@endif
  </section>
@endfor

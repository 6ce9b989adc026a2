@import dev.slipway.gateway.web.RequestContext
@import dev.slipway.gateway.web.model.*
@param Callout callout
@param RequestContext context
<div class="callout ${callout.badge().tone().wireName()}">
  <div>@template.parts.badge(callout.badge())@if(callout.node() != null)<div class="name">${callout.node()}</div>@endif@if(callout.since() != null)<div class="dim small since">@template.parts.time(callout.since(), "for")</div>@endif</div>
  @template.parts.reason(callout.reason())
  <div class="actions">
    @template.parts.buttons(callout.buttons(), context)
    @if(callout.rolloutId() != null)<a class="button plain" href="${Link.rollout(callout.rolloutId()).href()}">Open the rollout</a>@endif
  </div>
  @if(!callout.log().isEmpty())<pre>${String.join("\n", callout.log())}</pre>@endif
</div>

@import dev.slipway.gateway.web.RequestContext
@import dev.slipway.gateway.web.model.*
@param PageModel.ChangePreview model
@param RequestContext context
<div class="head">
  <h2>Preview</h2>
  @template.start.confirm(model.action().href(), model.confirmation(), model.title(), context)
</div>
<div id="outcome"></div>
<p class="card padded"><span>@template.parts.text(UiText.capitalised(model.message()))</span></p>
@for(var callout : Callout.of(model.findings()))@template.parts.callout(callout, context)@endfor

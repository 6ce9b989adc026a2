@import dev.slipway.gateway.page.Visit
@import dev.slipway.gateway.page.sheet.*
@param Sheet.Refused sheet
@param Visit visit
@if(!visit.partial())<h1>${sheet.title()}</h1>@endif
<div class="callout bad" role="alert">
  @template.parts.badge(new Badge(sheet.title(), Badge.Tone.BAD))
  @template.parts.reason(sheet.reason())
</div>
@if(!visit.partial())<p><a href="/">Back to the fleet</a></p>@endif

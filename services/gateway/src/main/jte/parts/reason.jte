@param dev.slipway.contracts.Reason reason
<div class="reason">
  <p>@template.parts.text(reason.message())</p>
  @if(reason.remedy() != null)<p class="dim small">@template.parts.text(reason.remedy())</p>@endif
</div>

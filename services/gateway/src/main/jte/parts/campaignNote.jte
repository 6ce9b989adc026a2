@param dev.slipway.contracts.campaign.Campaign campaign
@if(campaign.cause() != null)<p class="small">@template.parts.text(campaign.cause().message())</p>
@elseif(campaign.waiting() != null)<p class="small">@template.parts.text(campaign.waiting().reason().message())</p>@endif

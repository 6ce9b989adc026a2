@import dev.slipway.gateway.page.Visit
@import dev.slipway.gateway.page.sheet.*
@param Sheet sheet
@param Visit visit
<div class="sheet" data-title="${sheet.title()} · Slipway">
@if(sheet instanceof FleetSheet it)@template.fleet(it, visit)
@elseif(sheet instanceof ClusterSheet it)@template.cluster(it, visit)
@elseif(sheet instanceof RolloutSheet it)@template.rollout(it, visit)
@elseif(sheet instanceof CampaignSheet it)@template.campaign(it, visit)
@elseif(sheet instanceof HistorySheet it)@template.history(it)
@elseif(sheet instanceof Question it)@template.question(it, visit)
@elseif(sheet instanceof Sheet.Rollouts it)@template.rollouts(it)
@elseif(sheet instanceof Sheet.Campaigns it)@template.campaigns(it, visit)
@elseif(sheet instanceof Sheet.NewRollout it)@template.start.rollout(it, visit)
@elseif(sheet instanceof Sheet.NewCampaign it)@template.start.campaign(it, visit)
@elseif(sheet instanceof Sheet.RolloutPreview it)@template.start.rolloutPlan(it, visit)
@elseif(sheet instanceof Sheet.CampaignPreview it)@template.start.campaignPlan(it, visit)
@elseif(sheet instanceof Sheet.Refused it)@template.refused(it, visit)
@endif
</div>

@import dev.slipway.gateway.web.RequestContext
@import dev.slipway.gateway.web.model.*
@param PageModel model
@param RequestContext context
<div class="content" data-title="${model.title()} · Slipway">
@if(model instanceof FleetPageModel it)@template.fleet(it, context)
@elseif(model instanceof ClusterPageModel it)@template.cluster(it, context)
@elseif(model instanceof RolloutPageModel it)@template.rollout(it, context)
@elseif(model instanceof CampaignPageModel it)@template.campaign(it, context)
@elseif(model instanceof HistoryPageModel it)@template.history(it)
@elseif(model instanceof ConfirmationDialog it)@template.confirmation(it, context)
@elseif(model instanceof PageModel.Rollouts it)@template.rollouts(it)
@elseif(model instanceof PageModel.Campaigns it)@template.campaigns(it, context)
@elseif(model instanceof PageModel.NewRollout it)@template.start.rollout(it, context)
@elseif(model instanceof PageModel.NewCampaign it)@template.start.campaign(it, context)
@elseif(model instanceof PageModel.RolloutPreview it)@template.start.rolloutPlan(it, context)
@elseif(model instanceof PageModel.CampaignPreview it)@template.start.campaignPlan(it, context)
@elseif(model instanceof RulesPageModel it)@template.rules(it, context)
  @elseif(model instanceof PageModel.Policies it)@template.policies(it, context)
  @elseif(model instanceof PolicyPageModel it)@template.policy(it, context)
  @elseif(model instanceof VersionsPageModel it)@template.versions(it, context)
  @elseif(model instanceof ReadinessPageModel it)@template.start.readiness(it, context)
  @elseif(model instanceof ChangeForm it)@template.start.change(it, context)
  @elseif(model instanceof PageModel.ChangePreview it)@template.start.changePreview(it, context)
  @elseif(model instanceof PageModel.Refused it)@template.refused(it, context)
@endif
</div>

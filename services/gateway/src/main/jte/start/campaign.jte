@import dev.slipway.gateway.web.RequestContext
@import dev.slipway.gateway.web.model.*
@param PageModel.NewCampaign model
@param RequestContext context
<div class="head"><div>
  <p class="crumbs"><a href="/campaigns">Campaigns</a> / new</p>
  <h1>New campaign</h1>
</div></div>
@template.start.form(action = "/campaigns/preview", context = context, offersReadiness = true, targetHint = "a channel, latest-patch, or a version for each distribution", more = @`
  <label>Name <small>optional, such as spring-patch</small><input name="name" maxlength="63"></label>
  <label>Clusters <small>a label selector; empty for all</small><input name="clusters" value="${model.selector()}"></label>
  !{var names = model.clusterNames();}
  <label>Only these clusters <small>${names.isEmpty() ? "empty for all that the selector matches" : "the " + UiText.number(names.size()) + " that the fleet's filter showed"}</small><textarea name="clusterNames" rows="2" required="${!names.isEmpty()}">${String.join(", ", names)}</textarea></label>
  <label>Waves after the canary <small>counts or shares; the rest go last</small><input name="waves" placeholder="10%, 50%"></label>
  <div class="pair">
    <label>Clusters at once<input name="concurrency" placeholder="1"></label>
    <label>Soak<input name="soak" placeholder="default"></label>
  </div>
  <label class="tick"><input type="checkbox" name="approveWaves" value="true"> Wait for approval before each wave</label>
`)

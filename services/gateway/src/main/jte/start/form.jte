@import dev.slipway.gateway.web.RequestContext
@import gg.jte.Content
@param String action
@param RequestContext context
@param String targetHint
@param Content more
@param boolean offersReadiness = false
<div class="start">
  <form id="start-form" class="card padded fields" method="post" action="${action}" hx-post="${action}" hx-target="#preview" hx-swap="innerHTML show:top" hx-disabled-elt="find button" autocomplete="off">
    <input type="hidden" name="_csrf" value="${context.csrf()}">
    <label>Action
      <select name="action">
        <option value="upgrade">Upgrade</option>
        <option value="restart-service">Restart the service</option>
        <option value="rotate-certificates">Rotate certificates</option>
      </select>
    </label>
    <label class="for-upgrade">To <small>${targetHint}</small><input name="target" value="latest-patch" autofocus></label>
    <div class="pair">
      <label>Workers at once<input name="workers" placeholder="1, 25% or auto"></label>
      <label>Settle<input name="settle" placeholder="default"></label>
    </div>
    ${more}
    <label class="tick"><input type="checkbox" name="skipUnready" value="true"> Leave out workers that are already down</label>
    <label class="tick"><input type="checkbox" name="deleteEmptyDirData" value="true"> Let drains delete emptyDir data</label>
    <label class="tick for-upgrade"><input type="checkbox" name="approveIrreversible" value="true"> Wait for approval at the point of no return</label>
    <label class="tick"><input type="checkbox" name="urgent" value="true"> Urgent: go ahead of rollouts that only wait</label>
    <label class="tick"><input type="checkbox" name="stageImages" value="true"> Stage images before the window opens</label>
    @template.start.requester(context)
    <div class="actions"><button class="primary">Preview</button> @if(offersReadiness)<button class="plain" formaction="/campaigns/check" formnovalidate hx-post="/campaigns/check" hx-sync="closest form:replace" hx-indicator="closest form" hx-disabled-elt="this">Check readiness</button>@endif <span class="dim busy-note">Planning…</span></div>
  </form>
  <div id="preview" aria-live="polite" data-empty="A preview writes nothing to any cluster. It shows the order of work, and what would block it."></div>
</div>

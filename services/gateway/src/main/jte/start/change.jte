@import dev.slipway.gateway.web.RequestContext
@import dev.slipway.gateway.web.model.*
@param ChangeForm model
@param RequestContext context
<div class="head"><div>
    <p class="crumbs"><a href="${model.parent().href()}">${model.parentName()}</a></p>
    <h1>${model.title()}</h1>
  </div></div>
<div class="start">
  <form id="start-form" class="card padded fields" method="post" action="${model.preview().href()}" hx-post="${model.preview().href()}" hx-target="#preview" hx-swap="innerHTML show:top" hx-disabled-elt="find button" autocomplete="off">
    <input type="hidden" name="_csrf" value="${context.csrf()}">
    @template.parts.fields(model.fields())
    @template.start.requester(context)
    <div class="actions"><button class="primary">Preview</button> <span class="dim busy-note">Checking…</span></div>
  </form>
  <div id="preview" aria-live="polite" data-empty="A preview changes nothing. It says what would change."></div>
</div>

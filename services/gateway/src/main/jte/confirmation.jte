@import dev.slipway.gateway.web.RequestContext
@import dev.slipway.gateway.web.model.*
@param ConfirmationDialog model
@param RequestContext context
!{var needsReason = model.needsReason() || (model.mayNeedReason() && context.reasonRequired());}
<form class="fields" method="post" action="${model.button().link().href()}" hx-post="${model.button().link().href()}" hx-target="#outcome" hx-disabled-elt="find button">
  <input type="hidden" name="_csrf" value="${context.csrf()}">
  <h2>${model.title()}</h2>
  <p>${model.consequence()}</p>
  @template.parts.fields(model.fields())
  <label>Reason <small>${needsReason ? "" : "optional; "}goes into the history with your name</small>
    <input name="reason" maxlength="1024" required="${needsReason}" autofocus="${model.fields().isEmpty()}" autocomplete="off">
  </label>
  <div id="outcome"></div>
  <div class="actions"><button class="${model.button().weight().wireName()}">${model.button().label()}</button></div>
</form>

@import dev.slipway.gateway.web.RequestContext
@param String action
@param dev.slipway.gateway.web.model.Confirmation confirmation
@param String label
@param RequestContext context
<form method="post" action="${action}" hx-post="${action}" hx-target="#outcome" hx-disabled-elt="find button">
  <input type="hidden" name="_csrf" value="${context.csrf()}">
  <input type="hidden" name="request" value="${confirmation.request()}">
  <input type="hidden" name="externalRef" value="${confirmation.externalRef()}">
  <input type="hidden" name="reason" value="${confirmation.reason()}">
  <button class="primary">${label}</button>
</form>

@param java.util.List<dev.slipway.gateway.web.model.ActionButton> buttons
@param dev.slipway.gateway.web.RequestContext context
@for(var button : buttons)@if(context.caller().may(button.needs()))
  <a class="button ${button.weight().wireName()}" href="${button.link().href()}" hx-get="${button.link().href()}" hx-target="#question">${button.label()}</a>
@endif@endfor

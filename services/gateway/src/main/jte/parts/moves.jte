@param java.util.List<dev.slipway.gateway.page.sheet.Move> moves
@param dev.slipway.gateway.page.Visit visit
@if(visit.mayOperate())@for(var move : moves)
  <a class="button ${move.weight().wireName()}" href="${move.link().href()}" hx-get="${move.link().href()}" hx-target="#question">${move.label()}</a>
@endfor@endif

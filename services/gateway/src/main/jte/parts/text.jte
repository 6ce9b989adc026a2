@import dev.slipway.gateway.page.sheet.Wording
@param String message
@for(var phrase : Wording.phrases(message))@if(phrase.code())<code>${phrase.text()}</code>@else${phrase.text()}@endif@endfor

@param dev.slipway.gateway.page.sheet.Badge badge
<span class="badge ${badge.tone().wireName()}"><svg class="icon" aria-hidden="true"><use href="#${badge.tone().wireName()}"/></svg>${badge.text()}</span>

@import dev.slipway.gateway.page.sheet.Wording
@param java.time.Instant at
@param String as
<time datetime="${at.toString()}" data-as="${as}" title="${Wording.moment(at)}">${as.equals("for") || as.equals("age") ? "since " : ""}${Wording.moment(at)}</time>

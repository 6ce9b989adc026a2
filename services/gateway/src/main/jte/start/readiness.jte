@import dev.slipway.gateway.web.RequestContext
@import dev.slipway.gateway.web.model.*
@param ReadinessPageModel model
@param RequestContext context
<div class="readiness">
  <div class="head">
    <div><h2>${model.title()}</h2><p class="dim">${model.report().summary()}</p></div>
    @template.parts.badge(model.verdict())
  </div>
  @for(var cause : model.report().causes())
    <section class="card">
      <h2>${UiText.heading(cause.code())} <small>${UiText.count(cause.clusters(), "cluster")}</small></h2>
      <table>
        <thead><tr><th>Cluster</th><th>Namespace</th><th>Blocker</th></tr></thead>
        <tbody>
        @for(var each : cause.occurrences().stream().limit(Pagination.SIZE).toList())
          <tr>
            <td><a class="name" href="${Link.cluster(each.cluster()).href()}">${each.cluster()}</a></td>
            <td>${each.namespace()}</td>
            <td class="note">@template.parts.text(each.message())@if(each.remedy() != null)<div class="dim small">@template.parts.text(each.remedy())</div>@endif</td>
          </tr>
        @endfor
        </tbody>
      </table>
      @if(cause.occurrences().size() > Pagination.SIZE)<div class="pager"><span>and ${UiText.number(cause.occurrences().size() - Pagination.SIZE)} more, which <code>slipway readiness</code> lists</span></div>@endif
    </section>
  @endfor
  @if(model.page().next() != null)
    <form method="post" action="/campaigns/readiness" hx-post="/campaigns/readiness" hx-trigger="load, submit" hx-target="this" hx-swap="outerHTML" hx-disabled-elt="find button">
      <input type="hidden" name="_csrf" value="${context.csrf()}">
      <input type="hidden" name="request" value="${model.request()}">
      <input type="hidden" name="after" value="${model.page().next()}">
      <div class="actions"><button class="plain">Check the rest</button> <span class="dim busy-note">Checking the rest of ${UiText.count(model.page().total(), "cluster")}…</span></div>
    </form>
  @endif
</div>

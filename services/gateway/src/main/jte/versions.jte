@import dev.slipway.gateway.web.RequestContext
@import dev.slipway.gateway.web.model.*
@param VersionsPageModel model
@param RequestContext context
<div class="head">
  <div>
    <h1>Versions</h1>
    <p class="dim">${UiText.count(model.rows().total(), "cluster")}@for(var tally : model.tallies().entrySet()) · ${UiText.heading(tally.getKey())}: ${UiText.number(tally.getValue())}@endfor</p>
  </div>
</div>
<div class="card">
  <form class="filters" role="search" action="/versions">
    <input id="search" type="search" name="selector" value="${model.selector()}" placeholder="Labels: env=prod,site!=lab" aria-label="Label selector" aria-keyshortcuts="/" autocomplete="off">
    <button class="plain">Filter</button>
  </form>
  @if(model.rows().total() == 0)
    <p class="empty">No cluster matches.</p>
  @else
    <table id="report">
      <thead><tr><th>Cluster</th><th>Versions</th><th>Policy</th><th>End of life</th><th>API certificate</th><th>Findings</th></tr></thead>
      <tbody>
      @for(var line : model.rows().items())
        <tr id="cluster-${line.cluster()}">
          <td><a class="name" data-row href="${Link.cluster(line.cluster()).href()}">${line.cluster()}</a></td>
          <td><code class="bare">${line.versionsText()}</code>@if(line.lastKnown())<div class="dim small">last known</div>@endif</td>
          <td>@if(line.policy() != null)<a href="${Link.policy(line.policy()).href()}">${line.policy()}</a>@endif@if(line.target() != null)<div class="dim small">target ${line.target().toString()}</div>@endif</td>
          <td class="tight" data-label="End of life">${line.endOfLife() == null ? "not known" : line.endOfLife().toString()}</td>
          <td class="tight" data-label="API certificate">@if(line.certificateExpiresAt() != null)expires @template.parts.time(line.certificateExpiresAt(), "relative")@else not known@endif</td>
          <td class="small note">@for(var finding : line.findings())<div>@template.parts.badge(Badge.of(finding)) @template.parts.text(finding.message())</div>@endfor</td>
        </tr>
      @endfor
      </tbody>
    </table>
    @template.parts.pager(model.rows(), "cluster")
  @endif
</div>

@import dev.slipway.gateway.web.model.*
@param HistoryPageModel model
<div class="head">
  <div><h1>History</h1><p class="dim">Newest first, as of @template.parts.time(model.readAt(), "clock")</p></div>
</div>
<div class="card">
  <form class="filters" role="search" action="/history">
    <input id="search" type="search" name="q" value="${model.fieldValue("q")}" placeholder="Any text" aria-label="Text" aria-keyshortcuts="/">
    <input type="search" name="cluster" value="${model.fieldValue("cluster")}" placeholder="Cluster" aria-label="Cluster">
    <input type="search" name="node" value="${model.fieldValue("node")}" placeholder="Node" aria-label="Node">
    <input type="search" name="type" list="types" value="${model.fieldValue("type")}" placeholder="Type: node.failed" aria-label="Type of event">
    <input type="search" name="rollout" value="${model.fieldValue("rollout")}" placeholder="Rollout" aria-label="Rollout">
    <input type="search" name="campaign" value="${model.fieldValue("campaign")}" placeholder="Campaign" aria-label="Campaign">
    <label>From <input type="date" name="since" value="${model.fieldValue("since")}"></label>
    <label>To <input type="date" name="until" value="${model.fieldValue("until")}"></label>
    <input id="zone" type="hidden" name="zone">
    <datalist id="types">@for(String type : model.types())<option value="${type}"></option>@endfor</datalist>
    <button class="plain">Search</button>
  </form>
  @if(model.refusal() != null)
    <div class="callout bad" role="alert">@template.parts.reason(model.refusal())</div>
  @elseif(model.lines().isEmpty())
    <div class="empty">
      <p>${model.older() == null ? "No event matches." : "No match in this part of the history. There are older events."}</p>
      <ul class="hints">@for(var suggestion : model.suggestions())<li><a href="${suggestion.link().href()}">${suggestion.text()}</a></li>@endfor</ul>
    </div>
  @else
    <table class="history">
      <thead><tr><th>When</th><th>Where</th><th>What</th><th>Type</th><th>Who</th></tr></thead>
      <tbody>
      @for(var line : model.lines())
        !{var about = line.about();}
        <tr>
          <td class="tight dim">@template.parts.time(about.at(), "moment")</td>
          <td class="tight">@if(line.link() == null)${about.subject()}@else<a data-row href="${line.link().href()}">${about.subject()}</a>@endif</td>
          <td class="note">@template.parts.text(line.message())</td>
          <td class="tight"><code class="bare dim">${line.type()}</code></td>
          <td>${about.requester().title()} <span class="dim">${about.requester().externalRef()}</span>@if(about.requester().reason() != null)<div class="dim small">${about.requester().reason()}</div>@endif</td>
        </tr>
      @endfor
      </tbody>
    </table>
  @endif
  <div class="pager">
    <span>
      @if(model.page().unreadable() > 0)${UiText.count(model.page().unreadable(), "record")} could not be read. @endif
      @if(model.page().expiredBefore() != null)Events before @template.parts.time(model.page().expiredBefore(), "moment") may have expired.@endif
    </span>
    @if(model.older() != null)<a class="button plain" href="${model.older().href()}">Older</a>@endif
  </div>
</div>

@import dev.slipway.contracts.MessageText
@import dev.slipway.gateway.web.RequestContext
@import dev.slipway.gateway.web.model.*
@param RulesPageModel model
@param RequestContext context
<div class="head">
  <div><h1>Rules</h1><p class="dim">These bind all work, whoever starts it.</p></div>
  <div class="actions">@template.parts.buttons(model.buttons(), context)</div>
</div>
<div class="columns">
  <div class="side">
    <section class="card" id="freezes">
      <h2>Freezes</h2>
      @if(model.freezes().total() == 0)
        <p class="empty">Nothing is frozen.</p>
      @else
        <table>
          <thead><tr><th>Freeze</th><th>State</th><th>End</th><th>Reason</th><th><span class="visually-hidden">Actions</span></th></tr></thead>
          <tbody>
          @for(var row : model.freezes().items())
            !{var freeze = row.freeze();}
            <tr id="freeze-${freeze.id()}">
              <td><span class="name">${freeze.id()}</span><div class="dim small">${freeze.spec().scope()}</div></td>
              <td>@template.parts.badge(row.badge())</td>
              <td data-label="End">@if(freeze.end().isPresent())@template.parts.time(freeze.end().get(), "moment")@else when it is lifted@endif</td>
              <td class="note">
                ${freeze.spec().reason()}
                <div class="dim small">set by ${freeze.requester().title()} @template.parts.time(freeze.createdAt(), "relative")</div>
                @for(var exemption : freeze.exemptions())<div class="small">${exemption.by().title()} let <code>${exemption.rolloutId()}</code> through: ${exemption.reason()}</div>@endfor
                @if(freeze.lifted() != null)<div class="small">Lifted by ${freeze.lifted().by().title()}${MessageText.reasonSuffix(freeze.lifted().reason())}</div>@endif
              </td>
              <td><div class="actions">@template.parts.buttons(row.buttons(), context)</div></td>
            </tr>
          @endfor
          </tbody>
        </table>
        @template.parts.pager(model.freezes(), "freeze")
      @endif
    </section>
    <section class="card" id="denied">
      <h2>Denied versions</h2>
      @if(model.denials().isEmpty())
        <p class="empty">No version is denied.</p>
      @else
        <table>
          <thead><tr><th>Version</th><th>Reason</th><th><span class="visually-hidden">Actions</span></th></tr></thead>
          <tbody>
          @for(var row : model.denials())
            <tr id="denied-${row.denied().version().imageTag()}">
              <td class="tight"><code class="bare">${row.denied().version().toString()}</code></td>
              <td class="note">${row.denied().reason()}<div class="dim small">denied by ${row.denied().requester().title()} @template.parts.time(row.denied().deniedAt(), "relative")</div></td>
              <td><div class="actions">@template.parts.buttons(row.buttons(), context)</div></td>
            </tr>
          @endfor
          </tbody>
        </table>
      @endif
    </section>
  </div>
  <div class="side">
    <section class="card padded" id="settings">
      <h2>Settings</h2>
      @for(String setting : model.settings())<p class="small">${UiText.capitalised(setting)}.</p>
      @else<p class="dim small">There is no limit for any label, and work needs no reason or approval.</p>
      @endfor
    </section>
    <section class="card padded" id="slots">
      <h2>Taken slots <small>under the limits for each label</small></h2>
      @for(var slot : model.slots())
        <p class="small"><a href="${Link.cluster(slot.clusterId()).href()}">${slot.clusterName()}</a> ${String.join(" · ", UiText.labels(slot.labels()))} <span class="dim">@template.parts.time(slot.grantedAt(), "for")</span></p>
      @else
        <p class="dim small">None.</p>
      @endfor
    </section>
  </div>
</div>

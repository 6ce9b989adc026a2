@import dev.slipway.gateway.web.RequestContext
@import dev.slipway.gateway.web.model.*
@param ClusterPageModel model
@param RequestContext context
!{var cluster = model.row().cluster(); var status = model.status();}
<div class="head">
  <div>
    <h1>${cluster.name()} @template.parts.badge(model.row().condition().badge())</h1>
    <p class="dim">${cluster.server()} · ${cluster.nodes().ready()} of ${UiText.count(cluster.nodes().total(), "node")} Ready@if(model.row().isLastKnown()) (last known)@endif
      @for(String label : UiText.labels(cluster.labels())) <a class="chip" href="${Link.to("/").with("selector", label).href()}">${label}</a>@endfor
    </p>
  </div>
  <div class="actions">
    <a class="button plain" href="${Link.history("cluster", cluster.name()).href()}">History</a>
    @if(context.mayOperate())<a class="button primary" href="${Link.to("/clusters", cluster.id(), "start").href()}">New rollout</a>@endif
  </div>
</div>
@for(var callout : model.callouts())@template.parts.callout(callout, context)@endfor
<div class="columns" id="parts">
  <div class="side">
    @if(!status.tokens().isEmpty())
      <section class="card" id="tokens">
        <h2>Drain tokens</h2>
        <table>
          <thead><tr><th>Node</th><th>Step</th><th>Held by</th><th class="number">Age</th></tr></thead>
          <tbody>
          @for(var token : status.tokens())
            <tr id="token-${token.id()}">
              <td><span class="name">${token.node()}</span>@if(token.waiting() != null)<div class="small">@template.parts.text(token.waiting().reason().message())</div>@endif</td>
              <td>@template.parts.badge(Badge.of(token))</td>
              <td>@if(token.loan() != null)${token.loan().claim().holder()}@else<a href="${Link.rollout(token.holder()).href()}">${token.holder()}</a>@endif
                <div class="dim small">requested by ${token.requester().title()}</div></td>
              <td class="number">@template.parts.time(token.grantedAt(), "age")</td>
            </tr>
          @endfor
          </tbody>
        </table>
      </section>
    @endif
    @if(!status.holds().isEmpty())
      <section class="card" id="holds">
        <h2>Holds</h2>
        <table>
          <thead><tr><th>Node</th><th>State</th><th>Holder</th><th>Reason</th></tr></thead>
          <tbody>
          @for(var hold : status.holds())
            <tr id="hold-${hold.id()}">
              <td class="name">${hold.node()}</td>
              <td>${UiText.heading(hold.state())}@if(hold.dueAt().isPresent())<div class="dim small">due @template.parts.time(hold.dueAt().get(), "relative")</div>@endif</td>
              <td>${hold.holder()}</td>
              <td>${hold.reason()}@if(hold.waiting() != null)<div class="small">@template.parts.text(hold.waiting().reason().message())</div>@endif</td>
            </tr>
          @endfor
          </tbody>
        </table>
      </section>
    @endif
    <section class="card" id="nodes">
      <h2>Nodes @if(model.row().isLastKnown())<small>last known</small>@endif</h2>
      @for(var group : model.groups().entrySet())
        <h3>${group.getKey()}</h3>
        <ul class="tiles">
          @for(var tile : group.getValue())
            <li class="${tile.badge().tone().wireName()}">
              <a class="name" data-row href="${Link.history("cluster", cluster.name()).with("node", tile.node().name()).href()}">${tile.node().name()}</a>
              @template.parts.badge(tile.badge())
              <code class="bare dim">${tile.node().kubeletVersion()}</code>
              @if(tile.node().isServer())<span class="dim small">${UiText.roles(tile.node().roles())}</span>@endif
            </li>
          @endfor
        </ul>
      @endfor
      @template.parts.pager(model.nodes(), "node")
    </section>
    <section class="card" id="rollouts">
      <h2>Latest rollouts</h2>
      @template.parts.rolloutTable(model.rollouts(), false)
    </section>
  </div>
  <div class="side">
    <section class="card padded" id="budget">
      <h2>Node budget @if(model.row().isLastKnown())<small>last known</small>@endif</h2>
      @for(var usage : model.budget())
        @if(usage.nodes() > 0)
          <div class="head"><span><strong>${usage.name()}</strong> ${usage.share().out()} of ${usage.share().limit()} out</span> @template.parts.badge(usage.badge())</div>
          <svg class="meter" aria-hidden="true"><rect class="${usage.share().out() > usage.share().limit() ? "bad" : "busy"}" height="100%" width="${UiText.percent(usage.share().out(), usage.share().limit())}"/></svg>
          <ul class="small plain-list">@for(String out : usage.share().reasons())<li>${out}</li>@endfor</ul>
        @endif
      @endfor
      @if(model.closure() != null)<p class="small">@template.parts.text(UiText.capitalised(model.closure().message()))</p>@endif
    </section>
    <section class="card padded" id="lease">
      <h2>Lease</h2>
      @if(status.lease() == null)
        <p class="dim small">Not held by this installation. The planner takes it before it grants a drain token.</p>
      @else
        <p class="small">Held by <code>${status.lease().holder()}</code> @template.parts.time(status.lease().acquiredAt(), "for"), renewed @template.parts.time(status.lease().renewedAt(), "relative")</p>
      @endif
    </section>
    <section class="card padded" id="identities">
      <h2>Identity findings</h2>
      @for(var finding : model.identityFindings())@template.parts.callout(finding, context)
      @else<p class="dim small">${model.roster() == null ? "The registry has not read this cluster yet." : "None."}</p>
      @endfor
      @if(model.roster() != null && model.roster().apiCertificateExpiresAt() != null)
        <p class="dim small">The API server's certificate expires @template.parts.time(model.roster().apiCertificateExpiresAt(), "relative").</p>
      @endif
    </section>
  </div>
</div>

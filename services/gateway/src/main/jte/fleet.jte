@import dev.slipway.gateway.web.RequestContext
@import dev.slipway.gateway.web.model.*
@param FleetPageModel model
@param RequestContext context
!{var filter = model.filter();}
<div class="head">
  <div>
    <h1>Fleet</h1>
    <p class="dim">${UiText.count(model.clusters(), "cluster")} with ${UiText.count(model.nodes(), "node")}</p>
  </div>
  @if(context.mayOperate() && model.rows().total() > 0)
    <a class="button primary" href="${filter.newCampaign().href()}">New campaign</a>
  @endif
</div>
@for(var freeze : model.freezes())@template.parts.callout(freeze, context)@endfor
<nav class="tallies" aria-label="Clusters by state">
  @for(var facet : model.conditions())
    <a class="card tally ${facet.count() == 0 ? "none" : facet.value().badge().tone().wireName()}" href="${facet.link().href()}" aria-current="${facet.chosen() ? "true" : null}">
      <strong>${UiText.number(facet.count())}</strong> @template.parts.badge(facet.value().badge())
    </a>
  @endfor
</nav>
<div class="columns">
  <section class="card" aria-label="Clusters">
    <form id="filter" class="filters" role="search" action="/" hx-get="/" hx-target="#main" hx-trigger="input delay:150ms, submit" hx-sync="this:replace">
      <input id="search" type="search" name="q" value="${filter.text()}" placeholder="Name, label or cause" aria-label="Text" aria-keyshortcuts="/" autocomplete="off">
      <input type="search" name="selector" value="${filter.selector()}" placeholder="Labels: env=prod,site!=lab" aria-label="Label selector" autocomplete="off">
      <input type="hidden" name="state" value="${filter.condition() == null ? "" : filter.condition().wireName()}">
      <input type="hidden" name="version" value="${filter.version()}">
      <button class="plain">Filter</button>
      @if(!filter.isEmpty())<a href="/">Clear</a>@endif
    </form>
    @if(model.filterError() != null)
      <p class="empty" role="alert">${model.filterError()}</p>
    @elseif(model.clusters() == 0)
      <p class="empty">No clusters yet. Add one with <code>slipway cluster add NAME --kubeconfig FILE</code>.</p>
    @elseif(model.rows().total() == 0)
      <p class="empty">No cluster matches.</p>
    @else
      <table class="fleet">
        <thead><tr><th>Cluster</th><th>State</th><th>Version</th><th class="number">Ready</th><th>Activity</th></tr></thead>
        <tbody>
        @for(var row : model.rows().items())
          !{var cluster = row.cluster();}
          <tr id="cluster-${cluster.id()}">
            <td><a class="name" data-row href="${Link.cluster(cluster.id()).href()}">${cluster.name()}</a>
              <div class="dim small">${String.join(" · ", UiText.labels(cluster.labels()))}</div></td>
            <td>@template.parts.badge(row.condition().badge())</td>
            <td class="tight"><code class="bare">${row.version()}</code>@if(row.otherVersions() > 0)<div class="dim small">and ${row.otherVersions()} newer</div>@endif@if(row.isLastKnown())<div class="dim small">last known</div>@endif</td>
            <td class="number" data-label="Ready">${cluster.nodes().ready()}/${cluster.nodes().total()}@if(row.isLastKnown())<div class="dim small">last known</div>@endif</td>
            <td class="note">
              @if(row.rollout() != null)
                <div class="work"><a href="${Link.rollout(row.rollout().id()).href()}">${UiText.actionTitle(row.rollout().spec())}</a> @template.parts.nodeProgress(row.rollout())</div>
              @endif
              @if(!row.note().isEmpty())
                <div class="small">@template.parts.text(row.note())@if(row.since() != null) <span class="dim tight">· @template.parts.time(row.since(), "for")</span>@endif</div>
              @endif
            </td>
          </tr>
        @endfor
        </tbody>
      </table>
      @template.parts.pager(model.rows(), "cluster")
    @endif
  </section>
  <div class="side">
    @for(var campaign : model.campaigns())
      <section class="card padded" id="campaign-${campaign.id()}">
        <div class="head"><h2><a href="${Link.campaign(campaign.id()).href()}">${UiText.name(campaign)}</a></h2> @template.parts.badge(Badge.of(campaign))</div>
        @template.parts.clusterProgress(campaign.progress())
        @template.parts.campaignNote(campaign)
      </section>
    @endfor
    @if(!model.versions().isEmpty())
      <nav class="card padded versions" aria-label="Clusters by version">
        <h2>Versions <small>of each cluster's oldest node</small></h2>
        @for(var facet : model.versions())
          <a href="${facet.link().href()}" aria-current="${facet.chosen() ? "true" : null}">
            <code class="bare">${facet.value()}</code> <span>${UiText.number(facet.count())}</span>
            <svg class="meter" aria-hidden="true"><rect class="busy" height="100%" width="${UiText.percent(facet.count(), model.largestVersion())}"/></svg>
          </a>
        @endfor
      </nav>
    @endif
  </div>
</div>

@import dev.slipway.contracts.MessageText
@import dev.slipway.gateway.web.model.*
@param RolloutPageModel model
!{var axis = model.axis();}
<div class="head">
  <h2>Timeline @if(!model.stepsKnown())<small>the steps are still loading from the history</small>@endif</h2>
  <ul class="legend" aria-label="Steps">
    <li><svg aria-hidden="true"><rect class="step cordon"/></svg>Cordon, return</li>
    <li><svg aria-hidden="true"><rect class="step drain"/></svg>Drain</li>
    <li><svg aria-hidden="true"><rect class="step act"/></svg>Job</li>
    <li><svg aria-hidden="true"><rect class="step verify"/></svg>Verify</li>
    <li><svg aria-hidden="true"><rect class="step pre-hooks"/></svg>Hook</li>
    <li><svg aria-hidden="true"><rect class="step"/></svg>Out of service</li>
  </ul>
</div>
<table class="timeline">
  <thead><tr>
    <th>Node</th><th>State</th>
    <th><span class="visually-hidden">Steps</span><div class="ticks">@for(var tick : axis.ticks())@template.parts.time(tick.at(), "clock")@endfor</div></th>
    <th class="number">Out for</th>
  </tr></thead>
  <tbody>
  @for(var lane : model.lanes().items())
    !{var node = lane.node();}
    <tr id="node-${node.name()}">
      <td><a class="name" data-row href="${Link.history("rollout", node.rolloutId()).with("node", node.name()).href()}">${node.name()}</a>
        <span class="dim small tight">${node.roles().isEmpty() ? node.zone() : node.roles().getFirst().wireName()}</span></td>
      <td>@template.parts.badge(lane.badge())@if(node.attempt() > 1)<div class="dim small">attempt ${node.attempt()}</div>@endif</td>
      <td class="note">
        <svg class="lane" role="img" aria-label="${lane.description()}">
          @for(var cut : axis.cuts())
            <rect class="cut" x="${UiText.percent(cut.left(), 1)}" width="${UiText.percent(cut.width(), 1)}"><title>No node was out for ${MessageText.elapsed(cut.length())}</title></rect>
          @endfor
          @for(var span : lane.spans())
            <rect class="step ${span.step().wireName()}" x="${UiText.percent(axis.positionOf(span.from()), 1)}" width="${UiText.percent(axis.widthOf(span), 1)}"><title>${span.description()}</title></rect>
          @endfor
        </svg>
        @if(!lane.note().isEmpty())<div class="small">@template.parts.text(lane.note())</div>@endif
      </td>
      <td class="number" data-label="Out for">${lane.spans().isEmpty() ? "" : MessageText.elapsed(lane.timeOutOfService())}</td>
    </tr>
  @endfor
  </tbody>
</table>

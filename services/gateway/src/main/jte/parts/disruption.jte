@import dev.slipway.contracts.rollout.Disruption
@param Disruption disruption
<section class="card" id="disruption">
  <h2>Disrupted workloads</h2>
  <table>
    <thead><tr><th>Workload</th><th>No ready pod</th><th>Outages</th><th>Pods moved</th><th>Evictions</th></tr></thead>
    <tbody>
    @for(var each : disruption.workloads())
      <tr>
        <td><span class="dim">${each.workload().kind()}</span> ${each.workload().path()}</td>
        <td>${each.downtimeText()}</td>
        <td>${each.outages()}</td>
        <td>${each.pods()}</td>
        <td>${each.evictions()}</td>
      </tr>
    @endfor
    </tbody>
  </table>
</section>
@if(disruption.truncated())<p class="dim small">The totals include further workloads that are not listed.</p>@endif

@import dev.slipway.contracts.rollout.OutageForecast
@param OutageForecast forecast
<div class="card" id="outage-forecast">
  <p><strong>Outages:</strong> ${forecast.summary()}</p>
  @if(!forecast.listed().isEmpty())
    <table>
      <thead><tr><th>Workload</th><th>Why</th><th>What would prevent it</th></tr></thead>
      <tbody>
      @for(var outage : forecast.listed())
        <tr><td class="name">${outage.workload().title()}</td><td class="note">${outage.why()}</td><td class="note">${outage.remedy()}</td></tr>
      @endfor
      </tbody>
    </table>
    @if(forecast.count() > forecast.listed().size())<p class="dim">and ${forecast.count() - forecast.listed().size()} more</p>@endif
  @endif
</div>

@import dev.slipway.contracts.rollout.Plan
@import dev.slipway.gateway.web.model.*
@param Plan plan
<section class="card" id="way-back">
  <h2>The way back@if(plan.pointOfNoReturnText().isPresent()) <small>The point of no return is ${plan.pointOfNoReturnText().get()}.</small>@endif</h2>
  <table>
    <thead><tr><th>Stage</th><th>Undone by</th></tr></thead>
    <tbody>
    @for(var stage : plan.wayBack())
      <tr>
        <td>${stage.stageText()} @if(stage.pointOfNoReturn())@template.parts.badge(new Badge("Point of no return", Badge.Tone.WARNING))@endif</td>
        <td>${stage.methodText()}</td>
      </tr>
    @endfor
    </tbody>
  </table>
</section>

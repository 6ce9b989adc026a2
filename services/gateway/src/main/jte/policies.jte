@import dev.slipway.gateway.web.RequestContext
@import dev.slipway.gateway.web.model.*
@param PageModel.Policies model
@param RequestContext context
<div class="head">
  <h1>Policies</h1>
  @if(context.mayAdministerFleet())<a class="button primary" href="/set-policy">Set a policy</a>@endif
</div>
<div class="card">
  @if(model.policies().isEmpty())
    <p class="empty">No policies yet. A policy keeps clusters on a release channel.</p>
  @else
    <table>
      <thead><tr><th>Policy</th><th>Follows</th><th>Clusters</th></tr></thead>
      <tbody>
      @for(var detail : model.policies())
        !{var policy = detail.policy();}
        <tr id="policy-${policy.name()}">
          <td><a class="name" data-row href="${Link.policy(policy.name()).href()}">${policy.name()}</a><div class="dim small">${UiText.selection(policy.spec().campaign())}</div></td>
          <td class="note">${policy.spec().summary()}</td>
          <td>${detail.summary()}</td>
        </tr>
      @endfor
      </tbody>
    </table>
  @endif
</div>

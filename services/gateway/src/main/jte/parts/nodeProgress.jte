@param dev.slipway.contracts.rollout.Rollout rollout
!{var nodes = rollout.progress();}
<%-- A rollout chooses its nodes only when it starts. --%>
@if(rollout.startedAt() == null)<span class="dim">not started</span>@else@template.parts.progress(nodes.total(), nodes.done(), nodes.active(), nodes.failed(), nodes.skipped())@endif

@param dev.slipway.contracts.rollout.Rollout.Progress nodes
@template.parts.progress(nodes.total(), nodes.done(), nodes.active(), nodes.failed(), nodes.skipped())

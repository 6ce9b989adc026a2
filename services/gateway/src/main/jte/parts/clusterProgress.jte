@param dev.slipway.contracts.campaign.Campaign.Progress clusters
@template.parts.progress(clusters.total(), clusters.done(), clusters.active() + clusters.soaking(), clusters.failed(), clusters.skipped())

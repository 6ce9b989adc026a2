# Generated from src/test/resources/asyncapi.template.yaml and the records; see CONTRIBUTING.md.
asyncapi: 3.0.0
id: urn:slipway:topics
info:
  title: Slipway
  version: '1'
  description: |
    Slipway's public Kafka topics, under the default prefix `slipway`. The operations are Slipway's own: it receives
    commands, and sends the rest. docs/reference/kafka.md and docs/reference/topics.md say what each type means.

    Every record is a CloudEvent 1.0 with JSON data. Read with `isolation.level=read_committed`, and ignore types and
    fields that you do not know. On a compacted topic, a tombstone means that the object with its key was deleted.
defaultContentType: application/json
servers:
  kafka:
    host: '{bootstrapServer}'
    protocol: kafka
    variables:
      bootstrapServer: {default: '127.0.0.1:9092'}
channels:
  commands:
    address: slipway.commands
    description: 'Commands from other systems, with any key or none. Commands with the same key are handled in order.'
    bindings: {kafka: {topicConfiguration: {cleanup.policy: [delete], retention.ms: 604800000}}}
    messages:
      dev.slipway.campaign.abort.v1: {$ref: '#/components/messages/dev.slipway.campaign.abort.v1'}
      dev.slipway.campaign.amend.v1: {$ref: '#/components/messages/dev.slipway.campaign.amend.v1'}
      dev.slipway.campaign.approve.v1: {$ref: '#/components/messages/dev.slipway.campaign.approve.v1'}
      dev.slipway.campaign.pause.v1: {$ref: '#/components/messages/dev.slipway.campaign.pause.v1'}
      dev.slipway.campaign.resume.v1: {$ref: '#/components/messages/dev.slipway.campaign.resume.v1'}
      dev.slipway.campaign.retry.v1: {$ref: '#/components/messages/dev.slipway.campaign.retry.v1'}
      dev.slipway.campaign.skip.v1: {$ref: '#/components/messages/dev.slipway.campaign.skip.v1'}
      dev.slipway.campaign.start.v1: {$ref: '#/components/messages/dev.slipway.campaign.start.v1'}
      dev.slipway.cluster.add.v1: {$ref: '#/components/messages/dev.slipway.cluster.add.v1'}
      dev.slipway.cluster.remove.v1: {$ref: '#/components/messages/dev.slipway.cluster.remove.v1'}
      dev.slipway.cluster.update.v1: {$ref: '#/components/messages/dev.slipway.cluster.update.v1'}
      dev.slipway.fleet.set.v1: {$ref: '#/components/messages/dev.slipway.fleet.set.v1'}
      dev.slipway.freeze.add.v1: {$ref: '#/components/messages/dev.slipway.freeze.add.v1'}
      dev.slipway.freeze.exempt.v1: {$ref: '#/components/messages/dev.slipway.freeze.exempt.v1'}
      dev.slipway.freeze.lift.v1: {$ref: '#/components/messages/dev.slipway.freeze.lift.v1'}
      dev.slipway.hook.answer.v1: {$ref: '#/components/messages/dev.slipway.hook.answer.v1'}
      dev.slipway.identity.check.v1: {$ref: '#/components/messages/dev.slipway.identity.check.v1'}
      dev.slipway.identity.enroll.v1: {$ref: '#/components/messages/dev.slipway.identity.enroll.v1'}
      dev.slipway.identity.forget.v1: {$ref: '#/components/messages/dev.slipway.identity.forget.v1'}
      dev.slipway.identity.readmit.v1: {$ref: '#/components/messages/dev.slipway.identity.readmit.v1'}
      dev.slipway.identity.refresh.v1: {$ref: '#/components/messages/dev.slipway.identity.refresh.v1'}
      dev.slipway.identity.revoke.v1: {$ref: '#/components/messages/dev.slipway.identity.revoke.v1'}
      dev.slipway.identity.verify.v1: {$ref: '#/components/messages/dev.slipway.identity.verify.v1'}
      dev.slipway.node.hold.v1: {$ref: '#/components/messages/dev.slipway.node.hold.v1'}
      dev.slipway.node.release.v1: {$ref: '#/components/messages/dev.slipway.node.release.v1'}
      dev.slipway.policy.pin.v1: {$ref: '#/components/messages/dev.slipway.policy.pin.v1'}
      dev.slipway.policy.remove.v1: {$ref: '#/components/messages/dev.slipway.policy.remove.v1'}
      dev.slipway.policy.set.v1: {$ref: '#/components/messages/dev.slipway.policy.set.v1'}
      dev.slipway.policy.unpin.v1: {$ref: '#/components/messages/dev.slipway.policy.unpin.v1'}
      dev.slipway.rollout.abort.v1: {$ref: '#/components/messages/dev.slipway.rollout.abort.v1'}
      dev.slipway.rollout.amend.v1: {$ref: '#/components/messages/dev.slipway.rollout.amend.v1'}
      dev.slipway.rollout.approve.v1: {$ref: '#/components/messages/dev.slipway.rollout.approve.v1'}
      dev.slipway.rollout.evict.v1: {$ref: '#/components/messages/dev.slipway.rollout.evict.v1'}
      dev.slipway.rollout.pause.v1: {$ref: '#/components/messages/dev.slipway.rollout.pause.v1'}
      dev.slipway.rollout.resume.v1: {$ref: '#/components/messages/dev.slipway.rollout.resume.v1'}
      dev.slipway.rollout.retry.v1: {$ref: '#/components/messages/dev.slipway.rollout.retry.v1'}
      dev.slipway.rollout.skip.v1: {$ref: '#/components/messages/dev.slipway.rollout.skip.v1'}
      dev.slipway.rollout.start.v1: {$ref: '#/components/messages/dev.slipway.rollout.start.v1'}
      dev.slipway.rollout.waive.v1: {$ref: '#/components/messages/dev.slipway.rollout.waive.v1'}
      dev.slipway.version.allow.v1: {$ref: '#/components/messages/dev.slipway.version.allow.v1'}
      dev.slipway.version.deny.v1: {$ref: '#/components/messages/dev.slipway.version.deny.v1'}
  events:
    address: slipway.events
    description: Every decision and step, and the answer to every command. The key is CLUSTER-ID, or CAMPAIGN for a whole campaign.
    bindings: {kafka: {topicConfiguration: {cleanup.policy: [delete], retention.ms: 31536000000}}}
    messages:
      dev.slipway.api-token.created.v1: {$ref: '#/components/messages/dev.slipway.api-token.created.v1'}
      dev.slipway.api-token.revoked.v1: {$ref: '#/components/messages/dev.slipway.api-token.revoked.v1'}
      dev.slipway.campaign.aborting.v1: {$ref: '#/components/messages/dev.slipway.campaign.aborting.v1'}
      dev.slipway.campaign.amended.v1: {$ref: '#/components/messages/dev.slipway.campaign.amended.v1'}
      dev.slipway.campaign.finished.v1: {$ref: '#/components/messages/dev.slipway.campaign.finished.v1'}
      dev.slipway.campaign.halted.v1: {$ref: '#/components/messages/dev.slipway.campaign.halted.v1'}
      dev.slipway.campaign.paused.v1: {$ref: '#/components/messages/dev.slipway.campaign.paused.v1'}
      dev.slipway.campaign.resumed.v1: {$ref: '#/components/messages/dev.slipway.campaign.resumed.v1'}
      dev.slipway.campaign.started.v1: {$ref: '#/components/messages/dev.slipway.campaign.started.v1'}
      dev.slipway.channel.moved.v1: {$ref: '#/components/messages/dev.slipway.channel.moved.v1'}
      dev.slipway.check.waived.v1: {$ref: '#/components/messages/dev.slipway.check.waived.v1'}
      dev.slipway.cluster.added.v1: {$ref: '#/components/messages/dev.slipway.cluster.added.v1'}
      dev.slipway.cluster.connected.v1: {$ref: '#/components/messages/dev.slipway.cluster.connected.v1'}
      dev.slipway.cluster.credentials-expiring.v1: {$ref: '#/components/messages/dev.slipway.cluster.credentials-expiring.v1'}
      dev.slipway.cluster.disconnected.v1: {$ref: '#/components/messages/dev.slipway.cluster.disconnected.v1'}
      dev.slipway.cluster.observed.v1: {$ref: '#/components/messages/dev.slipway.cluster.observed.v1'}
      dev.slipway.cluster.removed.v1: {$ref: '#/components/messages/dev.slipway.cluster.removed.v1'}
      dev.slipway.cluster.updated.v1: {$ref: '#/components/messages/dev.slipway.cluster.updated.v1'}
      dev.slipway.command.accepted.v1: {$ref: '#/components/messages/dev.slipway.command.accepted.v1'}
      dev.slipway.command.refused.v1: {$ref: '#/components/messages/dev.slipway.command.refused.v1'}
      dev.slipway.eviction.forced.v1: {$ref: '#/components/messages/dev.slipway.eviction.forced.v1'}
      dev.slipway.fleet.changed.v1: {$ref: '#/components/messages/dev.slipway.fleet.changed.v1'}
      dev.slipway.freeze.added.v1: {$ref: '#/components/messages/dev.slipway.freeze.added.v1'}
      dev.slipway.freeze.exempted.v1: {$ref: '#/components/messages/dev.slipway.freeze.exempted.v1'}
      dev.slipway.freeze.lifted.v1: {$ref: '#/components/messages/dev.slipway.freeze.lifted.v1'}
      dev.slipway.hold.finished.v1: {$ref: '#/components/messages/dev.slipway.hold.finished.v1'}
      dev.slipway.hold.handed-over.v1: {$ref: '#/components/messages/dev.slipway.hold.handed-over.v1'}
      dev.slipway.hold.overdue.v1: {$ref: '#/components/messages/dev.slipway.hold.overdue.v1'}
      dev.slipway.hold.queued.v1: {$ref: '#/components/messages/dev.slipway.hold.queued.v1'}
      dev.slipway.hold.returning.v1: {$ref: '#/components/messages/dev.slipway.hold.returning.v1'}
      dev.slipway.hook.answered.v1: {$ref: '#/components/messages/dev.slipway.hook.answered.v1'}
      dev.slipway.host.warning.v1: {$ref: '#/components/messages/dev.slipway.host.warning.v1'}
      dev.slipway.identity.changed.v1: {$ref: '#/components/messages/dev.slipway.identity.changed.v1'}
      dev.slipway.identity.flagged.v1: {$ref: '#/components/messages/dev.slipway.identity.flagged.v1'}
      dev.slipway.image.pulled.v1: {$ref: '#/components/messages/dev.slipway.image.pulled.v1'}
      dev.slipway.lease.acquired.v1: {$ref: '#/components/messages/dev.slipway.lease.acquired.v1'}
      dev.slipway.member.changed.v1: {$ref: '#/components/messages/dev.slipway.member.changed.v1'}
      dev.slipway.node.approved.v1: {$ref: '#/components/messages/dev.slipway.node.approved.v1'}
      dev.slipway.node.deferred.v1: {$ref: '#/components/messages/dev.slipway.node.deferred.v1'}
      dev.slipway.node.done.v1: {$ref: '#/components/messages/dev.slipway.node.done.v1'}
      dev.slipway.node.failed.v1: {$ref: '#/components/messages/dev.slipway.node.failed.v1'}
      dev.slipway.node.gone.v1: {$ref: '#/components/messages/dev.slipway.node.gone.v1'}
      dev.slipway.node.joined.v1: {$ref: '#/components/messages/dev.slipway.node.joined.v1'}
      dev.slipway.node.retried.v1: {$ref: '#/components/messages/dev.slipway.node.retried.v1'}
      dev.slipway.node.skipped.v1: {$ref: '#/components/messages/dev.slipway.node.skipped.v1'}
      dev.slipway.node.version-changed.v1: {$ref: '#/components/messages/dev.slipway.node.version-changed.v1'}
      dev.slipway.password.checked.v1: {$ref: '#/components/messages/dev.slipway.password.checked.v1'}
      dev.slipway.policy.changed.v1: {$ref: '#/components/messages/dev.slipway.policy.changed.v1'}
      dev.slipway.policy.pinned.v1: {$ref: '#/components/messages/dev.slipway.policy.pinned.v1'}
      dev.slipway.policy.removed.v1: {$ref: '#/components/messages/dev.slipway.policy.removed.v1'}
      dev.slipway.policy.unpinned.v1: {$ref: '#/components/messages/dev.slipway.policy.unpinned.v1'}
      dev.slipway.restore.detected.v1: {$ref: '#/components/messages/dev.slipway.restore.detected.v1'}
      dev.slipway.rollout.aborted.v1: {$ref: '#/components/messages/dev.slipway.rollout.aborted.v1'}
      dev.slipway.rollout.aborting.v1: {$ref: '#/components/messages/dev.slipway.rollout.aborting.v1'}
      dev.slipway.rollout.advanced.v1: {$ref: '#/components/messages/dev.slipway.rollout.advanced.v1'}
      dev.slipway.rollout.amended.v1: {$ref: '#/components/messages/dev.slipway.rollout.amended.v1'}
      dev.slipway.rollout.approved.v1: {$ref: '#/components/messages/dev.slipway.rollout.approved.v1'}
      dev.slipway.rollout.disruption.v1: {$ref: '#/components/messages/dev.slipway.rollout.disruption.v1'}
      dev.slipway.rollout.paused.v1: {$ref: '#/components/messages/dev.slipway.rollout.paused.v1'}
      dev.slipway.rollout.queued.v1: {$ref: '#/components/messages/dev.slipway.rollout.queued.v1'}
      dev.slipway.rollout.resumed.v1: {$ref: '#/components/messages/dev.slipway.rollout.resumed.v1'}
      dev.slipway.rollout.started.v1: {$ref: '#/components/messages/dev.slipway.rollout.started.v1'}
      dev.slipway.rollout.succeeded.v1: {$ref: '#/components/messages/dev.slipway.rollout.succeeded.v1'}
      dev.slipway.snapshot.taken.v1: {$ref: '#/components/messages/dev.slipway.snapshot.taken.v1'}
      dev.slipway.step.started.v1: {$ref: '#/components/messages/dev.slipway.step.started.v1'}
      dev.slipway.token.granted.v1: {$ref: '#/components/messages/dev.slipway.token.granted.v1'}
      dev.slipway.token.inherited.v1: {$ref: '#/components/messages/dev.slipway.token.inherited.v1'}
      dev.slipway.token.overridden.v1: {$ref: '#/components/messages/dev.slipway.token.overridden.v1'}
      dev.slipway.token.released.v1: {$ref: '#/components/messages/dev.slipway.token.released.v1'}
      dev.slipway.version.allowed.v1: {$ref: '#/components/messages/dev.slipway.version.allowed.v1'}
      dev.slipway.version.denied.v1: {$ref: '#/components/messages/dev.slipway.version.denied.v1'}
      dev.slipway.wait.ended.v1: {$ref: '#/components/messages/dev.slipway.wait.ended.v1'}
      dev.slipway.wait.started.v1: {$ref: '#/components/messages/dev.slipway.wait.started.v1'}
      dev.slipway.wave.approved.v1: {$ref: '#/components/messages/dev.slipway.wave.approved.v1'}
      dev.slipway.wave.finished.v1: {$ref: '#/components/messages/dev.slipway.wave.finished.v1'}
      dev.slipway.wave.started.v1: {$ref: '#/components/messages/dev.slipway.wave.started.v1'}
  clusters:
    address: slipway.clusters
    description: Each cluster in the inventory. The key is CLUSTER-ID.
    bindings: {kafka: {topicConfiguration: {cleanup.policy: [compact]}}}
    messages:
      dev.slipway.cluster.v1: {$ref: '#/components/messages/dev.slipway.cluster.v1'}
  nodes:
    address: slipway.nodes
    description: Each Node of those clusters. The key is CLUSTER-ID/NODE.
    bindings: {kafka: {topicConfiguration: {cleanup.policy: [compact]}}}
    messages:
      dev.slipway.node.v1: {$ref: '#/components/messages/dev.slipway.node.v1'}
  identities:
    address: slipway.identities
    description: The machine behind each node name, under CLUSTER-ID/NODE, and the cluster's roster under CLUSTER-ID.
    bindings: {kafka: {topicConfiguration: {cleanup.policy: [compact]}}}
    messages:
      dev.slipway.identity.roster.v1: {$ref: '#/components/messages/dev.slipway.identity.roster.v1'}
      dev.slipway.identity.v1: {$ref: '#/components/messages/dev.slipway.identity.v1'}
  rollouts:
    address: slipway.rollouts
    description: 'Each rollout under CLUSTER-ID/ROLLOUT, its nodes under CLUSTER-ID/ROLLOUT/NODE, the usage of the node budget under CLUSTER-ID/.node-budget, and the Plan objects that Slipway runs under CLUSTER-ID.'
    bindings: {kafka: {topicConfiguration: {cleanup.policy: [compact]}}}
    messages:
      dev.slipway.host.check.v1: {$ref: '#/components/messages/dev.slipway.host.check.v1'}
      dev.slipway.rollout.node-budget.v1: {$ref: '#/components/messages/dev.slipway.rollout.node-budget.v1'}
      dev.slipway.rollout.node.v1: {$ref: '#/components/messages/dev.slipway.rollout.node.v1'}
      dev.slipway.rollout.plans.v1: {$ref: '#/components/messages/dev.slipway.rollout.plans.v1'}
      dev.slipway.rollout.v1: {$ref: '#/components/messages/dev.slipway.rollout.v1'}
  campaigns:
    address: slipway.campaigns
    description: Each campaign under CAMPAIGN, and its clusters under CAMPAIGN/CLUSTER-ID.
    bindings: {kafka: {topicConfiguration: {cleanup.policy: [compact]}}}
    messages:
      dev.slipway.campaign.member.v1: {$ref: '#/components/messages/dev.slipway.campaign.member.v1'}
      dev.slipway.campaign.v1: {$ref: '#/components/messages/dev.slipway.campaign.v1'}
  tokens:
    address: slipway.tokens
    description: Each open drain token under CLUSTER-ID/TOKEN, and each hold under CLUSTER-ID/HOLD.
    bindings: {kafka: {topicConfiguration: {cleanup.policy: [compact]}}}
    messages:
      dev.slipway.hold.v1: {$ref: '#/components/messages/dev.slipway.hold.v1'}
      dev.slipway.token.v1: {$ref: '#/components/messages/dev.slipway.token.v1'}
  leases:
    address: slipway.leases
    description: The cluster lease under CLUSTER-ID, while this installation holds it.
    bindings: {kafka: {topicConfiguration: {cleanup.policy: [compact]}}}
    messages:
      dev.slipway.lease.v1: {$ref: '#/components/messages/dev.slipway.lease.v1'}
  fleet:
    address: slipway.fleet
    description: The freezes, denied versions, settings and slots under rules/, and the upgrade policies under policies/.
    bindings: {kafka: {topicConfiguration: {cleanup.policy: [compact]}}}
    messages:
      dev.slipway.channel.history.v1: {$ref: '#/components/messages/dev.slipway.channel.history.v1'}
      dev.slipway.fleet.settings.v1: {$ref: '#/components/messages/dev.slipway.fleet.settings.v1'}
      dev.slipway.freeze.v1: {$ref: '#/components/messages/dev.slipway.freeze.v1'}
      dev.slipway.policy.cluster.v1: {$ref: '#/components/messages/dev.slipway.policy.cluster.v1'}
      dev.slipway.policy.v1: {$ref: '#/components/messages/dev.slipway.policy.v1'}
      dev.slipway.slot.claim.v1: {$ref: '#/components/messages/dev.slipway.slot.claim.v1'}
      dev.slipway.slot.v1: {$ref: '#/components/messages/dev.slipway.slot.v1'}
      dev.slipway.version.denial.v1: {$ref: '#/components/messages/dev.slipway.version.denial.v1'}
  dead-letters:
    address: slipway.dead-letters
    description: 'The position of each record that a service could not process, and the cause.'
    bindings: {kafka: {topicConfiguration: {cleanup.policy: [delete], retention.ms: 604800000}}}
    messages:
      dev.slipway.dead-letter.v1: {$ref: '#/components/messages/dev.slipway.dead-letter.v1'}
operations:
  take-commands:
    action: receive
    channel: {$ref: '#/channels/commands'}
    description: Each command gets one answer, whose commandId is the command's source, a '#' and its id.
    reply:
      channel: {$ref: '#/channels/events'}
      messages:
        - $ref: '#/channels/events/messages/dev.slipway.command.accepted.v1'
        - $ref: '#/channels/events/messages/dev.slipway.command.refused.v1'
    messages:
      - $ref: '#/channels/commands/messages/dev.slipway.campaign.abort.v1'
      - $ref: '#/channels/commands/messages/dev.slipway.campaign.amend.v1'
      - $ref: '#/channels/commands/messages/dev.slipway.campaign.approve.v1'
      - $ref: '#/channels/commands/messages/dev.slipway.campaign.pause.v1'
      - $ref: '#/channels/commands/messages/dev.slipway.campaign.resume.v1'
      - $ref: '#/channels/commands/messages/dev.slipway.campaign.retry.v1'
      - $ref: '#/channels/commands/messages/dev.slipway.campaign.skip.v1'
      - $ref: '#/channels/commands/messages/dev.slipway.campaign.start.v1'
      - $ref: '#/channels/commands/messages/dev.slipway.cluster.add.v1'
      - $ref: '#/channels/commands/messages/dev.slipway.cluster.remove.v1'
      - $ref: '#/channels/commands/messages/dev.slipway.cluster.update.v1'
      - $ref: '#/channels/commands/messages/dev.slipway.fleet.set.v1'
      - $ref: '#/channels/commands/messages/dev.slipway.freeze.add.v1'
      - $ref: '#/channels/commands/messages/dev.slipway.freeze.exempt.v1'
      - $ref: '#/channels/commands/messages/dev.slipway.freeze.lift.v1'
      - $ref: '#/channels/commands/messages/dev.slipway.hook.answer.v1'
      - $ref: '#/channels/commands/messages/dev.slipway.identity.check.v1'
      - $ref: '#/channels/commands/messages/dev.slipway.identity.enroll.v1'
      - $ref: '#/channels/commands/messages/dev.slipway.identity.forget.v1'
      - $ref: '#/channels/commands/messages/dev.slipway.identity.readmit.v1'
      - $ref: '#/channels/commands/messages/dev.slipway.identity.refresh.v1'
      - $ref: '#/channels/commands/messages/dev.slipway.identity.revoke.v1'
      - $ref: '#/channels/commands/messages/dev.slipway.identity.verify.v1'
      - $ref: '#/channels/commands/messages/dev.slipway.node.hold.v1'
      - $ref: '#/channels/commands/messages/dev.slipway.node.release.v1'
      - $ref: '#/channels/commands/messages/dev.slipway.policy.pin.v1'
      - $ref: '#/channels/commands/messages/dev.slipway.policy.remove.v1'
      - $ref: '#/channels/commands/messages/dev.slipway.policy.set.v1'
      - $ref: '#/channels/commands/messages/dev.slipway.policy.unpin.v1'
      - $ref: '#/channels/commands/messages/dev.slipway.rollout.abort.v1'
      - $ref: '#/channels/commands/messages/dev.slipway.rollout.amend.v1'
      - $ref: '#/channels/commands/messages/dev.slipway.rollout.approve.v1'
      - $ref: '#/channels/commands/messages/dev.slipway.rollout.evict.v1'
      - $ref: '#/channels/commands/messages/dev.slipway.rollout.pause.v1'
      - $ref: '#/channels/commands/messages/dev.slipway.rollout.resume.v1'
      - $ref: '#/channels/commands/messages/dev.slipway.rollout.retry.v1'
      - $ref: '#/channels/commands/messages/dev.slipway.rollout.skip.v1'
      - $ref: '#/channels/commands/messages/dev.slipway.rollout.start.v1'
      - $ref: '#/channels/commands/messages/dev.slipway.rollout.waive.v1'
      - $ref: '#/channels/commands/messages/dev.slipway.version.allow.v1'
      - $ref: '#/channels/commands/messages/dev.slipway.version.deny.v1'
  publish-events:
    action: send
    channel: {$ref: '#/channels/events'}
    messages:
      - $ref: '#/channels/events/messages/dev.slipway.api-token.created.v1'
      - $ref: '#/channels/events/messages/dev.slipway.api-token.revoked.v1'
      - $ref: '#/channels/events/messages/dev.slipway.campaign.aborting.v1'
      - $ref: '#/channels/events/messages/dev.slipway.campaign.amended.v1'
      - $ref: '#/channels/events/messages/dev.slipway.campaign.finished.v1'
      - $ref: '#/channels/events/messages/dev.slipway.campaign.halted.v1'
      - $ref: '#/channels/events/messages/dev.slipway.campaign.paused.v1'
      - $ref: '#/channels/events/messages/dev.slipway.campaign.resumed.v1'
      - $ref: '#/channels/events/messages/dev.slipway.campaign.started.v1'
      - $ref: '#/channels/events/messages/dev.slipway.channel.moved.v1'
      - $ref: '#/channels/events/messages/dev.slipway.check.waived.v1'
      - $ref: '#/channels/events/messages/dev.slipway.cluster.added.v1'
      - $ref: '#/channels/events/messages/dev.slipway.cluster.connected.v1'
      - $ref: '#/channels/events/messages/dev.slipway.cluster.credentials-expiring.v1'
      - $ref: '#/channels/events/messages/dev.slipway.cluster.disconnected.v1'
      - $ref: '#/channels/events/messages/dev.slipway.cluster.observed.v1'
      - $ref: '#/channels/events/messages/dev.slipway.cluster.removed.v1'
      - $ref: '#/channels/events/messages/dev.slipway.cluster.updated.v1'
      - $ref: '#/channels/events/messages/dev.slipway.command.accepted.v1'
      - $ref: '#/channels/events/messages/dev.slipway.command.refused.v1'
      - $ref: '#/channels/events/messages/dev.slipway.eviction.forced.v1'
      - $ref: '#/channels/events/messages/dev.slipway.fleet.changed.v1'
      - $ref: '#/channels/events/messages/dev.slipway.freeze.added.v1'
      - $ref: '#/channels/events/messages/dev.slipway.freeze.exempted.v1'
      - $ref: '#/channels/events/messages/dev.slipway.freeze.lifted.v1'
      - $ref: '#/channels/events/messages/dev.slipway.hold.finished.v1'
      - $ref: '#/channels/events/messages/dev.slipway.hold.handed-over.v1'
      - $ref: '#/channels/events/messages/dev.slipway.hold.overdue.v1'
      - $ref: '#/channels/events/messages/dev.slipway.hold.queued.v1'
      - $ref: '#/channels/events/messages/dev.slipway.hold.returning.v1'
      - $ref: '#/channels/events/messages/dev.slipway.hook.answered.v1'
      - $ref: '#/channels/events/messages/dev.slipway.host.warning.v1'
      - $ref: '#/channels/events/messages/dev.slipway.identity.changed.v1'
      - $ref: '#/channels/events/messages/dev.slipway.identity.flagged.v1'
      - $ref: '#/channels/events/messages/dev.slipway.image.pulled.v1'
      - $ref: '#/channels/events/messages/dev.slipway.lease.acquired.v1'
      - $ref: '#/channels/events/messages/dev.slipway.member.changed.v1'
      - $ref: '#/channels/events/messages/dev.slipway.node.approved.v1'
      - $ref: '#/channels/events/messages/dev.slipway.node.deferred.v1'
      - $ref: '#/channels/events/messages/dev.slipway.node.done.v1'
      - $ref: '#/channels/events/messages/dev.slipway.node.failed.v1'
      - $ref: '#/channels/events/messages/dev.slipway.node.gone.v1'
      - $ref: '#/channels/events/messages/dev.slipway.node.joined.v1'
      - $ref: '#/channels/events/messages/dev.slipway.node.retried.v1'
      - $ref: '#/channels/events/messages/dev.slipway.node.skipped.v1'
      - $ref: '#/channels/events/messages/dev.slipway.node.version-changed.v1'
      - $ref: '#/channels/events/messages/dev.slipway.password.checked.v1'
      - $ref: '#/channels/events/messages/dev.slipway.policy.changed.v1'
      - $ref: '#/channels/events/messages/dev.slipway.policy.pinned.v1'
      - $ref: '#/channels/events/messages/dev.slipway.policy.removed.v1'
      - $ref: '#/channels/events/messages/dev.slipway.policy.unpinned.v1'
      - $ref: '#/channels/events/messages/dev.slipway.restore.detected.v1'
      - $ref: '#/channels/events/messages/dev.slipway.rollout.aborted.v1'
      - $ref: '#/channels/events/messages/dev.slipway.rollout.aborting.v1'
      - $ref: '#/channels/events/messages/dev.slipway.rollout.advanced.v1'
      - $ref: '#/channels/events/messages/dev.slipway.rollout.amended.v1'
      - $ref: '#/channels/events/messages/dev.slipway.rollout.approved.v1'
      - $ref: '#/channels/events/messages/dev.slipway.rollout.disruption.v1'
      - $ref: '#/channels/events/messages/dev.slipway.rollout.paused.v1'
      - $ref: '#/channels/events/messages/dev.slipway.rollout.queued.v1'
      - $ref: '#/channels/events/messages/dev.slipway.rollout.resumed.v1'
      - $ref: '#/channels/events/messages/dev.slipway.rollout.started.v1'
      - $ref: '#/channels/events/messages/dev.slipway.rollout.succeeded.v1'
      - $ref: '#/channels/events/messages/dev.slipway.snapshot.taken.v1'
      - $ref: '#/channels/events/messages/dev.slipway.step.started.v1'
      - $ref: '#/channels/events/messages/dev.slipway.token.granted.v1'
      - $ref: '#/channels/events/messages/dev.slipway.token.inherited.v1'
      - $ref: '#/channels/events/messages/dev.slipway.token.overridden.v1'
      - $ref: '#/channels/events/messages/dev.slipway.token.released.v1'
      - $ref: '#/channels/events/messages/dev.slipway.version.allowed.v1'
      - $ref: '#/channels/events/messages/dev.slipway.version.denied.v1'
      - $ref: '#/channels/events/messages/dev.slipway.wait.ended.v1'
      - $ref: '#/channels/events/messages/dev.slipway.wait.started.v1'
      - $ref: '#/channels/events/messages/dev.slipway.wave.approved.v1'
      - $ref: '#/channels/events/messages/dev.slipway.wave.finished.v1'
      - $ref: '#/channels/events/messages/dev.slipway.wave.started.v1'
  publish-clusters:
    action: send
    channel: {$ref: '#/channels/clusters'}
    messages:
      - $ref: '#/channels/clusters/messages/dev.slipway.cluster.v1'
  publish-nodes:
    action: send
    channel: {$ref: '#/channels/nodes'}
    messages:
      - $ref: '#/channels/nodes/messages/dev.slipway.node.v1'
  publish-identities:
    action: send
    channel: {$ref: '#/channels/identities'}
    messages:
      - $ref: '#/channels/identities/messages/dev.slipway.identity.roster.v1'
      - $ref: '#/channels/identities/messages/dev.slipway.identity.v1'
  publish-rollouts:
    action: send
    channel: {$ref: '#/channels/rollouts'}
    messages:
      - $ref: '#/channels/rollouts/messages/dev.slipway.host.check.v1'
      - $ref: '#/channels/rollouts/messages/dev.slipway.rollout.node-budget.v1'
      - $ref: '#/channels/rollouts/messages/dev.slipway.rollout.node.v1'
      - $ref: '#/channels/rollouts/messages/dev.slipway.rollout.plans.v1'
      - $ref: '#/channels/rollouts/messages/dev.slipway.rollout.v1'
  publish-campaigns:
    action: send
    channel: {$ref: '#/channels/campaigns'}
    messages:
      - $ref: '#/channels/campaigns/messages/dev.slipway.campaign.member.v1'
      - $ref: '#/channels/campaigns/messages/dev.slipway.campaign.v1'
  publish-tokens:
    action: send
    channel: {$ref: '#/channels/tokens'}
    messages:
      - $ref: '#/channels/tokens/messages/dev.slipway.hold.v1'
      - $ref: '#/channels/tokens/messages/dev.slipway.token.v1'
  publish-leases:
    action: send
    channel: {$ref: '#/channels/leases'}
    messages:
      - $ref: '#/channels/leases/messages/dev.slipway.lease.v1'
  publish-fleet:
    action: send
    channel: {$ref: '#/channels/fleet'}
    messages:
      - $ref: '#/channels/fleet/messages/dev.slipway.channel.history.v1'
      - $ref: '#/channels/fleet/messages/dev.slipway.fleet.settings.v1'
      - $ref: '#/channels/fleet/messages/dev.slipway.freeze.v1'
      - $ref: '#/channels/fleet/messages/dev.slipway.policy.cluster.v1'
      - $ref: '#/channels/fleet/messages/dev.slipway.policy.v1'
      - $ref: '#/channels/fleet/messages/dev.slipway.slot.claim.v1'
      - $ref: '#/channels/fleet/messages/dev.slipway.slot.v1'
      - $ref: '#/channels/fleet/messages/dev.slipway.version.denial.v1'
  publish-dead-letters:
    action: send
    channel: {$ref: '#/channels/dead-letters'}
    messages:
      - $ref: '#/channels/dead-letters/messages/dev.slipway.dead-letter.v1'
components:
  messageTraits:
    command:
      description: |
        Shown in binary mode. In structured mode the record needs no headers, and its value is a JSON object with the
        same attributes, without their `ce_`, and with the payload as `data`.
      headers:
        type: object
        required: [ce_specversion, ce_type, ce_source, ce_id]
        properties:
          ce_specversion: {const: '1.0'}
          ce_source: {type: string, minLength: 1, maxLength: 200, description: The sender's name. It is recorded as unverified.}
          ce_id: {type: string, minLength: 1, maxLength: 200, description: A second command with this source and id is ignored.}
          ce_time: {type: string, format: date-time, description: When the command was created. An old command is refused.}
          ce_traceparent:
            type: string
            description: >-
              W3C Trace Context, as in CloudEvents' distributed tracing extension. A plain `traceparent` header also
              works. The answer and the resulting events carry this trace. If the header is missing or
              malformed, a new trace starts.
          ce_tracestate: {type: string, description: Passed on with the trace if it has at most 512 characters.}
    published:
      headers:
        type: object
        required: [ce_specversion, ce_type, ce_source, ce_id, ce_time, content-type]
        properties:
          ce_specversion: {const: '1.0'}
          ce_source: {type: string, pattern: '^/slipway/', description: The service that wrote the record.}
          ce_id: {type: string}
          ce_time: {type: string, format: date-time}
          ce_subject: {type: string, description: The record's key.}
          ce_traceparent:
            type: string
            pattern: '^00-[0-9a-f]{32}-[0-9a-f]{16}-[0-9a-f]{2}$'
            description: 'The trace of the command that caused the record. It is absent from what Slipway only observes, such as a change to a node.'
          ce_tracestate: {type: string, description: The trace state that came with that command.}
          content-type: {const: application/json}
  messages:
    dev.slipway.api-token.created.v1:
      name: dev.slipway.api-token.created.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.api-token.created.v1}}}
      payload: {$ref: schemas/dev.slipway.api-token.created.v1.json}
    dev.slipway.api-token.revoked.v1:
      name: dev.slipway.api-token.revoked.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.api-token.revoked.v1}}}
      payload: {$ref: schemas/dev.slipway.api-token.revoked.v1.json}
    dev.slipway.campaign.abort.v1:
      name: dev.slipway.campaign.abort.v1
      traits: [$ref: '#/components/messageTraits/command']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.campaign.abort.v1}}}
      payload: {$ref: schemas/dev.slipway.campaign.abort.v1.json}
    dev.slipway.campaign.aborting.v1:
      name: dev.slipway.campaign.aborting.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.campaign.aborting.v1}}}
      payload: {$ref: schemas/dev.slipway.campaign.aborting.v1.json}
    dev.slipway.campaign.amend.v1:
      name: dev.slipway.campaign.amend.v1
      traits: [$ref: '#/components/messageTraits/command']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.campaign.amend.v1}}}
      payload: {$ref: schemas/dev.slipway.campaign.amend.v1.json}
    dev.slipway.campaign.amended.v1:
      name: dev.slipway.campaign.amended.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.campaign.amended.v1}}}
      payload: {$ref: schemas/dev.slipway.campaign.amended.v1.json}
    dev.slipway.campaign.approve.v1:
      name: dev.slipway.campaign.approve.v1
      traits: [$ref: '#/components/messageTraits/command']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.campaign.approve.v1}}}
      payload: {$ref: schemas/dev.slipway.campaign.approve.v1.json}
    dev.slipway.campaign.finished.v1:
      name: dev.slipway.campaign.finished.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.campaign.finished.v1}}}
      payload: {$ref: schemas/dev.slipway.campaign.finished.v1.json}
    dev.slipway.campaign.halted.v1:
      name: dev.slipway.campaign.halted.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.campaign.halted.v1}}}
      payload: {$ref: schemas/dev.slipway.campaign.halted.v1.json}
    dev.slipway.campaign.member.v1:
      name: dev.slipway.campaign.member.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.campaign.member.v1}}}
      payload: {$ref: schemas/dev.slipway.campaign.member.v1.json}
    dev.slipway.campaign.pause.v1:
      name: dev.slipway.campaign.pause.v1
      traits: [$ref: '#/components/messageTraits/command']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.campaign.pause.v1}}}
      payload: {$ref: schemas/dev.slipway.campaign.pause.v1.json}
    dev.slipway.campaign.paused.v1:
      name: dev.slipway.campaign.paused.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.campaign.paused.v1}}}
      payload: {$ref: schemas/dev.slipway.campaign.paused.v1.json}
    dev.slipway.campaign.resume.v1:
      name: dev.slipway.campaign.resume.v1
      traits: [$ref: '#/components/messageTraits/command']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.campaign.resume.v1}}}
      payload: {$ref: schemas/dev.slipway.campaign.resume.v1.json}
    dev.slipway.campaign.resumed.v1:
      name: dev.slipway.campaign.resumed.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.campaign.resumed.v1}}}
      payload: {$ref: schemas/dev.slipway.campaign.resumed.v1.json}
    dev.slipway.campaign.retry.v1:
      name: dev.slipway.campaign.retry.v1
      traits: [$ref: '#/components/messageTraits/command']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.campaign.retry.v1}}}
      payload: {$ref: schemas/dev.slipway.campaign.retry.v1.json}
    dev.slipway.campaign.skip.v1:
      name: dev.slipway.campaign.skip.v1
      traits: [$ref: '#/components/messageTraits/command']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.campaign.skip.v1}}}
      payload: {$ref: schemas/dev.slipway.campaign.skip.v1.json}
    dev.slipway.campaign.start.v1:
      name: dev.slipway.campaign.start.v1
      traits: [$ref: '#/components/messageTraits/command']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.campaign.start.v1}}}
      payload: {$ref: schemas/dev.slipway.campaign.start.v1.json}
    dev.slipway.campaign.started.v1:
      name: dev.slipway.campaign.started.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.campaign.started.v1}}}
      payload: {$ref: schemas/dev.slipway.campaign.started.v1.json}
    dev.slipway.campaign.v1:
      name: dev.slipway.campaign.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.campaign.v1}}}
      payload: {$ref: schemas/dev.slipway.campaign.v1.json}
    dev.slipway.channel.history.v1:
      name: dev.slipway.channel.history.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.channel.history.v1}}}
      payload: {$ref: schemas/dev.slipway.channel.history.v1.json}
    dev.slipway.channel.moved.v1:
      name: dev.slipway.channel.moved.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.channel.moved.v1}}}
      payload: {$ref: schemas/dev.slipway.channel.moved.v1.json}
    dev.slipway.check.waived.v1:
      name: dev.slipway.check.waived.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.check.waived.v1}}}
      payload: {$ref: schemas/dev.slipway.check.waived.v1.json}
    dev.slipway.cluster.add.v1:
      name: dev.slipway.cluster.add.v1
      traits: [$ref: '#/components/messageTraits/command']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.cluster.add.v1}}}
      payload: {$ref: schemas/dev.slipway.cluster.add.v1.json}
    dev.slipway.cluster.added.v1:
      name: dev.slipway.cluster.added.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.cluster.added.v1}}}
      payload: {$ref: schemas/dev.slipway.cluster.added.v1.json}
    dev.slipway.cluster.connected.v1:
      name: dev.slipway.cluster.connected.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.cluster.connected.v1}}}
      payload: {$ref: schemas/dev.slipway.cluster.connected.v1.json}
    dev.slipway.cluster.credentials-expiring.v1:
      name: dev.slipway.cluster.credentials-expiring.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.cluster.credentials-expiring.v1}}}
      payload: {$ref: schemas/dev.slipway.cluster.credentials-expiring.v1.json}
    dev.slipway.cluster.disconnected.v1:
      name: dev.slipway.cluster.disconnected.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.cluster.disconnected.v1}}}
      payload: {$ref: schemas/dev.slipway.cluster.disconnected.v1.json}
    dev.slipway.cluster.observed.v1:
      name: dev.slipway.cluster.observed.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.cluster.observed.v1}}}
      payload: {$ref: schemas/dev.slipway.cluster.observed.v1.json}
    dev.slipway.cluster.remove.v1:
      name: dev.slipway.cluster.remove.v1
      traits: [$ref: '#/components/messageTraits/command']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.cluster.remove.v1}}}
      payload: {$ref: schemas/dev.slipway.cluster.remove.v1.json}
    dev.slipway.cluster.removed.v1:
      name: dev.slipway.cluster.removed.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.cluster.removed.v1}}}
      payload: {$ref: schemas/dev.slipway.cluster.removed.v1.json}
    dev.slipway.cluster.update.v1:
      name: dev.slipway.cluster.update.v1
      traits: [$ref: '#/components/messageTraits/command']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.cluster.update.v1}}}
      payload: {$ref: schemas/dev.slipway.cluster.update.v1.json}
    dev.slipway.cluster.updated.v1:
      name: dev.slipway.cluster.updated.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.cluster.updated.v1}}}
      payload: {$ref: schemas/dev.slipway.cluster.updated.v1.json}
    dev.slipway.cluster.v1:
      name: dev.slipway.cluster.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.cluster.v1}}}
      payload: {$ref: schemas/dev.slipway.cluster.v1.json}
    dev.slipway.command.accepted.v1:
      name: dev.slipway.command.accepted.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.command.accepted.v1}}}
      payload: {$ref: schemas/dev.slipway.command.accepted.v1.json}
    dev.slipway.command.refused.v1:
      name: dev.slipway.command.refused.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.command.refused.v1}}}
      payload: {$ref: schemas/dev.slipway.command.refused.v1.json}
    dev.slipway.dead-letter.v1:
      name: dev.slipway.dead-letter.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.dead-letter.v1}}}
      payload: {$ref: schemas/dev.slipway.dead-letter.v1.json}
    dev.slipway.eviction.forced.v1:
      name: dev.slipway.eviction.forced.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.eviction.forced.v1}}}
      payload: {$ref: schemas/dev.slipway.eviction.forced.v1.json}
    dev.slipway.fleet.changed.v1:
      name: dev.slipway.fleet.changed.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.fleet.changed.v1}}}
      payload: {$ref: schemas/dev.slipway.fleet.changed.v1.json}
    dev.slipway.fleet.set.v1:
      name: dev.slipway.fleet.set.v1
      traits: [$ref: '#/components/messageTraits/command']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.fleet.set.v1}}}
      payload: {$ref: schemas/dev.slipway.fleet.set.v1.json}
    dev.slipway.fleet.settings.v1:
      name: dev.slipway.fleet.settings.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.fleet.settings.v1}}}
      payload: {$ref: schemas/dev.slipway.fleet.settings.v1.json}
    dev.slipway.freeze.add.v1:
      name: dev.slipway.freeze.add.v1
      traits: [$ref: '#/components/messageTraits/command']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.freeze.add.v1}}}
      payload: {$ref: schemas/dev.slipway.freeze.add.v1.json}
    dev.slipway.freeze.added.v1:
      name: dev.slipway.freeze.added.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.freeze.added.v1}}}
      payload: {$ref: schemas/dev.slipway.freeze.added.v1.json}
    dev.slipway.freeze.exempt.v1:
      name: dev.slipway.freeze.exempt.v1
      traits: [$ref: '#/components/messageTraits/command']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.freeze.exempt.v1}}}
      payload: {$ref: schemas/dev.slipway.freeze.exempt.v1.json}
    dev.slipway.freeze.exempted.v1:
      name: dev.slipway.freeze.exempted.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.freeze.exempted.v1}}}
      payload: {$ref: schemas/dev.slipway.freeze.exempted.v1.json}
    dev.slipway.freeze.lift.v1:
      name: dev.slipway.freeze.lift.v1
      traits: [$ref: '#/components/messageTraits/command']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.freeze.lift.v1}}}
      payload: {$ref: schemas/dev.slipway.freeze.lift.v1.json}
    dev.slipway.freeze.lifted.v1:
      name: dev.slipway.freeze.lifted.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.freeze.lifted.v1}}}
      payload: {$ref: schemas/dev.slipway.freeze.lifted.v1.json}
    dev.slipway.freeze.v1:
      name: dev.slipway.freeze.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.freeze.v1}}}
      payload: {$ref: schemas/dev.slipway.freeze.v1.json}
    dev.slipway.hold.finished.v1:
      name: dev.slipway.hold.finished.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.hold.finished.v1}}}
      payload: {$ref: schemas/dev.slipway.hold.finished.v1.json}
    dev.slipway.hold.handed-over.v1:
      name: dev.slipway.hold.handed-over.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.hold.handed-over.v1}}}
      payload: {$ref: schemas/dev.slipway.hold.handed-over.v1.json}
    dev.slipway.hold.overdue.v1:
      name: dev.slipway.hold.overdue.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.hold.overdue.v1}}}
      payload: {$ref: schemas/dev.slipway.hold.overdue.v1.json}
    dev.slipway.hold.queued.v1:
      name: dev.slipway.hold.queued.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.hold.queued.v1}}}
      payload: {$ref: schemas/dev.slipway.hold.queued.v1.json}
    dev.slipway.hold.returning.v1:
      name: dev.slipway.hold.returning.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.hold.returning.v1}}}
      payload: {$ref: schemas/dev.slipway.hold.returning.v1.json}
    dev.slipway.hold.v1:
      name: dev.slipway.hold.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.hold.v1}}}
      payload: {$ref: schemas/dev.slipway.hold.v1.json}
    dev.slipway.hook.answer.v1:
      name: dev.slipway.hook.answer.v1
      traits: [$ref: '#/components/messageTraits/command']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.hook.answer.v1}}}
      payload: {$ref: schemas/dev.slipway.hook.answer.v1.json}
    dev.slipway.hook.answered.v1:
      name: dev.slipway.hook.answered.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.hook.answered.v1}}}
      payload: {$ref: schemas/dev.slipway.hook.answered.v1.json}
    dev.slipway.host.check.v1:
      name: dev.slipway.host.check.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.host.check.v1}}}
      payload: {$ref: schemas/dev.slipway.host.check.v1.json}
    dev.slipway.host.warning.v1:
      name: dev.slipway.host.warning.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.host.warning.v1}}}
      payload: {$ref: schemas/dev.slipway.host.warning.v1.json}
    dev.slipway.identity.changed.v1:
      name: dev.slipway.identity.changed.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.identity.changed.v1}}}
      payload: {$ref: schemas/dev.slipway.identity.changed.v1.json}
    dev.slipway.identity.check.v1:
      name: dev.slipway.identity.check.v1
      traits: [$ref: '#/components/messageTraits/command']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.identity.check.v1}}}
      payload: {$ref: schemas/dev.slipway.identity.check.v1.json}
    dev.slipway.identity.enroll.v1:
      name: dev.slipway.identity.enroll.v1
      traits: [$ref: '#/components/messageTraits/command']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.identity.enroll.v1}}}
      payload: {$ref: schemas/dev.slipway.identity.enroll.v1.json}
    dev.slipway.identity.flagged.v1:
      name: dev.slipway.identity.flagged.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.identity.flagged.v1}}}
      payload: {$ref: schemas/dev.slipway.identity.flagged.v1.json}
    dev.slipway.identity.forget.v1:
      name: dev.slipway.identity.forget.v1
      traits: [$ref: '#/components/messageTraits/command']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.identity.forget.v1}}}
      payload: {$ref: schemas/dev.slipway.identity.forget.v1.json}
    dev.slipway.identity.readmit.v1:
      name: dev.slipway.identity.readmit.v1
      traits: [$ref: '#/components/messageTraits/command']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.identity.readmit.v1}}}
      payload: {$ref: schemas/dev.slipway.identity.readmit.v1.json}
    dev.slipway.identity.refresh.v1:
      name: dev.slipway.identity.refresh.v1
      traits: [$ref: '#/components/messageTraits/command']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.identity.refresh.v1}}}
      payload: {$ref: schemas/dev.slipway.identity.refresh.v1.json}
    dev.slipway.identity.revoke.v1:
      name: dev.slipway.identity.revoke.v1
      traits: [$ref: '#/components/messageTraits/command']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.identity.revoke.v1}}}
      payload: {$ref: schemas/dev.slipway.identity.revoke.v1.json}
    dev.slipway.identity.roster.v1:
      name: dev.slipway.identity.roster.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.identity.roster.v1}}}
      payload: {$ref: schemas/dev.slipway.identity.roster.v1.json}
    dev.slipway.identity.v1:
      name: dev.slipway.identity.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.identity.v1}}}
      payload: {$ref: schemas/dev.slipway.identity.v1.json}
    dev.slipway.identity.verify.v1:
      name: dev.slipway.identity.verify.v1
      traits: [$ref: '#/components/messageTraits/command']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.identity.verify.v1}}}
      payload: {$ref: schemas/dev.slipway.identity.verify.v1.json}
    dev.slipway.image.pulled.v1:
      name: dev.slipway.image.pulled.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.image.pulled.v1}}}
      payload: {$ref: schemas/dev.slipway.image.pulled.v1.json}
    dev.slipway.lease.acquired.v1:
      name: dev.slipway.lease.acquired.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.lease.acquired.v1}}}
      payload: {$ref: schemas/dev.slipway.lease.acquired.v1.json}
    dev.slipway.lease.v1:
      name: dev.slipway.lease.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.lease.v1}}}
      payload: {$ref: schemas/dev.slipway.lease.v1.json}
    dev.slipway.member.changed.v1:
      name: dev.slipway.member.changed.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.member.changed.v1}}}
      payload: {$ref: schemas/dev.slipway.member.changed.v1.json}
    dev.slipway.node.approved.v1:
      name: dev.slipway.node.approved.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.node.approved.v1}}}
      payload: {$ref: schemas/dev.slipway.node.approved.v1.json}
    dev.slipway.node.deferred.v1:
      name: dev.slipway.node.deferred.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.node.deferred.v1}}}
      payload: {$ref: schemas/dev.slipway.node.deferred.v1.json}
    dev.slipway.node.done.v1:
      name: dev.slipway.node.done.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.node.done.v1}}}
      payload: {$ref: schemas/dev.slipway.node.done.v1.json}
    dev.slipway.node.failed.v1:
      name: dev.slipway.node.failed.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.node.failed.v1}}}
      payload: {$ref: schemas/dev.slipway.node.failed.v1.json}
    dev.slipway.node.gone.v1:
      name: dev.slipway.node.gone.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.node.gone.v1}}}
      payload: {$ref: schemas/dev.slipway.node.gone.v1.json}
    dev.slipway.node.hold.v1:
      name: dev.slipway.node.hold.v1
      traits: [$ref: '#/components/messageTraits/command']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.node.hold.v1}}}
      payload: {$ref: schemas/dev.slipway.node.hold.v1.json}
    dev.slipway.node.joined.v1:
      name: dev.slipway.node.joined.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.node.joined.v1}}}
      payload: {$ref: schemas/dev.slipway.node.joined.v1.json}
    dev.slipway.node.release.v1:
      name: dev.slipway.node.release.v1
      traits: [$ref: '#/components/messageTraits/command']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.node.release.v1}}}
      payload: {$ref: schemas/dev.slipway.node.release.v1.json}
    dev.slipway.node.retried.v1:
      name: dev.slipway.node.retried.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.node.retried.v1}}}
      payload: {$ref: schemas/dev.slipway.node.retried.v1.json}
    dev.slipway.node.skipped.v1:
      name: dev.slipway.node.skipped.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.node.skipped.v1}}}
      payload: {$ref: schemas/dev.slipway.node.skipped.v1.json}
    dev.slipway.node.v1:
      name: dev.slipway.node.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.node.v1}}}
      payload: {$ref: schemas/dev.slipway.node.v1.json}
    dev.slipway.node.version-changed.v1:
      name: dev.slipway.node.version-changed.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.node.version-changed.v1}}}
      payload: {$ref: schemas/dev.slipway.node.version-changed.v1.json}
    dev.slipway.password.checked.v1:
      name: dev.slipway.password.checked.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.password.checked.v1}}}
      payload: {$ref: schemas/dev.slipway.password.checked.v1.json}
    dev.slipway.policy.changed.v1:
      name: dev.slipway.policy.changed.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.policy.changed.v1}}}
      payload: {$ref: schemas/dev.slipway.policy.changed.v1.json}
    dev.slipway.policy.cluster.v1:
      name: dev.slipway.policy.cluster.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.policy.cluster.v1}}}
      payload: {$ref: schemas/dev.slipway.policy.cluster.v1.json}
    dev.slipway.policy.pin.v1:
      name: dev.slipway.policy.pin.v1
      traits: [$ref: '#/components/messageTraits/command']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.policy.pin.v1}}}
      payload: {$ref: schemas/dev.slipway.policy.pin.v1.json}
    dev.slipway.policy.pinned.v1:
      name: dev.slipway.policy.pinned.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.policy.pinned.v1}}}
      payload: {$ref: schemas/dev.slipway.policy.pinned.v1.json}
    dev.slipway.policy.remove.v1:
      name: dev.slipway.policy.remove.v1
      traits: [$ref: '#/components/messageTraits/command']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.policy.remove.v1}}}
      payload: {$ref: schemas/dev.slipway.policy.remove.v1.json}
    dev.slipway.policy.removed.v1:
      name: dev.slipway.policy.removed.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.policy.removed.v1}}}
      payload: {$ref: schemas/dev.slipway.policy.removed.v1.json}
    dev.slipway.policy.set.v1:
      name: dev.slipway.policy.set.v1
      traits: [$ref: '#/components/messageTraits/command']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.policy.set.v1}}}
      payload: {$ref: schemas/dev.slipway.policy.set.v1.json}
    dev.slipway.policy.unpin.v1:
      name: dev.slipway.policy.unpin.v1
      traits: [$ref: '#/components/messageTraits/command']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.policy.unpin.v1}}}
      payload: {$ref: schemas/dev.slipway.policy.unpin.v1.json}
    dev.slipway.policy.unpinned.v1:
      name: dev.slipway.policy.unpinned.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.policy.unpinned.v1}}}
      payload: {$ref: schemas/dev.slipway.policy.unpinned.v1.json}
    dev.slipway.policy.v1:
      name: dev.slipway.policy.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.policy.v1}}}
      payload: {$ref: schemas/dev.slipway.policy.v1.json}
    dev.slipway.restore.detected.v1:
      name: dev.slipway.restore.detected.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.restore.detected.v1}}}
      payload: {$ref: schemas/dev.slipway.restore.detected.v1.json}
    dev.slipway.rollout.abort.v1:
      name: dev.slipway.rollout.abort.v1
      traits: [$ref: '#/components/messageTraits/command']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.rollout.abort.v1}}}
      payload: {$ref: schemas/dev.slipway.rollout.abort.v1.json}
    dev.slipway.rollout.aborted.v1:
      name: dev.slipway.rollout.aborted.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.rollout.aborted.v1}}}
      payload: {$ref: schemas/dev.slipway.rollout.aborted.v1.json}
    dev.slipway.rollout.aborting.v1:
      name: dev.slipway.rollout.aborting.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.rollout.aborting.v1}}}
      payload: {$ref: schemas/dev.slipway.rollout.aborting.v1.json}
    dev.slipway.rollout.advanced.v1:
      name: dev.slipway.rollout.advanced.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.rollout.advanced.v1}}}
      payload: {$ref: schemas/dev.slipway.rollout.advanced.v1.json}
    dev.slipway.rollout.amend.v1:
      name: dev.slipway.rollout.amend.v1
      traits: [$ref: '#/components/messageTraits/command']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.rollout.amend.v1}}}
      payload: {$ref: schemas/dev.slipway.rollout.amend.v1.json}
    dev.slipway.rollout.amended.v1:
      name: dev.slipway.rollout.amended.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.rollout.amended.v1}}}
      payload: {$ref: schemas/dev.slipway.rollout.amended.v1.json}
    dev.slipway.rollout.approve.v1:
      name: dev.slipway.rollout.approve.v1
      traits: [$ref: '#/components/messageTraits/command']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.rollout.approve.v1}}}
      payload: {$ref: schemas/dev.slipway.rollout.approve.v1.json}
    dev.slipway.rollout.approved.v1:
      name: dev.slipway.rollout.approved.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.rollout.approved.v1}}}
      payload: {$ref: schemas/dev.slipway.rollout.approved.v1.json}
    dev.slipway.rollout.disruption.v1:
      name: dev.slipway.rollout.disruption.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.rollout.disruption.v1}}}
      payload: {$ref: schemas/dev.slipway.rollout.disruption.v1.json}
    dev.slipway.rollout.evict.v1:
      name: dev.slipway.rollout.evict.v1
      traits: [$ref: '#/components/messageTraits/command']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.rollout.evict.v1}}}
      payload: {$ref: schemas/dev.slipway.rollout.evict.v1.json}
    dev.slipway.rollout.node-budget.v1:
      name: dev.slipway.rollout.node-budget.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.rollout.node-budget.v1}}}
      payload: {$ref: schemas/dev.slipway.rollout.node-budget.v1.json}
    dev.slipway.rollout.node.v1:
      name: dev.slipway.rollout.node.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.rollout.node.v1}}}
      payload: {$ref: schemas/dev.slipway.rollout.node.v1.json}
    dev.slipway.rollout.pause.v1:
      name: dev.slipway.rollout.pause.v1
      traits: [$ref: '#/components/messageTraits/command']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.rollout.pause.v1}}}
      payload: {$ref: schemas/dev.slipway.rollout.pause.v1.json}
    dev.slipway.rollout.paused.v1:
      name: dev.slipway.rollout.paused.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.rollout.paused.v1}}}
      payload: {$ref: schemas/dev.slipway.rollout.paused.v1.json}
    dev.slipway.rollout.plans.v1:
      name: dev.slipway.rollout.plans.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.rollout.plans.v1}}}
      payload: {$ref: schemas/dev.slipway.rollout.plans.v1.json}
    dev.slipway.rollout.queued.v1:
      name: dev.slipway.rollout.queued.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.rollout.queued.v1}}}
      payload: {$ref: schemas/dev.slipway.rollout.queued.v1.json}
    dev.slipway.rollout.resume.v1:
      name: dev.slipway.rollout.resume.v1
      traits: [$ref: '#/components/messageTraits/command']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.rollout.resume.v1}}}
      payload: {$ref: schemas/dev.slipway.rollout.resume.v1.json}
    dev.slipway.rollout.resumed.v1:
      name: dev.slipway.rollout.resumed.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.rollout.resumed.v1}}}
      payload: {$ref: schemas/dev.slipway.rollout.resumed.v1.json}
    dev.slipway.rollout.retry.v1:
      name: dev.slipway.rollout.retry.v1
      traits: [$ref: '#/components/messageTraits/command']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.rollout.retry.v1}}}
      payload: {$ref: schemas/dev.slipway.rollout.retry.v1.json}
    dev.slipway.rollout.skip.v1:
      name: dev.slipway.rollout.skip.v1
      traits: [$ref: '#/components/messageTraits/command']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.rollout.skip.v1}}}
      payload: {$ref: schemas/dev.slipway.rollout.skip.v1.json}
    dev.slipway.rollout.start.v1:
      name: dev.slipway.rollout.start.v1
      traits: [$ref: '#/components/messageTraits/command']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.rollout.start.v1}}}
      payload: {$ref: schemas/dev.slipway.rollout.start.v1.json}
    dev.slipway.rollout.started.v1:
      name: dev.slipway.rollout.started.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.rollout.started.v1}}}
      payload: {$ref: schemas/dev.slipway.rollout.started.v1.json}
    dev.slipway.rollout.succeeded.v1:
      name: dev.slipway.rollout.succeeded.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.rollout.succeeded.v1}}}
      payload: {$ref: schemas/dev.slipway.rollout.succeeded.v1.json}
    dev.slipway.rollout.v1:
      name: dev.slipway.rollout.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.rollout.v1}}}
      payload: {$ref: schemas/dev.slipway.rollout.v1.json}
    dev.slipway.rollout.waive.v1:
      name: dev.slipway.rollout.waive.v1
      traits: [$ref: '#/components/messageTraits/command']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.rollout.waive.v1}}}
      payload: {$ref: schemas/dev.slipway.rollout.waive.v1.json}
    dev.slipway.slot.claim.v1:
      name: dev.slipway.slot.claim.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.slot.claim.v1}}}
      payload: {$ref: schemas/dev.slipway.slot.claim.v1.json}
    dev.slipway.slot.v1:
      name: dev.slipway.slot.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.slot.v1}}}
      payload: {$ref: schemas/dev.slipway.slot.v1.json}
    dev.slipway.snapshot.taken.v1:
      name: dev.slipway.snapshot.taken.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.snapshot.taken.v1}}}
      payload: {$ref: schemas/dev.slipway.snapshot.taken.v1.json}
    dev.slipway.step.started.v1:
      name: dev.slipway.step.started.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.step.started.v1}}}
      payload: {$ref: schemas/dev.slipway.step.started.v1.json}
    dev.slipway.token.granted.v1:
      name: dev.slipway.token.granted.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.token.granted.v1}}}
      payload: {$ref: schemas/dev.slipway.token.granted.v1.json}
    dev.slipway.token.inherited.v1:
      name: dev.slipway.token.inherited.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.token.inherited.v1}}}
      payload: {$ref: schemas/dev.slipway.token.inherited.v1.json}
    dev.slipway.token.overridden.v1:
      name: dev.slipway.token.overridden.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.token.overridden.v1}}}
      payload: {$ref: schemas/dev.slipway.token.overridden.v1.json}
    dev.slipway.token.released.v1:
      name: dev.slipway.token.released.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.token.released.v1}}}
      payload: {$ref: schemas/dev.slipway.token.released.v1.json}
    dev.slipway.token.v1:
      name: dev.slipway.token.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.token.v1}}}
      payload: {$ref: schemas/dev.slipway.token.v1.json}
    dev.slipway.version.allow.v1:
      name: dev.slipway.version.allow.v1
      traits: [$ref: '#/components/messageTraits/command']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.version.allow.v1}}}
      payload: {$ref: schemas/dev.slipway.version.allow.v1.json}
    dev.slipway.version.allowed.v1:
      name: dev.slipway.version.allowed.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.version.allowed.v1}}}
      payload: {$ref: schemas/dev.slipway.version.allowed.v1.json}
    dev.slipway.version.denial.v1:
      name: dev.slipway.version.denial.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.version.denial.v1}}}
      payload: {$ref: schemas/dev.slipway.version.denial.v1.json}
    dev.slipway.version.denied.v1:
      name: dev.slipway.version.denied.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.version.denied.v1}}}
      payload: {$ref: schemas/dev.slipway.version.denied.v1.json}
    dev.slipway.version.deny.v1:
      name: dev.slipway.version.deny.v1
      traits: [$ref: '#/components/messageTraits/command']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.version.deny.v1}}}
      payload: {$ref: schemas/dev.slipway.version.deny.v1.json}
    dev.slipway.wait.ended.v1:
      name: dev.slipway.wait.ended.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.wait.ended.v1}}}
      payload: {$ref: schemas/dev.slipway.wait.ended.v1.json}
    dev.slipway.wait.started.v1:
      name: dev.slipway.wait.started.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.wait.started.v1}}}
      payload: {$ref: schemas/dev.slipway.wait.started.v1.json}
    dev.slipway.wave.approved.v1:
      name: dev.slipway.wave.approved.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.wave.approved.v1}}}
      payload: {$ref: schemas/dev.slipway.wave.approved.v1.json}
    dev.slipway.wave.finished.v1:
      name: dev.slipway.wave.finished.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.wave.finished.v1}}}
      payload: {$ref: schemas/dev.slipway.wave.finished.v1.json}
    dev.slipway.wave.started.v1:
      name: dev.slipway.wave.started.v1
      traits: [$ref: '#/components/messageTraits/published']
      headers: {type: object, properties: {ce_type: {const: dev.slipway.wave.started.v1}}}
      payload: {$ref: schemas/dev.slipway.wave.started.v1.json}

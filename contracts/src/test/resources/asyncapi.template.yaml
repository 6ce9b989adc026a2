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
      # @channel commands
  events:
    address: slipway.events
    description: Every decision and step, and the answer to every command. The key is CLUSTER-ID, or CAMPAIGN for a whole campaign.
    bindings: {kafka: {topicConfiguration: {cleanup.policy: [delete], retention.ms: 31536000000}}}
    messages:
      # @channel events
  clusters:
    address: slipway.clusters
    description: Each cluster in the inventory. The key is CLUSTER-ID.
    bindings: {kafka: {topicConfiguration: {cleanup.policy: [compact]}}}
    messages:
      # @channel clusters
  nodes:
    address: slipway.nodes
    description: Each Node of those clusters. The key is CLUSTER-ID/NODE.
    bindings: {kafka: {topicConfiguration: {cleanup.policy: [compact]}}}
    messages:
      # @channel nodes
  identities:
    address: slipway.identities
    description: The machine behind each node name, under CLUSTER-ID/NODE, and the cluster's roster under CLUSTER-ID.
    bindings: {kafka: {topicConfiguration: {cleanup.policy: [compact]}}}
    messages:
      # @channel identities
  rollouts:
    address: slipway.rollouts
    description: 'Each rollout under CLUSTER-ID/ROLLOUT, its nodes under CLUSTER-ID/ROLLOUT/NODE, the usage of the node budget under CLUSTER-ID/.node-budget, and the Plan objects that Slipway runs under CLUSTER-ID.'
    bindings: {kafka: {topicConfiguration: {cleanup.policy: [compact]}}}
    messages:
      # @channel rollouts
  campaigns:
    address: slipway.campaigns
    description: Each campaign under CAMPAIGN, and its clusters under CAMPAIGN/CLUSTER-ID.
    bindings: {kafka: {topicConfiguration: {cleanup.policy: [compact]}}}
    messages:
      # @channel campaigns
  tokens:
    address: slipway.tokens
    description: Each open drain token under CLUSTER-ID/TOKEN, and each hold under CLUSTER-ID/HOLD.
    bindings: {kafka: {topicConfiguration: {cleanup.policy: [compact]}}}
    messages:
      # @channel tokens
  leases:
    address: slipway.leases
    description: The cluster lease under CLUSTER-ID, while this installation holds it.
    bindings: {kafka: {topicConfiguration: {cleanup.policy: [compact]}}}
    messages:
      # @channel leases
  fleet:
    address: slipway.fleet
    description: The freezes, denied versions, settings and slots under rules/, and the upgrade policies under policies/.
    bindings: {kafka: {topicConfiguration: {cleanup.policy: [compact]}}}
    messages:
      # @channel fleet
  dead-letters:
    address: slipway.dead-letters
    description: 'The position of each record that a service could not process, and the cause.'
    bindings: {kafka: {topicConfiguration: {cleanup.policy: [delete], retention.ms: 604800000}}}
    messages:
      # @channel dead-letters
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
      # @operation commands
  publish-events:
    action: send
    channel: {$ref: '#/channels/events'}
    messages:
      # @operation events
  publish-clusters:
    action: send
    channel: {$ref: '#/channels/clusters'}
    messages:
      # @operation clusters
  publish-nodes:
    action: send
    channel: {$ref: '#/channels/nodes'}
    messages:
      # @operation nodes
  publish-identities:
    action: send
    channel: {$ref: '#/channels/identities'}
    messages:
      # @operation identities
  publish-rollouts:
    action: send
    channel: {$ref: '#/channels/rollouts'}
    messages:
      # @operation rollouts
  publish-campaigns:
    action: send
    channel: {$ref: '#/channels/campaigns'}
    messages:
      # @operation campaigns
  publish-tokens:
    action: send
    channel: {$ref: '#/channels/tokens'}
    messages:
      # @operation tokens
  publish-leases:
    action: send
    channel: {$ref: '#/channels/leases'}
    messages:
      # @operation leases
  publish-fleet:
    action: send
    channel: {$ref: '#/channels/fleet'}
    messages:
      # @operation fleet
  publish-dead-letters:
    action: send
    channel: {$ref: '#/channels/dead-letters'}
    messages:
      # @operation dead-letters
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
    # @messages

openapi: 3.1.0
info:
  title: Slipway
  version: v1
  summary: 'Upgrades fleets of RKE2 and K3s clusters node by node, within a node budget.'
  description: |
    This is the reference of the HTTP API. docs/reference/api.md is the guide.

    - Requests are parsed strictly, so an unknown or repeated field or query parameter is refused. Parse responses leniently,
      because later releases add fields and codes.
    - `x-permission` names the permission that a route requires. A caller who is limited by labels cannot see other
      clusters.
    - A read sees every write that any replica has confirmed. While Kafka cannot guarantee that, responses carry the header
      `Slipway-Stale-Since`, with the time when it last could.
    - Durations are ISO 8601, like `PT10M`.
servers:
  - url: /
security:
  - token: []
tags:
  - {name: Clusters, description: 'The inventory of clusters, and their status.'}
  - {name: Rollouts, description: Work on the nodes of one cluster.}
  - {name: Campaigns, description: 'Rollouts across a fleet, in waves.'}
  - {name: Rules, description: 'The freezes, denied versions and settings that bind all work.'}
  - {name: Policies, description: Standing rules that keep clusters on a release channel.}
  - {name: Reports, description: The readiness and the versions of many clusters.}
  - {name: Holds, description: 'Taking a node out of service for maintenance, within the node budget.'}
  - {name: Identities, description: 'Which machine is behind each node name, and its password.'}
  - {name: Events, description: The event history and the stream of live changes.}
  - {name: Access, description: Callers and their API tokens.}
  - {name: FleetLock, description: The protocol by which a machine asks whether it may reboot.}
  - {name: Operations, description: Probes and metrics.}

paths:
  /api/v1/clusters:
    get:
      operationId: listClusters
      tags: [Clusters]
      summary: 'List clusters, by name'
      x-permission: view
      parameters:
        - $ref: '#/components/parameters/selector'
        - {name: q, in: query, schema: {type: string}, description: 'Words that must all occur, ignoring case, in the name, id, address or labels.'}
        - $ref: '#/components/parameters/version'
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/after'
      responses:
        '200':
          description: A page of clusters.
          content: {application/json: {schema: {$ref: '#/components/schemas/ClusterPage'}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
    post:
      operationId: addCluster
      tags: [Clusters]
      summary: 'Add a cluster, or replace its credentials'
      x-permission: administer
      parameters:
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/AddClusterRequest'}}}
      responses:
        '201':
          description: The cluster was added.
          headers: {Location: {$ref: '#/components/headers/Location'}}
          content: {application/json: {schema: {$ref: '#/components/schemas/Cluster'}}}
        '200':
          description: 'The cluster already had this name, and its credentials were replaced.'
          content: {application/json: {schema: {$ref: '#/components/schemas/Cluster'}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/clusters/{cluster}:
    get:
      operationId: getCluster
      tags: [Clusters]
      summary: Get a cluster
      x-permission: view
      parameters:
        - $ref: '#/components/parameters/cluster'
      responses:
        '200':
          description: The cluster.
          content: {application/json: {schema: {$ref: '#/components/schemas/Cluster'}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
    patch:
      operationId: updateCluster
      tags: [Clusters]
      summary: 'Change a cluster''s name, labels or policy'
      x-permission: administer
      parameters:
        - $ref: '#/components/parameters/cluster'
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/UpdateClusterRequest'}}}
      responses:
        '200':
          description: The updated cluster.
          content: {application/json: {schema: {$ref: '#/components/schemas/Cluster'}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
    delete:
      operationId: removeCluster
      tags: [Clusters]
      summary: Remove a cluster from the inventory
      x-permission: administer
      parameters:
        - $ref: '#/components/parameters/cluster'
        - {name: force, in: query, schema: {type: boolean, default: false}, description: Remove the cluster even if it has an unfinished rollout or hold.}
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
        - $ref: '#/components/parameters/idempotencyKey'
      responses:
        '204':
          description: The cluster was removed. No node was touched.
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/clusters/{cluster}/nodes:
    get:
      operationId: listClusterNodes
      tags: [Clusters]
      summary: 'List a cluster''s nodes, by name'
      x-permission: view
      parameters:
        - $ref: '#/components/parameters/cluster'
        - $ref: '#/components/parameters/selector'
        - {name: q, in: query, schema: {type: string}, description: 'Words that must all occur, ignoring case, in the name or zone.'}
        - $ref: '#/components/parameters/version'
        - $ref: '#/components/parameters/role'
        - $ref: '#/components/parameters/zone'
        - $ref: '#/components/parameters/ready'
        - $ref: '#/components/parameters/cordoned'
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/after'
      responses:
        '200':
          description: A page of nodes.
          content: {application/json: {schema: {$ref: '#/components/schemas/NodePage'}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/clusters/{cluster}/hosts:
    get:
      operationId: listHostChecks
      tags: [Clusters]
      summary: 'List the latest check of each host that has had one, by node'
      x-permission: view
      parameters:
        - $ref: '#/components/parameters/cluster'
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/after'
      responses:
        '200':
          description: A page of host checks.
          content: {application/json: {schema: {$ref: '#/components/schemas/HostCheckPage'}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/clusters/{cluster}/hosts/check:
    post:
      operationId: checkHosts
      tags: [Clusters]
      summary: Check nodes' hosts
      x-permission: operate
      parameters:
        - $ref: '#/components/parameters/cluster'
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        content: {application/json: {schema: {$ref: '#/components/schemas/CheckRequest'}}}
      responses:
        '202':
          description: 'The checks, in one page. Each has `pending` set until its result arrives.'
          content: {application/json: {schema: {$ref: '#/components/schemas/HostCheckPage'}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/nodes:
    get:
      operationId: listNodes
      tags: [Clusters]
      summary: 'List all nodes, by cluster id and name'
      x-permission: view
      parameters:
        - $ref: '#/components/parameters/selector'
        - {name: q, in: query, schema: {type: string}, description: 'Words that must all occur, ignoring case, in the name or zone.'}
        - $ref: '#/components/parameters/version'
        - $ref: '#/components/parameters/role'
        - $ref: '#/components/parameters/zone'
        - $ref: '#/components/parameters/ready'
        - $ref: '#/components/parameters/cordoned'
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/after'
      responses:
        '200':
          description: A page of nodes.
          content: {application/json: {schema: {$ref: '#/components/schemas/NodePage'}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/status:
    get:
      operationId: listStatuses
      tags: [Clusters]
      summary: 'List what is in progress or stuck in each cluster, by name'
      x-permission: view
      parameters:
        - $ref: '#/components/parameters/inCluster'
        - $ref: '#/components/parameters/selector'
        - {name: q, in: query, schema: {type: string}, description: 'Words that must all occur, ignoring case, in the name, id, address or labels.'}
        - $ref: '#/components/parameters/version'
        - {name: attention, in: query, schema: {type: boolean}, description: Whether something is stuck and needs an operator.}
        - {name: busy, in: query, schema: {type: boolean}, description: 'Whether the cluster has an unfinished rollout or hold, or an open drain token.'}
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/after'
      responses:
        '200':
          description: A page of statuses.
          content: {application/json: {schema: {$ref: '#/components/schemas/ClusterStatusPage'}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/clusters/{cluster}/plans:
    post:
      operationId: planRollout
      tags: [Rollouts]
      summary: Plan a rollout without starting it
      x-permission: operate
      parameters:
        - $ref: '#/components/parameters/cluster'
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/RolloutRequest'}}}
      responses:
        '200':
          description: 'The plan, even if its findings include blockers.'
          content: {application/json: {schema: {$ref: '#/components/schemas/Plan'}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/clusters/{cluster}/rollouts:
    post:
      operationId: startRollout
      tags: [Rollouts]
      summary: Start a rollout
      description: >-
        A spec that equals an unfinished rollout's returns that rollout. A drain that deletes pods despite their PDBs
        needs an admin.
      x-permission: operate
      parameters:
        - $ref: '#/components/parameters/cluster'
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/RolloutRequest'}}}
      responses:
        '202':
          description: The rollout is running or queued.
          headers: {Location: {$ref: '#/components/headers/Location'}}
          content: {application/json: {schema: {$ref: '#/components/schemas/StartResult'}}}
        '200':
          description: There is nothing to do.
          content: {application/json: {schema: {$ref: '#/components/schemas/StartResult'}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/rollouts:
    get:
      operationId: listRollouts
      tags: [Rollouts]
      summary: 'List rollouts, newest first'
      x-permission: view
      parameters:
        - $ref: '#/components/parameters/inCluster'
        - {name: selector, in: query, schema: {type: string}, description: 'Only rollouts of the clusters that match this label selector, in kubectl''s syntax.'}
        - $ref: '#/components/parameters/inCampaign'
        - {name: state, in: query, explode: false, schema: {type: array, items: {type: string, enum: [queued, running, paused, aborting, aborted, succeeded]}}, description: Only items in one of these states.}
        - {name: q, in: query, schema: {type: string}, description: 'Words that must all occur, ignoring case, in the id, cluster, name, target version, requester or reference.'}
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/after'
      responses:
        '200':
          description: A page of rollouts.
          content: {application/json: {schema: {$ref: '#/components/schemas/RolloutPage'}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/rollouts/{id}:
    get:
      operationId: getRollout
      tags: [Rollouts]
      summary: 'Get a rollout, with its nodes and drain tokens'
      x-permission: view
      parameters:
        - $ref: '#/components/parameters/rolloutId'
      responses:
        '200': {$ref: '#/components/responses/Rollout'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/rollouts/{id}/pause:
    post:
      operationId: pauseRollout
      tags: [Rollouts]
      summary: Pause a rollout
      description: >-
        Takes an optional `reason`. No further node starts.
      x-permission: operate
      parameters:
        - $ref: '#/components/parameters/rolloutId'
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        content: {application/json: {schema: {$ref: '#/components/schemas/ControlRequest'}}}
      responses:
        '200': {$ref: '#/components/responses/Rollout'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/rollouts/{id}/resume:
    post:
      operationId: resumeRollout
      tags: [Rollouts]
      summary: Resume a paused rollout
      description: >-
        Takes an optional `reason`.
      x-permission: operate
      parameters:
        - $ref: '#/components/parameters/rolloutId'
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        content: {application/json: {schema: {$ref: '#/components/schemas/ControlRequest'}}}
      responses:
        '200': {$ref: '#/components/responses/Rollout'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/rollouts/{id}/abort:
    post:
      operationId: abortRollout
      tags: [Rollouts]
      summary: Abort a rollout
      description: >-
        Takes an optional `reason`.
      x-permission: operate
      parameters:
        - $ref: '#/components/parameters/rolloutId'
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        content: {application/json: {schema: {$ref: '#/components/schemas/ControlRequest'}}}
      responses:
        '200': {$ref: '#/components/responses/Rollout'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/rollouts/{id}/retry:
    post:
      operationId: retryRollout
      tags: [Rollouts]
      summary: Retry failed nodes
      description: >-
        Takes an optional `node` and an optional `reason`. Without a `node`, it retries every failed node.
      x-permission: operate
      parameters:
        - $ref: '#/components/parameters/rolloutId'
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        content: {application/json: {schema: {$ref: '#/components/schemas/ControlRequest'}}}
      responses:
        '200': {$ref: '#/components/responses/Rollout'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/rollouts/{id}/skip:
    post:
      operationId: skipRollout
      tags: [Rollouts]
      summary: Skip a node
      description: >-
        Takes `node`, and an optional `reason`.
      x-permission: operate
      parameters:
        - $ref: '#/components/parameters/rolloutId'
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/ControlRequest'}}}
      responses:
        '200': {$ref: '#/components/responses/Rollout'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/rollouts/{id}/waive:
    post:
      operationId: waiveRollout
      tags: [Rollouts]
      summary: Waive a check
      description: >-
        Takes `check` and `reason`.
      x-permission: operate
      parameters:
        - $ref: '#/components/parameters/rolloutId'
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/ControlRequest'}}}
      responses:
        '200': {$ref: '#/components/responses/Rollout'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/rollouts/{id}/evict:
    post:
      operationId: evictRollout
      tags: [Rollouts]
      summary: Delete a pod despite its PodDisruptionBudget
      description: >-
        Takes `pod` as NAMESPACE/NAME, `reason`, and an optional `node`.
      x-permission: administer
      parameters:
        - $ref: '#/components/parameters/rolloutId'
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/ControlRequest'}}}
      responses:
        '200': {$ref: '#/components/responses/Rollout'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/rollouts/{id}/approve:
    post:
      operationId: approveRollout
      tags: [Rollouts]
      summary: 'Approve a node, or pass a hook'
      description: >-
        Takes an optional `node`, `reason` and `hook`. Without a `hook` it is for the manual gate, which needs an
        operator.
      x-permission: call-back
      parameters:
        - $ref: '#/components/parameters/rolloutId'
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        content: {application/json: {schema: {$ref: '#/components/schemas/ControlRequest'}}}
      responses:
        '200': {$ref: '#/components/responses/Rollout'}
        '204':
          description: 'The answer was accepted. There is no body, because an agent may not view the rollout.'
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/rollouts/{id}/reject:
    post:
      operationId: rejectRollout
      tags: [Rollouts]
      summary: Fail a hook
      description: >-
        Takes `hook`, and an optional `node` and `reason`.
      x-permission: call-back
      parameters:
        - $ref: '#/components/parameters/rolloutId'
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/ControlRequest'}}}
      responses:
        '200': {$ref: '#/components/responses/Rollout'}
        '204':
          description: 'The answer was accepted. There is no body, because an agent may not view the rollout.'
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/rollouts/{id}/amend:
    post:
      operationId: amendRollout
      tags: [Rollouts]
      summary: Change a paused rollout's drains, timeouts or concurrency
      description: >-
        A drain rule that deletes pods needs an admin.
      x-permission: operate
      parameters:
        - $ref: '#/components/parameters/rolloutId'
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/AmendmentInput'}}}
      responses:
        '200': {$ref: '#/components/responses/Rollout'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/rollouts/{id}/previews/amend:
    post:
      operationId: previewRolloutAmendment
      tags: [Rollouts]
      summary: Preview an amendment without applying it
      x-permission: operate
      parameters:
        - $ref: '#/components/parameters/rolloutId'
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/AmendmentInput'}}}
      responses:
        '200':
          description: The changes, and the work that would remain.
          content: {application/json: {schema: {$ref: '#/components/schemas/Preview'}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/rollouts/{id}/previews/{verb}:
    post:
      operationId: previewRolloutVerb
      tags: [Rollouts]
      summary: Preview the effect of a control without applying it
      x-permission: operate
      parameters:
        - $ref: '#/components/parameters/rolloutId'
        - {name: verb, in: path, required: true, schema: {type: string, enum: [pause, resume, abort, retry, skip, approve, reject, evict, waive]}, description: The control to preview. The body is the same as for the control itself.}
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
      requestBody:
        content: {application/json: {schema: {$ref: '#/components/schemas/ControlRequest'}}}
      responses:
        '200':
          description: The work that would remain.
          content: {application/json: {schema: {$ref: '#/components/schemas/Preview'}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/campaign-plans:
    post:
      operationId: planCampaign
      tags: [Campaigns]
      summary: Plan a campaign without starting it
      x-permission: operate
      parameters:
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/CampaignRequest'}}}
      responses:
        '200':
          description: 'The plan, even if its findings include blockers.'
          content: {application/json: {schema: {$ref: '#/components/schemas/CampaignPlan'}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/campaigns:
    get:
      operationId: listCampaigns
      tags: [Campaigns]
      summary: 'List campaigns, newest first'
      x-permission: view
      parameters:
        - {name: state, in: query, explode: false, schema: {type: array, items: {type: string, enum: [running, paused, halted, aborting, aborted, succeeded, failed, expired]}}, description: Only items in one of these states.}
        - {name: q, in: query, schema: {type: string}, description: 'Words that must all occur, ignoring case, in the id, name, targets, requester or reference.'}
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/after'
      responses:
        '200':
          description: A page of campaigns.
          content: {application/json: {schema: {$ref: '#/components/schemas/CampaignPage'}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
    post:
      operationId: startCampaign
      tags: [Campaigns]
      summary: Start a campaign
      description: >-
        If the caller is limited by labels, that selector is added to `spec.clusters`.
      x-permission: operate
      parameters:
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/CampaignRequest'}}}
      responses:
        '202':
          description: The campaign is running.
          headers: {Location: {$ref: '#/components/headers/Location'}}
          content: {application/json: {schema: {$ref: '#/components/schemas/CampaignStart'}}}
        '200':
          description: 'There is nothing to do, or the same campaign has already finished.'
          content: {application/json: {schema: {$ref: '#/components/schemas/CampaignStart'}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/campaigns/{campaign}:
    get:
      operationId: getCampaign
      tags: [Campaigns]
      summary: 'Get a campaign, with its members'
      x-permission: view
      parameters:
        - $ref: '#/components/parameters/campaign'
      responses:
        '200': {$ref: '#/components/responses/Campaign'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/campaigns/{campaign}/pause:
    post:
      operationId: pauseCampaign
      tags: [Campaigns]
      summary: Pause a campaign
      description: >-
        Takes an optional `reason`.
      x-permission: operate
      parameters:
        - $ref: '#/components/parameters/campaign'
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        content: {application/json: {schema: {$ref: '#/components/schemas/CampaignControlRequest'}}}
      responses:
        '200': {$ref: '#/components/responses/Campaign'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/campaigns/{campaign}/resume:
    post:
      operationId: resumeCampaign
      tags: [Campaigns]
      summary: Resume a paused or halted campaign
      description: >-
        Takes an optional `reason`.
      x-permission: operate
      parameters:
        - $ref: '#/components/parameters/campaign'
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        content: {application/json: {schema: {$ref: '#/components/schemas/CampaignControlRequest'}}}
      responses:
        '200': {$ref: '#/components/responses/Campaign'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/campaigns/{campaign}/abort:
    post:
      operationId: abortCampaign
      tags: [Campaigns]
      summary: Abort a campaign
      description: >-
        Takes an optional `reason`.
      x-permission: operate
      parameters:
        - $ref: '#/components/parameters/campaign'
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        content: {application/json: {schema: {$ref: '#/components/schemas/CampaignControlRequest'}}}
      responses:
        '200': {$ref: '#/components/responses/Campaign'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/campaigns/{campaign}/retry:
    post:
      operationId: retryCampaign
      tags: [Campaigns]
      summary: Retry failed clusters
      description: >-
        Takes an optional `cluster`, and an optional `reason`.
      x-permission: operate
      parameters:
        - $ref: '#/components/parameters/campaign'
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        content: {application/json: {schema: {$ref: '#/components/schemas/CampaignControlRequest'}}}
      responses:
        '200': {$ref: '#/components/responses/Campaign'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/campaigns/{campaign}/skip:
    post:
      operationId: skipCampaign
      tags: [Campaigns]
      summary: Skip a cluster
      description: >-
        Takes `cluster`, and an optional `reason`.
      x-permission: operate
      parameters:
        - $ref: '#/components/parameters/campaign'
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/CampaignControlRequest'}}}
      responses:
        '200': {$ref: '#/components/responses/Campaign'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/campaigns/{campaign}/approve:
    post:
      operationId: approveCampaign
      tags: [Campaigns]
      summary: Approve a wave
      description: >-
        Takes an optional `wave`, and an optional `reason`.
      x-permission: operate
      parameters:
        - $ref: '#/components/parameters/campaign'
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        content: {application/json: {schema: {$ref: '#/components/schemas/CampaignControlRequest'}}}
      responses:
        '200': {$ref: '#/components/responses/Campaign'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/campaigns/{campaign}/amend:
    post:
      operationId: amendCampaign
      tags: [Campaigns]
      summary: Change a paused or halted campaign's limits, or its rollouts
      description: >-
        A drain rule that deletes pods needs an admin.
      x-permission: operate
      parameters:
        - $ref: '#/components/parameters/campaign'
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/CampaignAmendmentInput'}}}
      responses:
        '200': {$ref: '#/components/responses/Campaign'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/campaigns/{campaign}/previews/amend:
    post:
      operationId: previewCampaignAmendment
      tags: [Campaigns]
      summary: Preview an amendment without applying it
      x-permission: operate
      parameters:
        - $ref: '#/components/parameters/campaign'
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/CampaignAmendmentInput'}}}
      responses:
        '200':
          description: The changes. There is no plan.
          content: {application/json: {schema: {$ref: '#/components/schemas/Preview'}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/fleet-rules:
    get:
      operationId: getFleetRules
      tags: [Rules]
      summary: Read the freezes, denied versions, settings and taken slots
      x-permission: view
      responses:
        '200':
          description: The rules. A freeze without a name stays listed for 30 days after its end.
          content: {application/json: {schema: {$ref: '#/components/schemas/FleetRules'}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/freezes:
    post:
      operationId: addFreeze
      tags: [Rules]
      summary: Freeze the clusters that match a selector
      description: >-
        A limited caller's selector is added. Replacing a different freeze of the same name needs what lifting it needs.
      x-permission: operate
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/FreezeSpecInput'}}}
      responses:
        '200': {$ref: '#/components/responses/RuleChange'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/freezes/{id}/lift:
    post:
      operationId: liftFreeze
      tags: [Rules]
      summary: End a freeze
      description: >-
        Only whoever set it or an admin may. A limited caller may only if the freeze's selector includes theirs.
      x-permission: operate
      parameters:
        - $ref: '#/components/parameters/freezeId'
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        content: {application/json: {schema: {$ref: '#/components/schemas/ReasonRequest'}}}
      responses:
        '200': {$ref: '#/components/responses/RuleChange'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/freezes/{id}/exemptions:
    post:
      operationId: exemptRollout
      tags: [Rules]
      summary: Let one rollout through a freeze
      description: >-
        The rollout must be unfinished, and in a cluster that the freeze matches.
      x-permission: administer
      parameters:
        - $ref: '#/components/parameters/freezeId'
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/ExemptionRequest'}}}
      responses:
        '200': {$ref: '#/components/responses/RuleChange'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/versions/deny:
    post:
      operationId: denyVersion
      tags: [Rules]
      summary: Keep all work from installing a version
      description: >-
        It needs a reason, and a caller who is not limited by labels.
      x-permission: operate
      parameters:
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/VersionRequest'}}}
      responses:
        '200': {$ref: '#/components/responses/RuleChange'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/versions/allow:
    post:
      operationId: allowVersion
      tags: [Rules]
      summary: Take back the denial of a version
      description: >-
        Only whoever denied it or an admin may, and not if they are limited by labels.
      x-permission: operate
      parameters:
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/VersionRequest'}}}
      responses:
        '200': {$ref: '#/components/responses/RuleChange'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/fleet-settings:
    put:
      operationId: setFleetSettings
      tags: [Rules]
      summary: Replace all of the installation's settings
      description: >-
        It needs a caller who is not limited by labels.
      x-permission: administer
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/FleetSettingsInput'}}}
      responses:
        '200': {$ref: '#/components/responses/RuleChange'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/policies:
    get:
      operationId: listPolicies
      tags: [Policies]
      summary: List the upgrade policies and their clusters
      x-permission: view
      responses:
        '200':
          description: All policies, by name.
          content: {application/json: {schema: {$ref: '#/components/schemas/PolicyDetailPage'}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
    post:
      operationId: setPolicy
      tags: [Policies]
      summary: Add an upgrade policy, or replace the one with this name
      description: >-
        It needs a caller who is not limited by labels.
      x-permission: administer
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/UpgradePolicySpecInput'}}}
      responses:
        '200': {$ref: '#/components/responses/RuleChange'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/policies/{name}:
    get:
      operationId: getPolicy
      tags: [Policies]
      summary: Read an upgrade policy and its clusters
      x-permission: view
      parameters:
        - $ref: '#/components/parameters/policy'
      responses:
        '200':
          description: The policy.
          content: {application/json: {schema: {$ref: '#/components/schemas/PolicyDetail'}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
    delete:
      operationId: removePolicy
      tags: [Policies]
      summary: Remove an upgrade policy
      description: >-
        A campaign that it has started goes on. It needs a caller who is not limited by labels.
      x-permission: administer
      parameters:
        - $ref: '#/components/parameters/policy'
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
        - $ref: '#/components/parameters/idempotencyKey'
      responses:
        '200': {$ref: '#/components/responses/RuleChange'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/policies/{name}/unpin:
    post:
      operationId: unpinPolicy
      tags: [Policies]
      summary: Unpin every cluster of a policy
      description: >-
        It needs a caller who is not limited by labels.
      x-permission: operate
      parameters:
        - $ref: '#/components/parameters/policy'
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        content: {application/json: {schema: {$ref: '#/components/schemas/ReasonRequest'}}}
      responses:
        '200': {$ref: '#/components/responses/RuleChange'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/clusters/{cluster}/pin:
    post:
      operationId: pinCluster
      tags: [Policies]
      summary: Keep every policy from upgrading a cluster
      description: >-
        It needs a reason.
      x-permission: operate
      parameters:
        - $ref: '#/components/parameters/cluster'
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/ReasonRequest'}}}
      responses:
        '200': {$ref: '#/components/responses/RuleChange'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/clusters/{cluster}/unpin:
    post:
      operationId: unpinCluster
      tags: [Policies]
      summary: Let its policy upgrade a cluster again
      x-permission: operate
      parameters:
        - $ref: '#/components/parameters/cluster'
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        content: {application/json: {schema: {$ref: '#/components/schemas/ReasonRequest'}}}
      responses:
        '200': {$ref: '#/components/responses/RuleChange'}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/readiness:
    post:
      operationId: checkReadiness
      tags: [Reports]
      summary: Run the full preflight on each of a campaign's clusters
      description: >-
        It changes nothing. A gateway checks 16 clusters at a time, and a request starts no further cluster after 20 s.
      x-permission: operate
      parameters:
        - {name: after, in: query, schema: {type: string}, description: 'The `next` value of the previous page. Send the same body with it.'}
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/CampaignRequest'}}}
      responses:
        '200':
          description: The clusters that this request had time to check, by name.
          content: {application/json: {schema: {$ref: '#/components/schemas/ReadinessPage'}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/reports/versions:
    get:
      operationId: reportVersions
      tags: [Reports]
      summary: List each cluster's versions and findings, by name
      x-permission: view
      parameters:
        - $ref: '#/components/parameters/selector'
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/after'
      responses:
        '200':
          description: A page of the report.
          content: {application/json: {schema: {$ref: '#/components/schemas/ClusterVersionsPage'}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/clusters/{cluster}/nodes/{node}/hold:
    post:
      operationId: holdNode
      tags: [Holds]
      summary: Request that a node be drained and handed over
      description: >-
        A drain that deletes pods despite their PodDisruptionBudgets needs an admin.
      x-permission: operate
      parameters:
        - $ref: '#/components/parameters/cluster'
        - $ref: '#/components/parameters/node'
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/HoldRequest'}}}
      responses:
        '202':
          description: The hold is queued. The node is yours once its state is held.
          headers: {Location: {$ref: '#/components/headers/Location'}}
          content: {application/json: {schema: {$ref: '#/components/schemas/Hold'}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/clusters/{cluster}/nodes/{node}/release:
    post:
      operationId: releaseNode
      tags: [Holds]
      summary: 'Release a held node, or override its drain token'
      description: >-
        An `override` needs an admin.
      x-permission: operate
      parameters:
        - $ref: '#/components/parameters/cluster'
        - $ref: '#/components/parameters/node'
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        content: {application/json: {schema: {$ref: '#/components/schemas/ReleaseRequest'}}}
      responses:
        '202':
          description: The node is returning to service.
          content: {application/json: {schema: {$ref: '#/components/schemas/ReleaseResult'}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/holds:
    get:
      operationId: listHolds
      tags: [Holds]
      summary: 'List holds, oldest first'
      x-permission: view
      parameters:
        - $ref: '#/components/parameters/inCluster'
        - {name: node, in: query, schema: {type: string}, description: A node's name.}
        - {name: state, in: query, explode: false, schema: {type: array, items: {type: string, enum: [queued, draining, held, returning, released, cancelled, failed]}}, description: Only items in one of these states.}
        - {name: q, in: query, schema: {type: string}, description: 'Words that must all occur, ignoring case, in the id, cluster, node, holder or reason.'}
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/after'
      responses:
        '200':
          description: A page of holds.
          content: {application/json: {schema: {$ref: '#/components/schemas/HoldPage'}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/holds/{id}:
    get:
      operationId: getHold
      tags: [Holds]
      summary: Get a hold
      x-permission: view
      parameters:
        - $ref: '#/components/parameters/holdId'
      responses:
        '200':
          description: The hold.
          content: {application/json: {schema: {$ref: '#/components/schemas/Hold'}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/clusters/{cluster}/identities:
    get:
      operationId: listIdentities
      tags: [Identities]
      summary: 'List a cluster''s identities, by name'
      x-permission: view
      parameters:
        - $ref: '#/components/parameters/cluster'
        - {name: state, in: query, explode: false, schema: {type: array, items: {type: string, enum: [active, reserved, retired]}}, description: Only items in one of these states.}
        - {name: attention, in: query, schema: {type: boolean}, description: Whether the identity has findings.}
        - {name: q, in: query, schema: {type: string}, description: 'Words that must all occur, ignoring case, in the name.'}
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/after'
      responses:
        '200':
          description: The cluster's roster and a page of its identities.
          content: {application/json: {schema: {$ref: '#/components/schemas/Identities'}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/clusters/{cluster}/identities/refresh:
    post:
      operationId: refreshIdentities
      tags: [Identities]
      summary: 'Refresh the identities from the cluster''s Nodes, Secrets and Events'
      x-permission: operate
      parameters:
        - $ref: '#/components/parameters/cluster'
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
        - $ref: '#/components/parameters/idempotencyKey'
      responses:
        '200':
          description: 'All identities, after the refresh.'
          content: {application/json: {schema: {$ref: '#/components/schemas/Identities'}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/clusters/{cluster}/identities/check:
    post:
      operationId: checkIdentities
      tags: [Identities]
      summary: Check nodes' passwords
      x-permission: operate
      parameters:
        - $ref: '#/components/parameters/cluster'
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        content: {application/json: {schema: {$ref: '#/components/schemas/CheckRequest'}}}
      responses:
        '202':
          description: 'The identities being checked. Each has `checking` set until its result arrives.'
          content: {application/json: {schema: {$ref: '#/components/schemas/Identities'}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/clusters/{cluster}/identities/{node}:
    get:
      operationId: getIdentity
      tags: [Identities]
      summary: Get an identity
      x-permission: view
      parameters:
        - $ref: '#/components/parameters/cluster'
        - $ref: '#/components/parameters/node'
      responses:
        '200':
          description: The identity.
          content: {application/json: {schema: {$ref: '#/components/schemas/Identity'}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/clusters/{cluster}/identities/{node}/verify:
    post:
      operationId: verifyPassword
      tags: [Identities]
      summary: Compare a password with the node's Secret
      x-permission: administer
      parameters:
        - $ref: '#/components/parameters/cluster'
        - $ref: '#/components/parameters/node'
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/VerifyRequest'}}}
      responses:
        '200':
          description: Whether the password matches.
          content: {application/json: {schema: {$ref: '#/components/schemas/Verification'}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/clusters/{cluster}/identities/{node}/readmit:
    post:
      operationId: readmitNode
      tags: [Identities]
      summary: Readmit a node with the password that it has now
      x-permission: administer
      parameters:
        - $ref: '#/components/parameters/cluster'
        - $ref: '#/components/parameters/node'
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/ReadmitRequest'}}}
      responses:
        '202':
          description: The identity. Its readmission ends as done or failed.
          content: {application/json: {schema: {$ref: '#/components/schemas/Identity'}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/clusters/{cluster}/identities/{node}/enroll:
    post:
      operationId: enrollNode
      tags: [Identities]
      summary: 'Get a node''s enrolled password, or generate one'
      x-permission: administer
      parameters:
        - $ref: '#/components/parameters/cluster'
        - $ref: '#/components/parameters/node'
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        content: {application/json: {schema: {$ref: '#/components/schemas/EnrollRequest'}}}
      responses:
        '200':
          description: The password.
          content: {application/json: {schema: {$ref: '#/components/schemas/NodePassword'}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/clusters/{cluster}/identities/{node}/revoke:
    post:
      operationId: revokePassword
      tags: [Identities]
      summary: Revoke a node's password
      x-permission: administer
      parameters:
        - $ref: '#/components/parameters/cluster'
        - $ref: '#/components/parameters/node'
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/RevokeRequest'}}}
      responses:
        '200':
          description: The identity.
          content: {application/json: {schema: {$ref: '#/components/schemas/Identity'}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/clusters/{cluster}/identities/{node}/forget:
    post:
      operationId: forgetIdentity
      tags: [Identities]
      summary: Free the name of a node that has left the cluster
      x-permission: administer
      parameters:
        - $ref: '#/components/parameters/cluster'
        - $ref: '#/components/parameters/node'
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/ForgetRequest'}}}
      responses:
        '200':
          description: The identity.
          content: {application/json: {schema: {$ref: '#/components/schemas/Identity'}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/clusters/{cluster}/identities/{node}/tickets:
    post:
      operationId: issueTicket
      tags: [Identities]
      summary: 'Issue a ticket with which a machine fetches its password, once'
      x-permission: administer
      parameters:
        - $ref: '#/components/parameters/cluster'
        - $ref: '#/components/parameters/node'
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        content: {application/json: {schema: {$ref: '#/components/schemas/TicketRequest'}}}
      responses:
        '201':
          description: The ticket.
          content: {application/json: {schema: {$ref: '#/components/schemas/Ticket'}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/enrollments:
    post:
      operationId: redeemTicket
      tags: [Identities]
      summary: Redeem a ticket
      security:
        - ticket: []
      responses:
        '200':
          description: The password. It is returned without JSON if the request accepts plain text.
          content: {application/json: {schema: {$ref: '#/components/schemas/NodePassword'}}, text/plain: {schema: {type: string}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/history:
    get:
      operationId: listEvents
      tags: [Events]
      summary: Read the history
      description: >-
        A page also ends after 4 MiB or after scanning 50,000 records, so a short or empty page may have a `next`.
        asyncapi.yaml lists the event types.
      x-permission: view
      parameters:
        - $ref: '#/components/parameters/inCluster'
        - {name: node, in: query, schema: {type: string}, description: A node's name.}
        - $ref: '#/components/parameters/inRollout'
        - $ref: '#/components/parameters/inCampaign'
        - {name: type, in: query, schema: {type: string}, description: 'A type or its first words, like token.granted or token.'}
        - {name: since, in: query, schema: {type: string, format: date-time}, description: Inclusive.}
        - {name: until, in: query, schema: {type: string, format: date-time}, description: Exclusive.}
        - {name: q, in: query, schema: {type: string}, description: 'Words that must all occur, ignoring case, in the message, type or names.'}
        - {name: order, in: query, schema: {type: string, enum: [oldest, newest], default: oldest}, description: Whether the oldest or the newest events come first.}
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/after'
      responses:
        '200':
          description: A page of events.
          content: {application/json: {schema: {$ref: '#/components/schemas/HistoryPage'}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/changes:
    get:
      operationId: streamChanges
      tags: [Events]
      summary: Follow changes as server-sent events
      description: >-
        Sends a snapshot of the state records, then the event `synced`, then every change with no gap. An event's name is a
        type from asyncapi.yaml with its record as the data, or `deleted` with a `type` and `key`. The filter `campaign`
        cannot be combined with the other filters.
      x-permission: view
      parameters:
        - $ref: '#/components/parameters/inCluster'
        - $ref: '#/components/parameters/inRollout'
        - $ref: '#/components/parameters/inCampaign'
      responses:
        '200':
          description: The stream.
          content: {text/event-stream: {schema: {type: string}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/webhooks:
    get:
      operationId: listWebhooks
      tags: [Events]
      summary: List this replica's delivery status for each webhook
      description: >-
        Not available to a caller who is limited by labels.
      x-permission: view
      responses:
        '200':
          description: 'All webhooks, on one page.'
          content: {application/json: {schema: {$ref: '#/components/schemas/WebhookStatusPage'}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/me:
    get:
      operationId: getCaller
      tags: [Access]
      summary: 'Get the caller''s name, role and selector'
      x-permission: identify
      responses:
        '200':
          description: The caller.
          content: {application/json: {schema: {$ref: '#/components/schemas/Me'}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/api-tokens:
    get:
      operationId: listApiTokens
      tags: [Access]
      summary: List API tokens
      x-permission: administer
      responses:
        '200':
          description: 'All API tokens on one page, without their secrets.'
          content: {application/json: {schema: {$ref: '#/components/schemas/ApiTokenPage'}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
    post:
      operationId: createApiToken
      tags: [Access]
      summary: Create an API token
      x-permission: administer
      parameters:
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/ApiTokenRequest'}}}
      responses:
        '201':
          description: 'The token with its secret, which is not shown again.'
          content: {application/json: {schema: {$ref: '#/components/schemas/IssuedApiToken'}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/api-tokens/{name}:
    delete:
      operationId: revokeApiToken
      tags: [Access]
      summary: Revoke an API token and the tokens that it created
      x-permission: administer
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}, description: The token's name.}
        - {name: keepCreated, in: query, schema: {type: boolean, default: false}, description: Keep the tokens that it created valid.}
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
      responses:
        '200':
          description: The revoked token.
          content: {application/json: {schema: {$ref: '#/components/schemas/ApiToken'}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/restore:
    get:
      operationId: reviewRestore
      tags: [Access]
      summary: List what a restore has brought back
      x-permission: administer
      responses:
        '200':
          description: 'Whether a restore waits for confirmation and, if so, the restored work and credentials.'
          content: {application/json: {schema: {$ref: '#/components/schemas/RestoreReview'}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /api/v1/restore/confirm:
    post:
      operationId: confirmRestore
      tags: [Access]
      summary: 'Halt the restored work, and end the suspension'
      x-permission: administer
      parameters:
        - $ref: '#/components/parameters/externalRef'
        - $ref: '#/components/parameters/reason'
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/RestoreConfirmation'}}}
      responses:
        '200':
          description: 'The review afterwards. It is still unconfirmed while `slipway.restore.unconfirmed` is set. With no restore, nothing is changed.'
          content: {application/json: {schema: {$ref: '#/components/schemas/RestoreReview'}}}
        4XX: {$ref: '#/components/responses/Refused'}
        5XX: {$ref: '#/components/responses/Unavailable'}
  /fleetlock/{secret}/v1/pre-reboot:
    post:
      operationId: fleetLockLock
      tags: [FleetLock]
      summary: Ask whether a machine may reboot
      parameters:
        - $ref: '#/components/parameters/fleetLockSecret'
        - $ref: '#/components/parameters/fleetLockProtocol'
      security: []
      requestBody: {$ref: '#/components/requestBodies/FleetLock'}
      responses:
        '200':
          description: 'The machine''s node is drained, and it may reboot.'
        'default': {$ref: '#/components/responses/FleetLockError'}
  /fleetlock/{secret}/v1/steady-state:
    post:
      operationId: fleetLockUnlock
      tags: [FleetLock]
      summary: Release the reboot lock
      parameters:
        - $ref: '#/components/parameters/fleetLockSecret'
        - $ref: '#/components/parameters/fleetLockProtocol'
      security: []
      requestBody: {$ref: '#/components/requestBodies/FleetLock'}
      responses:
        '200':
          description: The machine no longer holds a lock.
        'default': {$ref: '#/components/responses/FleetLockError'}
  /actuator/health/liveness:
    get:
      operationId: getLiveness
      tags: [Operations]
      summary: 'Check that the process is alive, even while it loads its state'
      security: []
      responses:
        '200':
          description: The process is alive.
          content: {application/json: {schema: {type: object, required: [status], properties: {status: {type: string}}}}}
        '503':
          description: The process should be restarted.
          content: {application/json: {schema: {type: object, required: [status], properties: {status: {type: string}}}}}
  /actuator/health/readiness:
    get:
      operationId: getReadiness
      tags: [Operations]
      summary: Check that the gateway has loaded its state
      security: []
      responses:
        '200':
          description: The gateway is ready.
          content: {application/json: {schema: {type: object, required: [status], properties: {status: {type: string}}}}}
        '503':
          description: 'The gateway is still loading, or is stopping.'
          content: {application/json: {schema: {type: object, required: [status], properties: {status: {type: string}}}}}
  /actuator/prometheus:
    get:
      operationId: getMetrics
      tags: [Operations]
      summary: Read the metrics
      description: >-
        Takes the metrics token, or any token that may view and is not limited by labels.
      responses:
        '200':
          description: 'The metrics, in Prometheus''s text format.'
          content: {text/plain: {schema: {type: string}}}
        '4XX': {$ref: '#/components/responses/Refused'}

components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: 'An API token, or a JWT from the OIDC provider.'}
    ticket: {type: http, scheme: bearer, description: A ticket that was issued for a node.}

  parameters:
    cluster:
      name: cluster
      in: path
      required: true
      description: A cluster's name or id.
      schema: {type: string}
    node:
      name: node
      in: path
      required: true
      description: A node's name.
      schema: {type: string}
    rolloutId:
      name: id
      in: path
      required: true
      description: A rollout's id.
      schema: {type: string}
    holdId:
      name: id
      in: path
      required: true
      description: A hold's id.
      schema: {type: string}
    campaign:
      name: campaign
      in: path
      required: true
      description: 'A campaign''s id, or a name, which selects the latest campaign with that name.'
      schema: {type: string}
    freezeId:
      name: id
      in: path
      required: true
      description: A freeze's id, which is its name if it has one.
      schema: {type: string}
    policy:
      name: name
      in: path
      required: true
      description: An upgrade policy's name.
      schema: {type: string}
    dryRun:
      name: dryRun
      in: query
      description: Check the request and say what it would do, but change nothing.
      schema: {type: boolean, default: false}
    inCluster:
      name: cluster
      in: query
      description: Only for the cluster with this name or id.
      schema: {type: string}
    inRollout:
      name: rollout
      in: query
      description: Only for the rollout with this id.
      schema: {type: string}
    inCampaign:
      name: campaign
      in: query
      description: Only for the campaign with this name or id.
      schema: {type: string}
    selector:
      name: selector
      in: query
      description: 'A label selector in kubectl''s syntax, such as `region=eu,tier in (web,api),!canary`.'
      schema: {type: string, maxLength: 2048}
    version:
      name: version
      in: query
      description: 'A kubelet version or its beginning, such as `v1.33`. A cluster matches if any of its nodes does.'
      schema: {type: string}
    role:
      name: role
      in: query
      description: 'A server has etcd, the control plane or both; any other node is a worker.'
      schema: {type: string, enum: [server, etcd, control-plane, worker]}
    zone:
      name: zone
      in: query
      description: The node's zone.
      schema: {type: string}
    ready:
      name: ready
      in: query
      description: Whether the node is Ready.
      schema: {type: boolean}
    cordoned:
      name: cordoned
      in: query
      description: Whether the node is cordoned.
      schema: {type: boolean}
    limit:
      name: limit
      in: query
      description: The maximum number of items on a page.
      schema: {type: integer, minimum: 1, maximum: 5000, default: 500}
    after:
      name: after
      in: query
      description: 'The `next` value of the previous page, from any replica. Send the same filters with it.'
      schema: {type: string}
    externalRef:
      name: externalRef
      in: query
      description: 'Your own reference, such as a ticket number. It is repeated on the events that follow.'
      schema: {type: string, maxLength: 256}
    reason:
      name: reason
      in: query
      description: 'Why you ask. It is repeated as the requester''s reason on the events that follow. It counts as the reason that an installation may require. It does not replace a reason that the body needs, except for a pin or a denial.'
      schema: {type: string, minLength: 1, maxLength: 256}
    idempotencyKey:
      name: Idempotency-Key
      in: header
      description: >-
        For 24 hours, repeating a request with the same caller and key returns the first outcome and starts nothing. A
        different request with that key is refused with `idempotency-key-reused`.
      schema: {type: string, pattern: '^[!-~]{1,255}$'}
    fleetLockSecret:
      name: secret
      in: path
      required: true
      description: The secret of an agent's API token for one cluster.
      schema: {type: string}
    fleetLockProtocol:
      name: fleet-lock-protocol
      in: header
      required: true
      description: Required by the FleetLock protocol.
      schema: {type: string, const: 'true'}

  headers:
    Location: {description: The URL of the resource., schema: {type: string}}

  requestBodies:
    FleetLock:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [client_params]
            properties:
              client_params:
                type: object
                required: [id, group]
                properties:
                  id: {type: string, description: "The node's name, machine id or Zincati id."}
                  group: {type: string, description: Ignored.}

  responses:
    Rollout:
      description: The rollout's current state.
      content: {application/json: {schema: {$ref: '#/components/schemas/RolloutDetail'}}}
    Campaign:
      description: The campaign's current state.
      content: {application/json: {schema: {$ref: '#/components/schemas/CampaignDetail'}}}
    RuleChange:
      description: What was changed, or for a dry run what would be.
      content: {application/json: {schema: {$ref: '#/components/schemas/RuleChange'}}}
    Refused:
      description: |
        Nothing was changed. Act on `reason.code`.
        - 400, 405, 413, 415: the request is malformed, and the message names the field.
        - 401: the token is missing or refused. 403: the caller may not do this. 429: the caller exceeded a rate limit.
        - 404: the object does not exist, or the caller may not see it.
        - 409: the request conflicts with the current state. 410: the work that an idempotency key started is no longer stored.
        - 422: a safety check refused the request. For a start, the response includes the `plan`.
      content: {application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}}
    Unavailable:
      description: |
        The change may or may not have been made. Repeat the request with the same idempotency key.
        - 500: an internal error in the gateway.
        - 503: Kafka or the managed cluster cannot be reached, or the gateway is starting or stopping.
        - 504: no service answered in time.
      content: {application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}}
    FleetLockError:
      description: The machine may not reboot, or the request is wrong. 423 means that it should ask again later.
      content:
        application/json:
          schema:
            type: object
            required: [kind, value]
            properties:
              kind: {type: string, description: A stable name for the error.}
              value: {type: string, description: The error's message.}

  # From here on, this file is generated from the records that are referred to above. See CONTRIBUTING.md.
  schemas:
    Action:
      oneOf:
        - type: object
          properties:
            version: {type: string}
            channel: {type: string}
            image: {type: string}
            type: {const: upgrade}
          required: [type]
        - type: object
          properties: {image: {type: string}, type: {const: restart-service}}
          required: [type]
        - type: object
          properties: {image: {type: string}, type: {const: rotate-certificates}}
          required: [type]
        - type: object
          properties:
            node: {type: string}
            version: {type: string}
            image: {type: string}
            type: {const: revert}
          required: [node, type]
        - type: object
          properties:
            version: {type: string}
            channel: {type: string}
            reboots: {type: boolean}
            type: {const: job}
          required: [reboots, type]
    ActionInput:
      oneOf:
        - type: object
          properties:
            version: {type: string}
            channel: {type: string}
            image: {type: string}
            type: {const: upgrade}
          additionalProperties: false
          required: [type]
        - type: object
          properties: {image: {type: string}, type: {const: restart-service}}
          additionalProperties: false
          required: [type]
        - type: object
          properties: {image: {type: string}, type: {const: rotate-certificates}}
          additionalProperties: false
          required: [type]
        - type: object
          properties:
            node: {type: string}
            version: {type: string}
            image: {type: string}
            type: {const: revert}
          required: [node, type]
          additionalProperties: false
        - type: object
          properties:
            version: {type: string}
            channel: {type: string}
            reboots: {type: boolean}
            type: {const: job}
          additionalProperties: false
          required: [type]
    AddClusterRequest:
      description: 'Adds a cluster, or replaces the credentials of the cluster that already has this name.'
      type: object
      properties:
        name: {type: string}
        kubeconfig: {type: string, description: 'the text of the kubeconfig file'}
        labels: {type: object, additionalProperties: {type: string}}
        policy: {$ref: '#/components/schemas/PolicyPatchInput'}
      required: [name, kubeconfig]
      additionalProperties: false
    AlertGate:
      description: 'A gate that is closed while a matching alert is firing.'
      type: object
      properties:
        url: {type: string, description: 'the URL of Prometheus, or of another server with its query API'}
        selector:
          type: string
          description: 'matches an alert''s labels; absent means all alerts but Watchdog and InfoInhibitor, which fire by design'
        clusterLabel:
          type: string
          description: 'the label that says which cluster an alert is about, for a Prometheus that watches many. Only the alerts in which it has the name of the cluster at hand count'
      required: [url]
    AlertGateInput:
      description: 'A gate that is closed while a matching alert is firing.'
      type: object
      properties:
        url: {type: string, description: 'the URL of Prometheus, or of another server with its query API'}
        selector:
          type: string
          description: 'matches an alert''s labels; absent means all alerts but Watchdog and InfoInhibitor, which fire by design'
        clusterLabel:
          type: string
          description: 'the label that says which cluster an alert is about, for a Prometheus that watches many. Only the alerts in which it has the name of the cluster at hand count'
      required: [url]
      additionalProperties: false
    Amendment:
      description: 'A change to a rollout that was already accepted. A field that is left out stays as it is, and the others apply to every node group.'
      type: object
      properties:
        workerConcurrency: {type: string}
        nodeTimeout: {type: string, format: duration}
        drainTimeout: {type: string, format: duration}
        gateTimeout: {type: string, format: duration}
        evictUnmanaged: {type: boolean}
        deleteEmptyDirData: {type: boolean}
        drainRules:
          type: array
          items: {$ref: '#/components/schemas/DrainRule'}
          description: 'go ahead of the rollout''s own rules'
      required: [drainRules]
    AmendmentInput:
      description: 'A change to a rollout that was already accepted. A field that is left out stays as it is, and the others apply to every node group.'
      type: object
      properties:
        workerConcurrency: {type: [string, integer]}
        nodeTimeout: {type: string, format: duration}
        drainTimeout: {type: string, format: duration}
        gateTimeout: {type: string, format: duration}
        evictUnmanaged: {type: boolean}
        deleteEmptyDirData: {type: boolean}
        drainRules:
          type: array
          items: {$ref: '#/components/schemas/DrainRuleInput'}
          description: 'go ahead of the rollout''s own rules'
      additionalProperties: false
    ApiToken:
      description: 'A named API token, without its secret. A revoked token stays stored, so that its name is never reused.'
      type: object
      properties:
        name: {type: string}
        role: {type: string, enum: [viewer, operator, admin, agent]}
        selector:
          type: string
          description: 'the clusters that the token gives access to; empty means all'
        clusterId:
          type: string
          description: 'present if this is the token in that cluster''s FleetLock URL, which works nowhere else'
        createdBy: {type: string}
        createdAt: {type: string, format: date-time}
        expiresAt: {type: string, format: date-time}
        revokedBy: {type: string}
        revokedAt: {type: string, format: date-time}
      required: [name, role, selector, createdBy, createdAt]
    ApiTokenPage:
      description: 'A list, or one page of it.'
      type: object
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/ApiToken'}}
        next:
          type: string
          description: 'the value to send as `after` for the next page; absent on the last page'
      required: [items]
    ApiTokenRequest:
      description: 'Requests a new API token.'
      type: object
      properties:
        name: {type: string}
        role: {type: string, enum: [viewer, operator, admin, agent]}
        selector: {type: string, description: 'limits the token to the clusters with these labels'}
        cluster:
          type: string
          description: 'makes it the token of this cluster''s FleetLock URL; only for the role `agent`'
        expiresIn:
          type: string
          format: duration
          description: 'the token''s lifetime. If absent, it expires when the caller''s own token does, which may be never'
      required: [name, role]
      additionalProperties: false
    Blocker:
      description: 'Something that is stuck, because it needs an operator or has waited for longer than is normal.'
      type: object
      properties:
        rolloutId: {type: string}
        node: {type: string}
        step:
          type: string
          enum: [cordon, pre-hooks, drain, act, verify, post-hooks, held, closing, closed, unknown]
          description: 'the step of the node''s drain token, or the step at which the node failed'
        since: {type: string, format: date-time}
        reason: {$ref: '#/components/schemas/Reason'}
        command:
          type: string
          description: 'the arguments of the `slipway` command that would help most; absent if the remedy lies outside Slipway'
      required: [reason]
    Campaign:
      description: 'One action over many clusters. Each cluster has a `CampaignMember` record, which a transaction writes before this one.'
      type: object
      properties:
        id: {type: string}
        spec: {$ref: '#/components/schemas/CampaignSpec'}
        requester: {$ref: '#/components/schemas/Requester'}
        state:
          type: string
          enum: [running, paused, halted, aborting, aborted, succeeded, failed, expired]
        cause:
          $ref: '#/components/schemas/Reason'
          description: 'why the campaign is paused or halted, or did not succeed'
        waiting:
          $ref: '#/components/schemas/Wait'
          description: 'what keeps the next cluster from starting, other than a concurrency limit that the campaign''s own clusters fill'
        waves: {type: array, items: {$ref: '#/components/schemas/CampaignWaveState'}}
        progress: {$ref: '#/components/schemas/CampaignProgress'}
        targets: {type: array, items: {type: string}, description: 'the target versions of its clusters'}
        releases:
          type: array
          items: {type: string}
          description: 'all versions that it installs, including the intermediate ones of upgrade paths'
        createdAt: {type: string, format: date-time}
        expiresAt: {type: string, format: date-time}
        finishedAt: {type: string, format: date-time}
        revision: {type: integer, description: 'grows with each change to this record'}
        nextActions:
          type: array
          items: {$ref: '#/components/schemas/NextAction'}
          description: 'what an operator can do about the campaign as a whole and its waves'
        disruption:
          $ref: '#/components/schemas/DisruptionTotals'
          description: 'the sum of its clusters'' disruption reports; absent until there is one'
        amendment:
          $ref: '#/components/schemas/CampaignAmendment'
          description: 'what operators have changed since it was accepted. It applies on top of `spec`'
      required: [id, spec, requester, state, waves, progress, targets, releases, createdAt, expiresAt, revision]
    CampaignAmendment:
      description: 'A change to a campaign that was already accepted. A field that is left out stays as it is.'
      type: object
      properties:
        rollout:
          $ref: '#/components/schemas/Amendment'
          description: 'applies to the campaign''s unfinished rollouts, and to those that it starts later'
        concurrency: {type: string}
        maxFailures: {type: integer}
        patience: {type: string, format: duration}
    CampaignAmendmentInput:
      description: 'A change to a campaign that was already accepted. A field that is left out stays as it is.'
      type: object
      properties:
        rollout:
          $ref: '#/components/schemas/AmendmentInput'
          description: 'applies to the campaign''s unfinished rollouts, and to those that it starts later'
        concurrency: {type: [string, integer]}
        maxFailures: {type: integer}
        patience: {type: string, format: duration}
      additionalProperties: false
    CampaignControlRequest:
      description: 'The body of a request to control a campaign. The route names the control, and each control takes only its own fields.'
      type: object
      properties:
        cluster:
          type: string
          description: 'the cluster to skip or retry, by name or id. A retry with none takes every failed cluster'
        wave: {type: string, description: 'the wave to approve; absent means the one that waits now'}
        reason: {type: string, description: 'the operator''s reason, for the history'}
      additionalProperties: false
    CampaignDetail:
      description: 'A campaign with its clusters, in the order in which they start.'
      type: object
      properties:
        campaign: {$ref: '#/components/schemas/Campaign'}
        members: {type: array, items: {$ref: '#/components/schemas/CampaignMember'}}
      required: [campaign, members]
    CampaignMember:
      description: 'One cluster''s part in a campaign.'
      type: object
      properties:
        campaignId: {type: string}
        clusterId: {type: string}
        clusterName: {type: string}
        labels:
          type: object
          additionalProperties: {type: string}
          description: 'the labels that the campaign''s concurrency limits use, as they were at its start'
        wave: {type: string, description: 'absent for a cluster that was up to date at the start'}
        turn:
          type: integer
          description: 'the cluster''s position in the campaign''s order, starting at 1'
        version:
          type: string
          description: 'the target version from the channel or the spec, if the action has one'
        state:
          type: string
          enum: [pending, straggling, active, soaking, succeeded, up-to-date, failed, skipped, missed]
        rolloutId: {type: string, description: 'the cluster''s latest rollout in this campaign'}
        note:
          $ref: '#/components/schemas/Wait'
          description: 'why the cluster failed, is straggling or was left out, or what it waits for while it is active or soaking'
        unready:
          type: integer
          description: 'how many nodes were not Ready before the cluster started. The soak tolerates the same number'
        hasFailed:
          type: boolean
          description: 'whether the cluster has ever failed. Only a successful attempt makes up for that'
        startedAt: {type: string, format: date-time, description: 'when the first attempt began'}
        since: {type: string, format: date-time, description: 'when the cluster entered its current state'}
        nextActions:
          type: array
          items: {$ref: '#/components/schemas/NextAction'}
          description: 'what an operator can do about this cluster'
        disruption:
          type: object
          additionalProperties: {$ref: '#/components/schemas/DisruptionTotals'}
          description: 'by rollout id, what each of its rollouts in this campaign had done to the workloads when it ended or paused'
      required: [campaignId, clusterId, clusterName, labels, turn, state, unready, hasFailed, since]
    CampaignPage:
      description: 'A list, or one page of it.'
      type: object
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Campaign'}}
        next:
          type: string
          description: 'the value to send as `after` for the next page; absent on the last page'
      required: [items]
    CampaignPlan:
      description: 'What a campaign would do if it started now. The plan uses only the inventory, and each cluster gets a full preflight when it starts.'
      type: object
      properties:
        waves: {type: array, items: {$ref: '#/components/schemas/CampaignPlanPlannedWave'}}
        upToDate:
          type: array
          items: {type: string}
          description: 'the names of the selected clusters that need no work'
        findings: {type: array, items: {$ref: '#/components/schemas/Finding'}}
        targets: {type: array, items: {type: string}, description: 'the target versions of its clusters'}
        fingerprint:
          type: string
          description: 'a hash of the clusters that have work, their versions, the decisions that follow from their labels, and which of them are in the first wave'
      required: [waves, upToDate, findings, targets, fingerprint]
    CampaignPlanEntry:
      description: 'One cluster of a wave.'
      type: object
      properties:
        name: {type: string}
        from: {type: string, description: 'the oldest version on its nodes'}
        to: {type: string}
        waitsFor:
          type: string
          pattern: '^[a-z][a-z0-9-]*$'
          description: 'why the cluster could not start now, such as being unreachable or outside its maintenance window'
      required: [name]
    CampaignPlanPlannedWave:
      description: 'One wave, with its clusters in the order in which they would start.'
      type: object
      properties:
        name: {type: string}
        canary: {type: boolean}
        soak: {type: string, format: duration}
        approval: {type: boolean}
        clusters: {type: array, items: {$ref: '#/components/schemas/CampaignPlanEntry'}}
      required: [name, canary, soak, approval, clusters]
    CampaignProgress:
      description: 'How many of the campaign''s clusters are in each state.'
      type: object
      properties:
        total: {type: integer}
        pending: {type: integer}
        straggling: {type: integer}
        active: {type: integer}
        soaking: {type: integer}
        succeeded: {type: integer}
        upToDate: {type: integer}
        failed: {type: integer}
        skipped: {type: integer}
        missed: {type: integer}
        withSkippedNodes:
          type: integer
          description: 'how many of those that succeeded have nodes that were skipped'
      required: [total, pending, straggling, active, soaking, succeeded, upToDate, failed, skipped, missed]
    CampaignRequest:
      description: 'Requests a campaign''s plan, or starts the campaign.'
      type: object
      properties:
        spec: {$ref: '#/components/schemas/CampaignSpecInput'}
        again:
          type: boolean
          description: 'whether to run a named spec even though a campaign with the same spec has finished'
        fingerprint:
          type: string
          description: 'the fingerprint of an earlier plan. The start is refused if the clusters, their versions or the first wave have changed since'
      required: [spec]
      additionalProperties: false
    CampaignSpec:
      description: 'What a campaign is asked to do. Once it is accepted, only a `CampaignAmendment` changes it. Only `rollout` is required.'
      type: object
      properties:
        name:
          type: string
          description: 'makes the request idempotent, so that the same input again does nothing'
        clusters: {type: string}
        clusterNames:
          type: array
          items: {type: string}
          description: 'if present, the campaign takes only the clusters with these names, which must also match ` clusters`'
        rollout:
          $ref: '#/components/schemas/RolloutSpec'
          description: 'the rollout that each cluster gets'
        versions:
          type: array
          items: {type: string}
          description: 'for an upgrade to an exact version, the version for the other distribution'
        canary:
          $ref: '#/components/schemas/Wave'
          description: 'the first wave. With neither a size nor a selector, it is the fewest clusters that cover the variety of the campaign''s clusters'
        skipCanary: {type: boolean}
        waves:
          type: array
          items: {$ref: '#/components/schemas/Wave'}
          description: 'the waves after the canary. Clusters that belong to none go last, in a wave of their own'
        concurrency: {type: string, description: 'how many clusters may be in progress at once'}
        concurrencyPerLabel:
          type: object
          additionalProperties: {type: integer}
          description: 'for each label key, how many clusters with the same value may be in progress at once'
        soak:
          type: string
          format: duration
          description: 'how long a cluster must stay healthy after its rollout before it counts as done'
        maxFailures:
          type: integer
          description: 'how many clusters may fail before the campaign halts. A failure in the canary always halts it'
        patience:
          type: string
          format: duration
          description: 'the timeout after which a started cluster fails if it is unreachable, or unhealthy during its soak'
        expiresAfter:
          type: string
          format: duration
          description: 'how long after the campaign''s start clusters may still start'
      required: [clusters, rollout, versions, canary, skipCanary, waves, concurrency, concurrencyPerLabel, soak, maxFailures, patience, expiresAfter]
    CampaignSpecInput:
      description: 'What a campaign is asked to do. Once it is accepted, only a `CampaignAmendment` changes it. Only `rollout` is required.'
      type: object
      properties:
        name:
          type: string
          description: 'makes the request idempotent, so that the same input again does nothing'
        clusters: {type: string}
        clusterNames:
          type: array
          items: {type: string}
          description: 'if present, the campaign takes only the clusters with these names, which must also match ` clusters`'
        rollout:
          $ref: '#/components/schemas/RolloutSpecInput'
          description: 'the rollout that each cluster gets'
        versions:
          type: array
          items: {type: string}
          description: 'for an upgrade to an exact version, the version for the other distribution'
        canary:
          $ref: '#/components/schemas/WaveInput'
          description: 'the first wave. With neither a size nor a selector, it is the fewest clusters that cover the variety of the campaign''s clusters'
        skipCanary: {type: boolean}
        waves:
          type: array
          items: {$ref: '#/components/schemas/WaveInput'}
          description: 'the waves after the canary. Clusters that belong to none go last, in a wave of their own'
        concurrency: {type: [string, integer], description: 'how many clusters may be in progress at once'}
        concurrencyPerLabel:
          type: object
          additionalProperties: {type: integer}
          description: 'for each label key, how many clusters with the same value may be in progress at once'
        soak:
          type: string
          format: duration
          description: 'how long a cluster must stay healthy after its rollout before it counts as done'
        maxFailures:
          type: integer
          description: 'how many clusters may fail before the campaign halts. A failure in the canary always halts it'
        patience:
          type: string
          format: duration
          description: 'the timeout after which a started cluster fails if it is unreachable, or unhealthy during its soak'
        expiresAfter:
          type: string
          format: duration
          description: 'how long after the campaign''s start clusters may still start'
      required: [rollout]
      additionalProperties: false
    CampaignStart:
      description: 'The response to starting a campaign.'
      type: object
      properties:
        message: {type: string}
        plan:
          $ref: '#/components/schemas/CampaignPlan'
          description: 'absent if an earlier campaign already covers the request'
        campaign:
          $ref: '#/components/schemas/Campaign'
          description: 'the new campaign or that earlier one; absent if there was nothing to do'
      required: [message]
    CampaignWaveState:
      description: 'The progress of one wave.'
      type: object
      properties:
        name: {type: string}
        canary: {type: boolean}
        size: {type: integer}
        soak: {type: string, format: duration}
        approval: {type: boolean}
        approvedBy: {type: string}
        startedAt: {type: string, format: date-time}
        finishedAt:
          type: string
          format: date-time
          description: 'when the next wave became free to start. This wave''s stragglers may still run later'
      required: [name, canary, size, soak, approval]
    CheckRequest:
      description: 'Requests a check of nodes'' passwords or hosts.'
      type: object
      properties:
        nodes: {type: array, items: {type: string}, description: 'the nodes to check; empty means all'}
        image:
          type: string
          description: 'an image with `sh` and `chroot`, to use instead of one that is already on the node'
      additionalProperties: false
    Cluster:
      description: 'A managed cluster. It is published in one transaction with the `Node` records that changed.'
      type: object
      properties:
        id: {type: string, description: 'the UID of its `kube-system` Namespace'}
        name: {type: string}
        server: {type: string, description: 'the API server''s address'}
        labels: {type: object, additionalProperties: {type: string}}
        policy: {$ref: '#/components/schemas/Policy'}
        nodes: {$ref: '#/components/schemas/NodeSummary'}
        problem:
          $ref: '#/components/schemas/Wait'
          description: 'why its Nodes cannot be watched now, in which case their records are stale'
        addedAt: {type: string, format: date-time}
        revision:
          type: integer
          description: 'grows by one with each change to the cluster or any of its nodes, and does not restart if the cluster is added again'
        platform:
          $ref: '#/components/schemas/Platform'
          description: 'absent in a record of an earlier release, until the cluster next changes'
        tokenWarning:
          $ref: '#/components/schemas/Reason'
          description: 'why the short-lived ServiceAccount token that Slipway holds was not renewed when it was due'
      required: [id, name, server, labels, policy, nodes, addedAt, revision]
    ClusterPage:
      description: 'A list, or one page of it.'
      type: object
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Cluster'}}
        next:
          type: string
          description: 'the value to send as `after` for the next page; absent on the last page'
      required: [items]
    ClusterReadiness:
      description: 'What the full preflight says about one cluster.'
      type: object
      properties:
        cluster: {type: string}
        state: {type: string, enum: [ready, up-to-date, refused, unchecked]}
        target: {type: string, description: 'the version that it would get, if that is known'}
        blockers:
          type: array
          items: {$ref: '#/components/schemas/Reason'}
          description: 'why it would be refused, or why it could not be checked'
        warnings: {type: integer}
      required: [cluster, state, blockers, warnings]
    ClusterStatus:
      description: 'What is in progress or stuck in one cluster.'
      type: object
      properties:
        cluster: {$ref: '#/components/schemas/Cluster'}
        stuck:
          type: array
          items: {$ref: '#/components/schemas/Blocker'}
          description: 'what needs an operator, derived from the other fields'
        rollouts:
          type: array
          items: {$ref: '#/components/schemas/Rollout'}
          description: 'the unfinished rollouts, oldest first'
        failed:
          type: array
          items: {$ref: '#/components/schemas/RolloutNode'}
          description: 'the nodes of those rollouts that wait for a retry or a skip'
        holds:
          type: array
          items: {$ref: '#/components/schemas/Hold'}
          description: 'the unfinished holds, oldest first'
        tokens:
          type: array
          items: {$ref: '#/components/schemas/Token'}
          description: 'all open drain tokens'
        unavailable:
          type: array
          items: {$ref: '#/components/schemas/Node'}
          description: 'the nodes that are unhealthy or cordoned and have no drain token'
        lease:
          $ref: '#/components/schemas/HeldLease'
          description: 'absent unless this installation holds the cluster lease now'
        plans:
          $ref: '#/components/schemas/PlanWatch'
          description: 'present if Slipway runs the cluster''s system-upgrade-controller Plans'
        outdated:
          $ref: '#/components/schemas/Reason'
          description: 'present if a later release wrote one of these state records, so that an older version of it is shown, or none'
        blockedDrains:
          type: array
          items: {$ref: '#/components/schemas/Blocker'}
          description: 'the drains that a PodDisruptionBudget holds now. Healthy rollouts wait like this too, so such a drain moves to `stuck` only after five minutes'
        findings:
          type: array
          items: {$ref: '#/components/schemas/Reason'}
          description: 'what deserves a look although no work is stuck, such as mixed versions or a fleet freeze'
      required: [cluster, stuck, rollouts, failed, holds, tokens, unavailable]
    ClusterStatusPage:
      description: 'A list, or one page of it.'
      type: object
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/ClusterStatus'}}
        next:
          type: string
          description: 'the value to send as `after` for the next page; absent on the last page'
      required: [items]
    ClusterVersions:
      description: 'One cluster''s line in the version report.'
      type: object
      properties:
        cluster: {type: string}
        versions:
          type: object
          additionalProperties: {type: integer}
          description: 'how many nodes report each version'
        lastKnown:
          type: boolean
          description: 'whether the cluster is unreachable, so that its figures may be out of date'
        policy: {type: string, description: 'the name of its upgrade policy'}
        target: {type: string, description: 'the newest release that the policy allows it'}
        endOfLife:
          type: string
          description: 'when the support of its oldest minor ends, if that is known'
        certificateExpiresAt:
          type: string
          format: date-time
          description: 'that of the API server to which Slipway last connected'
        findings:
          type: array
          items: {$ref: '#/components/schemas/Reason'}
          description: 'whether it is behind its policy, pinned, on mixed versions, on a denied version, past its end of life or near a certificate''s expiry'
      required: [cluster, versions, lastKnown, findings]
    ClusterVersionsPage:
      description: 'A list, or one page of it.'
      type: object
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/ClusterVersions'}}
        next:
          type: string
          description: 'the value to send as `after` for the next page; absent on the last page'
      required: [items]
    ComponentOption:
      description: 'A flag or a feature gate that a node passes to one of its components, as with `kubelet-arg`. Its value is left out, because it may be a secret.'
      type: object
      properties:
        component: {type: string, description: 'such as `kubelet`, `kube-apiserver` or `etcd`'}
        name: {type: string, description: 'without leading dashes'}
        featureGate: {type: boolean}
      required: [component, name, featureGate]
    ConditionGate:
      description: 'A gate that requires a status condition on some objects, of which at least one must exist.'
      type: object
      properties:
        resource:
          type: string
          description: 'the resource as kubectl takes it, such as `nodes`, `deployments.apps` or ` certificates.cert-manager.io`'
        namespace: {type: string}
        name:
          type: string
          description: 'absent means all objects that match the namespace and the selector'
        selector: {type: string}
        condition: {type: string}
        status: {type: string, description: 'absent means `True`'}
      required: [resource, condition]
    ConditionGateInput:
      description: 'A gate that requires a status condition on some objects, of which at least one must exist.'
      type: object
      properties:
        resource:
          type: string
          description: 'the resource as kubectl takes it, such as `nodes`, `deployments.apps` or ` certificates.cert-manager.io`'
        namespace: {type: string}
        name:
          type: string
          description: 'absent means all objects that match the namespace and the selector'
        selector: {type: string}
        condition: {type: string}
        status: {type: string, description: 'absent means `True`'}
      required: [resource, condition]
      additionalProperties: false
    Container:
      description: 'A user''s container, which has the node''s file system at `/host`. The object fields have the same form as their namesakes in Kubernetes.'
      type: object
      properties:
        image:
          type: string
          description: 'the action''s version becomes its tag, unless it has a tag or digest. An upgrade may leave it out'
        command: {type: array, items: {type: string}}
        args: {type: array, items: {type: string}}
        env: {type: array, items: {$ref: '#/components/schemas/ContainerVariable'}}
        envFrom: {type: array, items: {type: object}}
        volumes: {type: array, items: {$ref: '#/components/schemas/ContainerHostVolume'}}
        securityContext:
          type: object
          description: 'replaces the default, which is privileged for the main container and empty for `prepare`'
      required: [command, args, env, envFrom, volumes]
    ContainerHostVolume:
      description: 'A path on the host, and where it is mounted in the container.'
      type: object
      properties: {source: {type: string}, destination: {type: string}}
      required: [source, destination]
    ContainerHostVolumeInput:
      description: 'A path on the host, and where it is mounted in the container.'
      type: object
      properties: {source: {type: string}, destination: {type: string}}
      required: [source, destination]
      additionalProperties: false
    ContainerInput:
      description: 'A user''s container, which has the node''s file system at `/host`. The object fields have the same form as their namesakes in Kubernetes.'
      type: object
      properties:
        image:
          type: string
          description: 'the action''s version becomes its tag, unless it has a tag or digest. An upgrade may leave it out'
        command: {type: array, items: {type: string}}
        args: {type: array, items: {type: string}}
        env: {type: array, items: {$ref: '#/components/schemas/ContainerVariableInput'}}
        envFrom: {type: array, items: {type: object}}
        volumes: {type: array, items: {$ref: '#/components/schemas/ContainerHostVolumeInput'}}
        securityContext:
          type: object
          description: 'replaces the default, which is privileged for the main container and empty for `prepare`'
      additionalProperties: false
    ContainerVariable:
      type: object
      properties: {name: {type: string}, value: {type: string}, valueFrom: {type: object}}
      required: [name]
    ContainerVariableInput:
      type: object
      properties: {name: {type: string}, value: {type: string}, valueFrom: {type: object}}
      required: [name]
      additionalProperties: false
    ControlRequest:
      description: 'The body of a request to control a rollout. The route names the control, and each control takes only its own fields.'
      type: object
      properties:
        node:
          type: string
          description: 'the node that the control is for. A retry with none takes every failed node, and an approval the next'
        hook: {type: string, description: 'the hook to approve or reject'}
        pod:
          type: string
          description: 'the pod to delete despite its PodDisruptionBudget, as `namespace/name`'
        check: {type: string, pattern: '^[a-z][a-z0-9-]*$', description: 'the check to waive'}
        reason: {type: string, description: 'the operator''s reason, for the history'}
      additionalProperties: false
    DeniedVersion:
      description: 'A version that no rollout may install, whatever it waives.'
      type: object
      properties:
        version:
          type: string
          description: 'without a distribution''s suffix, it covers every release of that Kubernetes version'
        reason: {type: string}
        requester: {$ref: '#/components/schemas/Requester'}
        deniedAt: {type: string, format: date-time}
      required: [version, reason, requester, deniedAt]
    Disruption:
      description: 'A rollout''s disruption report.'
      type: object
      properties:
        totals:
          $ref: '#/components/schemas/DisruptionTotals'
          description: 'these cover all workloads, whether or not they are listed'
        workloads:
          type: array
          items: {$ref: '#/components/schemas/WorkloadDisruption'}
          description: 'the worst first. Until the rollout ends, only those with an outage are listed'
        truncated:
          type: boolean
          description: 'whether further workloads would be listed if there were room'
      required: [totals, workloads, truncated]
    DisruptionTotals:
      description: 'What one rollout, or several together, did to the workloads.'
      type: object
      properties:
        outages:
          type: integer
          description: 'how often a workload lost its last ready pod on a node that the rollout had out of service'
        ongoing:
          type: integer
          description: 'how many of those outages had not ended when they were last observed'
        downtime:
          type: string
          format: duration
          description: 'the time without a ready pod, summed over the workloads'
        pods:
          type: integer
          description: 'how many pods were moved. A replacement that is moved again does not count again'
        evictions: {type: integer}
        unobserved:
          type: string
          format: duration
          description: 'for how long the pods were not watched while a node was out or an outage was ongoing. Outages and evictions in that time may be missing'
      required: [outages, ongoing, downtime, pods, evictions, unobserved]
    DrainForecast:
      description: 'What one node''s drain would do.'
      type: object
      properties:
        evictions: {type: integer}
        pods:
          type: array
          items: {type: string}
          description: 'the pods that would be evicted, each as `namespace/name`. Only a preview lists them, and a very large preview omits some'
        blockedBy:
          type: string
          pattern: '^[a-z][a-z0-9-]*$'
          description: 'the code of the check that would block or delay the drain'
        autoBatch:
          type: integer
          description: 'with a worker concurrency of `auto`, the workers of a stage that have the same number would go together. It is forecast only for a rollout''s first workers'
        outages: {type: integer, description: 'how many workloads it would leave without a ready pod'}
        down:
          type: array
          items: {$ref: '#/components/schemas/ExpectedOutage'}
          description: 'those workloads. A plan lists at most 100, over all of its nodes'
      required: [evictions, pods]
    DrainOptions:
      description: 'How a node is drained. Every field is optional.'
      type: object
      properties:
        enabled: {type: boolean, description: 'whether to drain at all. The node is cordoned either way'}
        timeout:
          type: string
          format: duration
          description: 'how long one node''s drain may take before the rollout pauses'
        evictUnmanaged:
          type: boolean
          description: 'whether to evict pods that no controller would recreate. Otherwise they block the drain'
        protectEmptyDir:
          type: boolean
          description: 'whether every pod with an emptyDir volume blocks the drain, with no exemptions'
        deleteEmptyDirData:
          type: boolean
          description: 'whether every pod with an emptyDir volume may be evicted. With neither option, such a pod blocks unless it is in kube-system, the volume is in memory, or it is annotated as safe to evict. If this field is absent, an explicit `protectEmptyDir: false` turns it on'
        protectDaemonSets:
          type: boolean
          description: 'whether DaemonSet pods block the drain. Otherwise they are ignored'
        disableEviction:
          type: boolean
          description: 'whether to delete pods directly, bypassing their PodDisruptionBudgets'
        gracePeriod:
          type: string
          format: duration
          description: 'overrides each pod''s termination grace period'
        skipWaitAfter:
          type: string
          format: duration
          description: 'how long to wait for a terminating pod after its grace period has ended'
        podSelector: {type: string, description: 'limits the drain to the matching pods'}
        rules:
          type: array
          items: {$ref: '#/components/schemas/DrainRule'}
          description: 'exceptions for particular pods. The first rule that matches a pod applies'
        surge:
          type: boolean
          description: 'whether a Deployment that cannot spare a pod gets its replacement before the eviction. Absent means true'
      required: [enabled, timeout, evictUnmanaged, protectEmptyDir, protectDaemonSets, disableEviction, rules]
    DrainOptionsInput:
      description: 'How a node is drained. Every field is optional.'
      type: object
      properties:
        enabled: {type: boolean, description: 'whether to drain at all. The node is cordoned either way'}
        timeout:
          type: string
          format: duration
          description: 'how long one node''s drain may take before the rollout pauses'
        evictUnmanaged:
          type: boolean
          description: 'whether to evict pods that no controller would recreate. Otherwise they block the drain'
        protectEmptyDir:
          type: boolean
          description: 'whether every pod with an emptyDir volume blocks the drain, with no exemptions'
        deleteEmptyDirData:
          type: boolean
          description: 'whether every pod with an emptyDir volume may be evicted. With neither option, such a pod blocks unless it is in kube-system, the volume is in memory, or it is annotated as safe to evict. If this field is absent, an explicit `protectEmptyDir: false` turns it on'
        protectDaemonSets:
          type: boolean
          description: 'whether DaemonSet pods block the drain. Otherwise they are ignored'
        disableEviction:
          type: boolean
          description: 'whether to delete pods directly, bypassing their PodDisruptionBudgets'
        gracePeriod:
          type: string
          format: duration
          description: 'overrides each pod''s termination grace period'
        skipWaitAfter:
          type: string
          format: duration
          description: 'how long to wait for a terminating pod after its grace period has ended'
        podSelector: {type: string, description: 'limits the drain to the matching pods'}
        rules:
          type: array
          items: {$ref: '#/components/schemas/DrainRuleInput'}
          description: 'exceptions for particular pods. The first rule that matches a pod applies'
        surge:
          type: boolean
          description: 'whether a Deployment that cannot spare a pod gets its replacement before the eviction. Absent means true'
      additionalProperties: false
    DrainRule:
      description: 'What a drain does with the matching pods, regardless of their own annotation.'
      type: object
      properties:
        action: {type: string, enum: [evict, leave, wait, delete]}
        namespace: {type: string, description: 'absent means any namespace'}
        selector: {type: string, description: 'absent means any labels'}
        pod: {type: string, description: 'the name of a single pod'}
      required: [action]
    DrainRuleInput:
      description: 'What a drain does with the matching pods, regardless of their own annotation.'
      type: object
      properties:
        action: {type: string, enum: [evict, leave, wait, delete]}
        namespace: {type: string, description: 'absent means any namespace'}
        selector: {type: string, description: 'absent means any labels'}
        pod: {type: string, description: 'the name of a single pod'}
      required: [action]
      additionalProperties: false
    EnrollRequest:
      description: 'Requests a node''s password, which is generated on the first request.'
      type: object
      properties:
        rotate: {type: boolean, description: 'whether to generate a new password'}
        withNodeId:
          type: boolean
          description: 'whether the machine will run with `--with-node-id`, and so needs an id as well'
      additionalProperties: false
    Enrollment:
      description: 'Shows that Slipway stores a node''s password.'
      type: object
      properties:
        since: {type: string, format: date-time, description: 'when the password was generated or revoked'}
        revoked: {type: boolean}
        nodeId: {type: string, description: 'the id for a machine that runs with `--with-node-id`'}
      required: [since, revoked]
    ExemptionRequest:
      description: 'Lets one rollout through a fleet freeze.'
      type: object
      properties: {rollout: {type: string}, reason: {type: string}}
      required: [rollout, reason]
      additionalProperties: false
    ExpectedOutage:
      description: 'A workload that a drain would leave without a ready pod.'
      type: object
      properties:
        workload: {$ref: '#/components/schemas/ObjectRef'}
        why:
          type: string
          description: 'why the outage cannot be avoided, as a clause in which "it" is the workload'
        remedy: {type: string}
      required: [workload, why, remedy]
    Finding:
      description: 'One result of the preflight checks. The reason''s code is the name of the check.'
      type: object
      properties:
        severity: {type: string, enum: [blocker, waived, warning]}
        reason: {$ref: '#/components/schemas/Reason'}
      required: [severity, reason]
    FleetFreeze:
      description: 'A freeze on the clusters that match a selector. No node of theirs starts, and one that has not reached its drain returns to service.'
      type: object
      properties:
        id: {type: string}
        spec: {$ref: '#/components/schemas/FreezeSpec'}
        requester: {$ref: '#/components/schemas/Requester'}
        createdAt: {type: string, format: date-time}
        exemptions:
          type: array
          items: {$ref: '#/components/schemas/FleetFreezeExemption'}
          description: 'the rollouts that an admin has let through'
        lifted:
          $ref: '#/components/schemas/FleetFreezeLifted'
          description: 'present once someone has ended it early'
      required: [id, spec, requester, createdAt, exemptions]
    FleetFreezeExemption:
      type: object
      properties:
        rolloutId: {type: string}
        by: {$ref: '#/components/schemas/Requester'}
        reason: {type: string}
        at: {type: string, format: date-time}
      required: [rolloutId, by, reason, at]
    FleetFreezeLifted:
      type: object
      properties:
        by: {$ref: '#/components/schemas/Requester'}
        reason: {type: string}
        at: {type: string, format: date-time}
      required: [by, at]
    FleetRules:
      description: 'The rules that bind all work in an installation, and the slots that are taken under its limits.'
      type: object
      properties:
        freezes:
          type: array
          items: {$ref: '#/components/schemas/FleetFreeze'}
          description: 'includes those that have ended recently'
        deniedVersions: {type: array, items: {$ref: '#/components/schemas/DeniedVersion'}}
        settings: {$ref: '#/components/schemas/FleetSettings'}
        slots: {type: array, items: {$ref: '#/components/schemas/Slot'}}
      required: [freezes, deniedVersions, settings, slots]
    FleetSettings:
      description: 'What the installation requires of all work, whoever starts it.'
      type: object
      properties:
        concurrencyPerLabel:
          type: object
          additionalProperties: {type: integer}
          description: 'for each label key, how many clusters with the same value may be worked on at once'
        requireReason:
          type: boolean
          description: 'whether starting, changing or continuing work needs a reason'
        requireApproval:
          type: boolean
          description: 'whether each rollout and campaign waits for the approval of someone other than its requester'
        endOfLife:
          type: object
          additionalProperties: {type: string}
          description: 'by minor, such as `v1.35`, the dates that replace those of the Kubernetes project'
      required: [concurrencyPerLabel, requireReason, requireApproval, endOfLife]
    FleetSettingsInput:
      description: 'What the installation requires of all work, whoever starts it.'
      type: object
      properties:
        concurrencyPerLabel:
          type: object
          additionalProperties: {type: integer}
          description: 'for each label key, how many clusters with the same value may be worked on at once'
        requireReason:
          type: boolean
          description: 'whether starting, changing or continuing work needs a reason'
        requireApproval:
          type: boolean
          description: 'whether each rollout and campaign waits for the approval of someone other than its requester'
        endOfLife:
          type: object
          additionalProperties: {type: string}
          description: 'by minor, such as `v1.35`, the dates that replace those of the Kubernetes project'
      additionalProperties: false
    ForgetRequest:
      description: 'Frees the name of a node that has left the cluster.'
      type: object
      properties: {reason: {type: string, description: 'the operator''s reason, for the history'}}
      required: [reason]
      additionalProperties: false
    Freeze:
      description: 'A range of whole days on which no node starts, even within a maintenance window.'
      type: object
      properties:
        from: {type: string}
        to: {type: string, description: 'the last day; defaults to the first'}
        timeZone: {type: string, description: 'defaults to UTC'}
        reason: {type: string}
      required: [from, to, timeZone]
    FreezeInput:
      description: 'A range of whole days on which no node starts, even within a maintenance window.'
      type: object
      properties:
        from: {type: string}
        to: {type: string, description: 'the last day; defaults to the first'}
        timeZone: {type: string, description: 'defaults to UTC'}
        reason: {type: string}
      required: [from]
      additionalProperties: false
    FreezeSpec:
      description: 'What a fleet freeze is asked to stop. Only `reason` is required.'
      type: object
      properties:
        name: {type: string, description: 'becomes the freeze''s id, and makes the request idempotent'}
        clusters:
          type: string
          description: 'matched against each cluster''s labels for as long as the freeze lasts; absent means all clusters'
        until: {type: string, format: date-time, description: 'absent means until it is lifted'}
        reason: {type: string}
      required: [clusters, reason]
    FreezeSpecInput:
      description: 'What a fleet freeze is asked to stop. Only `reason` is required.'
      type: object
      properties:
        name: {type: string, description: 'becomes the freeze''s id, and makes the request idempotent'}
        clusters:
          type: string
          description: 'matched against each cluster''s labels for as long as the freeze lasts; absent means all clusters'
        until: {type: string, format: date-time, description: 'absent means until it is lifted'}
        reason: {type: string}
      required: [reason]
      additionalProperties: false
    Gates:
      description: 'Health checks that must pass before each node and at the end, in addition to the default gates.'
      type: object
      properties:
        alerts: {$ref: '#/components/schemas/AlertGate'}
        conditions: {type: array, items: {$ref: '#/components/schemas/ConditionGate'}}
        timeout:
          type: string
          format: duration
          description: 'how long a gate may stay closed before the rollout pauses; absent means no limit'
        approveIrreversible:
          type: boolean
          description: 'whether the rollout waits for an approval before the first node of each hop that the old binary alone cannot undo; absent means false'
      required: [conditions]
    GatesInput:
      description: 'Health checks that must pass before each node and at the end, in addition to the default gates.'
      type: object
      properties:
        alerts: {$ref: '#/components/schemas/AlertGateInput'}
        conditions: {type: array, items: {$ref: '#/components/schemas/ConditionGateInput'}}
        timeout:
          type: string
          format: duration
          description: 'how long a gate may stay closed before the rollout pauses; absent means no limit'
        approveIrreversible:
          type: boolean
          description: 'whether the rollout waits for an approval before the first node of each hop that the old binary alone cannot undo; absent means false'
      additionalProperties: false
    HeldLease:
      description: 'Shows that a planner of this installation holds the cluster lease. The record is written with each renewal, and removed when the Lease is released or lost. A planner that has crashed cannot remove it, so it is valid only until `expiresAt`.'
      type: object
      properties:
        clusterId: {type: string}
        holder: {type: string, description: 'in the form `INSTALLATION/REPLICA`'}
        acquiredAt: {type: string, format: date-time}
        renewedAt: {type: string, format: date-time}
        expiresAt: {type: string, format: date-time}
      required: [clusterId, holder, acquiredAt, renewedAt, expiresAt]
    HistoryPage:
      description: 'One page of the event history, in the requested order. A page may have few events or none and still be followed by another.'
      type: object
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/HistoryPageItem'}}
        next:
          type: string
          description: 'the value to send as `after` for the next page; absent on the last page'
        unreadable:
          type: integer
          description: 'how many unreadable records were skipped that might have matched'
        expiredBefore:
          type: string
          format: date-time
          description: 'present if retention has removed events that might have matched. The history is complete from this time on'
      required: [items, unreadable]
    HistoryPageItem:
      description: 'An event with its CloudEvents type. The data stays JSON, so that a client can pass on a type that it does not know.'
      type: object
      properties: {type: {type: string}, data: {type: object}}
      required: [type, data]
    Hold:
      description: 'A request to take one node out of service for a person or an OS updater, until the node is back in service. The most recent finished holds stay stored.'
      type: object
      properties:
        id: {type: string}
        clusterId: {type: string}
        clusterName: {type: string}
        node: {type: string}
        nodeUid: {type: string}
        holder:
          type: string
          description: 'who owns the hold. Only they can end it, unless an operator names them'
        reason: {type: string}
        requester: {$ref: '#/components/schemas/Requester'}
        requestedAt: {type: string, format: date-time}
        expected:
          type: string
          format: duration
          description: 'how long the holder expects to need the node after the handover'
        drain: {$ref: '#/components/schemas/DrainOptions'}
        settle: {type: string, format: duration}
        unattended:
          $ref: '#/components/schemas/HoldUnattended'
          description: 'present if a machine requested the hold, with nobody watching'
        state: {type: string, enum: [queued, draining, held, returning, released, cancelled, failed]}
        tokenId: {type: string, description: 'the hold''s drain token, once one is granted'}
        sequence:
          type: integer
          description: 'that token''s sequence number in the ledger, or 0 without a token'
        heldAt: {type: string, format: date-time, description: 'when the node was handed over'}
        overdue: {type: boolean, description: 'whether the node has been held for longer than expected'}
        waiting: {$ref: '#/components/schemas/Wait'}
        cause:
          $ref: '#/components/schemas/Reason'
          description: 'why the hold failed, or ended other than by a release'
        finishedAt: {type: string, format: date-time}
        revision: {type: integer, description: 'grows by one with each change'}
        nextActions:
          type: array
          items: {$ref: '#/components/schemas/NextAction'}
          description: 'what an operator can do to end the hold'
      required: [id, clusterId, clusterName, node, nodeUid, holder, reason, requester, requestedAt, expected, drain, state, sequence, overdue, revision]
    HoldClaim:
      description: 'The part of a hold that is stored in the cluster, in the ledger and in the mark. With it, an installation that has no record of the hold can keep the node for its holder.'
      type: object
      properties:
        hold: {type: string, description: 'the hold''s id'}
        holder: {type: string}
        reason: {type: string, description: 'the holder''s reason, truncated to fit into an annotation'}
        expected: {type: string, format: duration}
        settle: {type: string, format: duration}
      required: [hold, holder, reason, expected]
    HoldOrder:
      description: 'What a hold''s drain token asks of the executor. After the handover, only `released` or an override takes the node back.'
      type: object
      properties:
        claim: {$ref: '#/components/schemas/HoldClaim'}
        drain:
          $ref: '#/components/schemas/DrainOptions'
          description: 'absent if the node should no longer be handed over. A node that has been handed over stays with its holder'
        toleratedCordons:
          type: array
          items: {type: string}
          description: 'the servers whose cordons do not count as out of service'
        released: {type: boolean, description: 'whether the holder has released the node'}
      required: [claim, toleratedCordons, released]
    HoldPage:
      description: 'A list, or one page of it.'
      type: object
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Hold'}}
        next:
          type: string
          description: 'the value to send as `after` for the next page; absent on the last page'
      required: [items]
    HoldRequest:
      description: 'Requests that a node be drained and handed over. Only `reason` is required.'
      type: object
      properties:
        reason: {type: string}
        holder:
          type: string
          description: 'who owns the hold, if not the requester. A holder has one hold on a node, however often it asks'
        expected:
          type: string
          format: duration
          description: 'how long the holder expects to need the node. Exceeding it raises an alert, and has no other effect'
        drain: {$ref: '#/components/schemas/DrainOptionsInput'}
        settle:
          type: string
          format: duration
          description: 'how long the node must stay healthy after its release; the default is the same as for a rollout'
      required: [reason]
      additionalProperties: false
    HoldUnattended:
      description: 'Marks a hold that a machine requested. It respects the cluster''s maintenance windows and freezes, and stays queued only while the machine keeps asking.'
      type: object
      properties:
        lapsesAt:
          type: string
          format: date-time
          description: 'when the hold is cancelled if it is still queued'
      required: [lapsesAt]
    Hook:
      description: 'A point at which a node waits for another system, which answers with a command or an annotation on the Node.'
      type: object
      properties:
        name: {type: string, description: 'the hook''s name, which is also the key of that annotation'}
        timeout:
          type: string
          format: duration
          description: 'how long to wait for the answer before the node fails; absent means no limit'
      required: [name]
    HookAnswer:
      description: 'The answer that a command gave to a hook, at the step `pre-hooks` or `post-hooks`.'
      type: object
      properties:
        step:
          type: string
          enum: [cordon, pre-hooks, drain, act, verify, post-hooks, held, closing, closed, unknown]
        hook: {type: string}
        passed: {type: boolean}
        by: {$ref: '#/components/schemas/Requester'}
        reason: {type: string}
      required: [step, hook, passed, by]
    HookInput:
      description: 'A point at which a node waits for another system, which answers with a command or an annotation on the Node.'
      type: object
      properties:
        name: {type: string, description: 'the hook''s name, which is also the key of that annotation'}
        timeout:
          type: string
          format: duration
          description: 'how long to wait for the answer before the node fails; absent means no limit'
      required: [name]
      additionalProperties: false
    Hooks:
      description: 'The hooks and the approval that each node waits for.'
      type: object
      properties:
        preDrain:
          type: array
          items: {$ref: '#/components/schemas/Hook'}
          description: 'the hooks that run once the node is cordoned'
        postAction:
          type: array
          items: {$ref: '#/components/schemas/Hook'}
          description: 'the hooks that run after the node is verified and before its cordon is lifted'
        approval:
          type: boolean
          description: 'whether each node waits, still in service, until an operator approves it'
        value:
          type: string
          description: 'the value of the annotations that ask and answer; defaults to the drain token''s id'
      required: [preDrain, postAction, approval]
    HooksInput:
      description: 'The hooks and the approval that each node waits for.'
      type: object
      properties:
        preDrain:
          type: array
          items: {$ref: '#/components/schemas/HookInput'}
          description: 'the hooks that run once the node is cordoned'
        postAction:
          type: array
          items: {$ref: '#/components/schemas/HookInput'}
          description: 'the hooks that run after the node is verified and before its cordon is lifted'
        approval:
          type: boolean
          description: 'whether each node waits, still in service, until an operator approves it'
        value:
          type: string
          description: 'the value of the annotations that ask and answer; defaults to the drain token''s id'
      additionalProperties: false
    HostCheck:
      description: 'The latest check of a node''s host. An upgrade makes one before it cordons the node, and an operator can ask for one.'
      type: object
      properties:
        clusterId: {type: string}
        node: {type: string}
        nodeUid: {type: string}
        kubeletVersion: {type: string, description: 'the version that the node ran at the time'}
        checkedAt: {type: string, format: date-time, description: 'absent until the first check has ended'}
        pending: {type: boolean, description: 'whether a check that an operator asked for has yet to end'}
        facts: {$ref: '#/components/schemas/HostFacts', description: 'absent if the check found none'}
        pulledFor: {type: string, description: 'the release whose images the node had pulled by then'}
        findings:
          type: array
          items: {$ref: '#/components/schemas/Finding'}
          description: 'what speaks against any upgrade of this host, or why there are no facts'
      required: [clusterId, node, nodeUid, kubeletVersion, pending, findings]
    HostCheckPage:
      description: 'A list, or one page of it.'
      type: object
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/HostCheck'}}
        next:
          type: string
          description: 'the value to send as `after` for the next page; absent on the last page'
      required: [items]
    HostFacts:
      description: 'What a Job found on a node''s host. It holds no text from the node''s configuration. A fact that could not be found out is absent.'
      type: object
      properties:
        cgroupVersion: {type: integer, description: '1 or 2'}
        cgroupV1Allowed:
          type: boolean
          description: 'whether the configuration on disk lets the kubelet start with cgroup v1'
        systemd: {type: boolean, description: 'whether systemd is the init system'}
        unit: {type: string, description: 'the active unit of RKE2 or K3s, such as `rke2-agent`'}
        binary:
          type: string
          description: 'the file from which the server or agent was started, if the upgrade image would find one'
        binaryBytes: {type: integer}
        binaryVersion:
          type: string
          description: 'the version of that file, which a package update can put ahead of the running one'
        rpm: {type: string, description: 'the package that owns the binary'}
        binaryFolder:
          $ref: '#/components/schemas/HostFactsFolder'
          description: 'the folder of the binary'
        dataFolder:
          $ref: '#/components/schemas/HostFactsFolder'
          description: 'where each release unpacks its programs'
        imageFolder:
          $ref: '#/components/schemas/HostFactsFolder'
          description: 'where the bundled containerd stores images'
        unitFolder: {$ref: '#/components/schemas/HostFactsFolder', description: '`/etc/systemd/system`'}
        stateFolder: {$ref: '#/components/schemas/HostFactsFolder', description: '`/var/lib/slipway`'}
        unpackedBytes:
          type: integer
          description: 'the size of the programs that the running release has unpacked'
        imageGcThreshold:
          type: integer
          description: 'the kubelet''s `imageGCHighThresholdPercent`, if it is set'
        templateWithoutBase:
          type: string
          description: 'the containerd template, if it does not include the base template'
        editedFiles:
          type: array
          items: {type: string}
          description: 'up to three configuration files that have changed since the service started'
        droppedOptions:
          type: array
          items: {type: string}
          description: 'the flags and feature gates that the service runs with, and that its configuration no longer names, each as `COMPONENT:NAME`'
      required: [cgroupV1Allowed, systemd, editedFiles, droppedOptions]
    HostFactsFolder:
      description: 'A folder and its file system. A folder that does not exist is described by its nearest parent.'
      type: object
      properties:
        path: {type: string}
        totalBytes: {type: integer}
        freeBytes: {type: integer}
        writable: {type: boolean}
        device: {type: string, description: 'the same for folders that share a file system'}
      required: [path, totalBytes, freeBytes, writable]
    Identities:
      description: 'One cluster''s node identities, sorted by name.'
      type: object
      properties:
        roster:
          $ref: '#/components/schemas/Roster'
          description: 'the registry''s findings for the cluster as a whole; absent until the registry has read the cluster'
        items: {type: array, items: {$ref: '#/components/schemas/Identity'}}
        next:
          type: string
          description: 'the value to send as `after` for the next page; absent on the last page'
      required: [items]
    Identity:
      description: 'Everything that is known about one node name in one cluster. It outlives the Nodes and machines that use the name.'
      type: object
      properties:
        clusterId: {type: string}
        name: {type: string}
        state: {type: string, enum: [active, reserved, retired]}
        nodeUid: {type: string, description: 'the UID of the Node that has the name, or had it last'}
        machine: {$ref: '#/components/schemas/MachineIds', description: 'the machine behind that Node'}
        secret: {$ref: '#/components/schemas/PasswordSecret'}
        check:
          $ref: '#/components/schemas/PasswordCheck'
          description: 'the latest password check. An inconclusive check does not replace a mismatch'
        checking: {type: boolean, description: 'whether a check was requested and has no result yet'}
        enrollment: {$ref: '#/components/schemas/Enrollment'}
        readmission: {$ref: '#/components/schemas/Readmission'}
        findings:
          type: array
          items: {$ref: '#/components/schemas/Reason'}
          description: 'the current problems, each with its remedy'
        history:
          type: array
          items: {$ref: '#/components/schemas/IdentityEntry'}
          description: 'the latest 20 changes, oldest first'
        server:
          type: boolean
          description: 'whether the Node is a server, which a wrong password does not lock out; absent if there is no Node'
      required: [clusterId, name, state, checking, findings, history]
    IdentityEntry:
      description: 'One change in an identity''s history.'
      type: object
      properties:
        at: {type: string, format: date-time}
        change: {type: string, pattern: '^[a-z][a-z0-9-]*$'}
        message: {type: string}
        machine:
          $ref: '#/components/schemas/MachineIds'
          description: 'present if the change concerns which machine has the name'
      required: [at, change, message]
    IssuedApiToken:
      description: 'A new API token. This is the only response that contains its secret.'
      type: object
      properties: {apiToken: {$ref: '#/components/schemas/ApiToken'}, secret: {type: string}}
      required: [apiToken, secret]
    JobOptions:
      description: 'Options for every Job of a rollout.'
      type: object
      properties:
        namespace:
          type: string
          description: 'the namespace of the Jobs and of the objects that they refer to; defaults to `slipway-system`'
        registry:
          type: string
          description: 'the prefix for `rancher/` images; defaults to the servers'' `system-default-registry`'
        pullSecrets: {type: array, items: {type: string}}
        prePull:
          type: array
          items: {type: string}
          description: 'further images that a node must pull before it is cordoned'
        skipRuntimeImage:
          type: boolean
          description: 'whether an RKE2 upgrade skips pulling `rancher/rke2-runtime` and the control plane''s images in advance'
      required: [pullSecrets, prePull, skipRuntimeImage]
    JobOptionsInput:
      description: 'Options for every Job of a rollout.'
      type: object
      properties:
        namespace:
          type: string
          description: 'the namespace of the Jobs and of the objects that they refer to; defaults to `slipway-system`'
        registry:
          type: string
          description: 'the prefix for `rancher/` images; defaults to the servers'' `system-default-registry`'
        pullSecrets: {type: array, items: {type: string}}
        prePull:
          type: array
          items: {type: string}
          description: 'further images that a node must pull before it is cordoned'
        skipRuntimeImage:
          type: boolean
          description: 'whether an RKE2 upgrade skips pulling `rancher/rke2-runtime` and the control plane''s images in advance'
      additionalProperties: false
    JobSecretInput:
      description: 'A Secret that a rollout''s pod uses, and that is sent with the request instead of existing in the cluster.'
      type: object
      properties:
        name: {type: string}
        type: {type: string}
        data: {type: object, additionalProperties: {type: string}, description: 'the values, in base64'}
        immutable: {type: boolean}
      required: [name]
      additionalProperties: false
    JobTemplate:
      description: 'Everything besides the action that is needed to build a node''s Jobs.'
      type: object
      properties:
        jobs: {$ref: '#/components/schemas/JobOptions'}
        pod: {$ref: '#/components/schemas/PodTemplate'}
        plan:
          type: string
          description: 'the name of the system-upgrade-controller Plan that the Jobs come from'
        hash: {type: string, description: 'the hash that finished nodes are labelled with, if they are'}
        carriedSecrets: {type: array, items: {type: string}}
        installed:
          type: boolean
          description: 'whether an upgrade''s binary is already on the node, so that the Job restarts the service instead of running the image''s command'
      required: [jobs, pod, carriedSecrets]
    MachineIds:
      description: 'The ids that a Node reports for its machine. A value is empty if the kubelet reports none.'
      type: object
      properties:
        machineId:
          type: string
          description: 'changes when the operating system is reinstalled. Copies of one image may share it'
        systemUuid: {type: string, description: 'changes with the hardware or the virtual machine'}
        bootId: {type: string, description: 'changes with each boot'}
        providerId: {type: string}
        withNodeId:
          type: boolean
          description: 'whether the service runs with `--with-node-id`, which appends eight hex digits to the name'
      required: [machineId, systemUuid, bootId, providerId, withNodeId]
    Mark:
      description: 'A drain token''s state on its Node, stored as the annotation `slipway.dev/token`. It is written only by compare-and-set, and a restarted executor resumes from it. A closed mark stays, so that its token can never be opened again.'
      type: object
      properties:
        format: {type: integer}
        installation: {type: string, description: 'the installation that opened the mark'}
        token: {type: string}
        sequence: {type: integer}
        attempt: {type: integer}
        step:
          type: string
          enum: [cordon, pre-hooks, drain, act, verify, post-hooks, held, closing, closed, unknown]
        ownsCordon: {type: boolean, description: 'whether this token set the cordon, and so may lift it'}
        namespace:
          type: string
          description: 'where the token''s Job runs, if not in Slipway''s own namespace'
        bootId:
          type: string
          description: 'the node''s boot id when the mark was opened, if the action reboots the node'
        job:
          type: string
          description: 'the UID of the token''s only Job, recorded before that Job may run'
        outcome:
          type: string
          enum: [verified, returned, untouched, unverified, node-deleted, overridden]
          description: 'present from the step `closing` on'
        claim: {$ref: '#/components/schemas/HoldClaim', description: 'present for a hold'}
        guard:
          $ref: '#/components/schemas/RevertGuard'
          description: 'the revert guard of this or an earlier token'
      required: [format, installation, token, sequence, attempt, step, ownsCordon]
    Me:
      description: 'The caller, as the gateway has authenticated them.'
      type: object
      properties:
        name: {type: string, description: 'the name under which the caller''s changes are recorded'}
        role: {type: string, enum: [viewer, operator, admin, agent]}
        selector: {type: string, description: 'the clusters that the caller has access to; empty means all'}
        expiresAt: {type: string, format: date-time, description: 'when the caller''s API token expires'}
      required: [name, role, selector]
    NextAction:
      description: 'A command that an operator can give now, and that the planner would accept. Its names are plain strings, so a reader can still show an action that a later release adds.'
      type: object
      properties:
        subject: {type: string, description: 'what it acts on: `rollout`, `campaign`, `node` or `identity`'}
        verb:
          type: string
          description: 'the subcommand, which for a rollout or a campaign is also the last segment of the route'
        target: {type: string, description: 'the id of the rollout or campaign, or the name of the node'}
        arguments:
          type: object
          additionalProperties: {type: string}
          description: 'by the name of the flag or the request''s field. An empty value stands for a flag that takes none'
        needsReason: {type: boolean, description: 'whether the operator must say why'}
        resolves:
          type: string
          pattern: '^[a-z][a-z0-9-]*$'
          description: 'the code of the wait, pause or failure that it answers; absent if it is offered whatever the cause'
      required: [subject, verb, target, arguments, needsReason]
    Node:
      description: 'The state of a Kubernetes Node, as the inventory last observed it.'
      type: object
      properties:
        clusterId: {type: string}
        name: {type: string}
        uid: {type: string}
        roles: {type: array, items: {type: string, enum: [etcd, control-plane]}}
        kubeletVersion: {type: string}
        zone: {type: string, description: 'its `topology.kubernetes.io/zone` label'}
        ready: {type: boolean}
        voter:
          type: string
          enum: [healthy, learner, not-a-member, unhealthy]
          description: 'its status as an etcd voter; absent if the Node has no such condition, in which case Ready is used instead'
        cordoned: {type: boolean, description: 'whether it is unschedulable, whoever cordoned it'}
        mark:
          $ref: '#/components/schemas/Mark'
          description: 'the annotation that its latest drain token wrote'
        labels: {type: object, additionalProperties: {type: string}}
        machine:
          $ref: '#/components/schemas/MachineIds'
          description: 'absent until the kubelet has reported'
        registry: {type: string, description: 'a server''s `system-default-registry`'}
        datastore:
          type: string
          enum: [etcd, sqlite, external]
          description: 'a server''s datastore, if its Node shows it'
        options:
          type: array
          items: {$ref: '#/components/schemas/ComponentOption'}
          description: 'the flags and feature gates that its service passes to the components, if its Node shows them'
        taints:
          type: array
          items: {$ref: '#/components/schemas/Taint'}
          description: 'without those under `node.kubernetes.io/`, which mirror its conditions and its cordon'
        revision: {type: integer, description: 'the cluster''s revision when this record last changed'}
        os: {type: string, description: 'the operating system that the kubelet reports'}
        cni:
          type: string
          description: 'the CNI plugins that a server is configured with, if its Node shows them'
      required: [clusterId, name, uid, roles, kubeletVersion, ready, cordoned, labels, revision]
    NodeGroup:
      description: 'Some of a rollout''s nodes, with their own settings. Absent settings are inherited from the rollout. A node belongs to the first group that it matches. Groups run in order, but etcd members and then the other servers go first whatever their group.'
      type: object
      properties:
        name: {type: string}
        only:
          type: string
          enum: [servers, workers]
          description: 'limits the group to servers or to workers'
        selector: {type: string}
        disabled: {type: boolean, description: 'whether the group matches no node at all'}
        concurrency:
          type: string
          description: 'how many of the group''s workers may be out of service at once. A percentage is of the group''s own workers'
        drain: {$ref: '#/components/schemas/DrainOptions'}
        nodeTimeout: {type: string, format: duration}
        hooks: {$ref: '#/components/schemas/Hooks'}
        schedule:
          $ref: '#/components/schemas/Schedule'
          description: 'its maintenance windows and soak time replace the rollout''s, and its freezes add to the rollout''s'
        pod: {$ref: '#/components/schemas/PodTemplate'}
        labels:
          type: object
          additionalProperties: {type: string}
          description: 'are set on each finished node, with `$(LATEST_VERSION)` and `$(LATEST_HASH)` expanded'
        sucPlan: {$ref: '#/components/schemas/SucPlan'}
      required: [name, disabled, labels]
    NodeGroupInput:
      description: 'Some of a rollout''s nodes, with their own settings. Absent settings are inherited from the rollout. A node belongs to the first group that it matches. Groups run in order, but etcd members and then the other servers go first whatever their group.'
      type: object
      properties:
        name: {type: string}
        only:
          type: string
          enum: [servers, workers]
          description: 'limits the group to servers or to workers'
        selector: {type: string}
        disabled: {type: boolean, description: 'whether the group matches no node at all'}
        concurrency:
          type: [string, integer]
          description: 'how many of the group''s workers may be out of service at once. A percentage is of the group''s own workers'
        drain: {$ref: '#/components/schemas/DrainOptionsInput'}
        nodeTimeout: {type: string, format: duration}
        hooks: {$ref: '#/components/schemas/HooksInput'}
        schedule:
          $ref: '#/components/schemas/ScheduleInput'
          description: 'its maintenance windows and soak time replace the rollout''s, and its freezes add to the rollout''s'
        pod: {$ref: '#/components/schemas/PodTemplateInput'}
        labels:
          type: object
          additionalProperties: {type: string}
          description: 'are set on each finished node, with `$(LATEST_VERSION)` and `$(LATEST_HASH)` expanded'
        sucPlan: {$ref: '#/components/schemas/SucPlanInput'}
      required: [name]
      additionalProperties: false
    NodePage:
      description: 'A list, or one page of it.'
      type: object
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Node'}}
        next:
          type: string
          description: 'the value to send as `after` for the next page; absent on the last page'
      required: [items]
    NodePassword:
      description: 'What a machine needs in `/etc/rancher/node` to join under its name. No other response contains a password.'
      type: object
      properties:
        node: {type: string}
        password: {type: string, description: 'the content of the file `password`'}
        nodeId:
          type: string
          description: 'the content of the file `id`, if the machine runs with `--with-node-id`'
        warning:
          $ref: '#/components/schemas/Reason'
          description: 'why the node''s next start with this password would not work yet'
      required: [node, password]
    NodeSummary:
      description: 'Counts of a cluster''s nodes.'
      type: object
      properties:
        total: {type: integer}
        servers: {type: integer}
        ready: {type: integer}
        versions:
          type: object
          additionalProperties: {type: integer}
          description: 'how many nodes report each kubelet version'
        revisionSum:
          type: integer
          description: 'the sum of the nodes'' revisions. Clusters and nodes are on different topics, so a reader can compare this with its own sum to see whether it has exactly the node records that belong to this cluster record'
      required: [total, servers, ready, versions, revisionSum]
    ObjectRef:
      description: 'Names a Kubernetes object, or one of Slipway''s own, such as a rollout.'
      type: object
      properties: {kind: {type: string}, namespace: {type: string}, name: {type: string}}
      required: [kind, name]
    ObservedEtcd:
      description: 'The etcd version that a member reported. It applies for as long as the node runs the same release.'
      type: object
      properties:
        node: {type: string}
        release: {type: string, description: 'the node''s version at that time'}
        etcd: {type: string}
      required: [node, release, etcd]
    ObservedEtcdInput:
      description: 'The etcd version that a member reported. It applies for as long as the node runs the same release.'
      type: object
      properties:
        node: {type: string}
        release: {type: string, description: 'the node''s version at that time'}
        etcd: {type: string}
      required: [node, release, etcd]
      additionalProperties: false
    OperatorOverride:
      description: 'An operator''s decision to close a drain token now, regardless of its node''s state.'
      type: object
      properties:
        by: {$ref: '#/components/schemas/Requester'}
        reason: {type: string}
        at: {type: string, format: date-time}
      required: [by, reason, at]
    PasswordCheck:
      description: 'The result of checking whether a node''s password would let it rejoin after a restart.'
      type: object
      properties:
        verdict: {type: string, enum: [match, mismatch, not-applicable, unknown]}
        at: {type: string, format: date-time}
        fingerprint:
          type: string
          description: 'the fingerprint of the `PasswordSecret` that the password was compared with'
        reason:
          $ref: '#/components/schemas/Reason'
          description: 'present for a mismatch or an inconclusive check'
      required: [verdict, at]
    PasswordSecret:
      description: 'The Secret in `kube-system` that holds the hash of a node''s password.'
      type: object
      properties:
        name: {type: string}
        uid: {type: string}
        type:
          type: string
          description: '`Opaque` on older releases. Servers replace such Secrets, which changes the UID but not the hash'
        fingerprint: {type: string, description: 'changes when the hash does, and reveals nothing about it'}
        createdAt: {type: string, format: date-time}
        problem:
          $ref: '#/components/schemas/Reason'
          description: 'why no password can be checked against the Secret'
      required: [name, uid, type, fingerprint, createdAt]
    Plan:
      description: 'What a rollout would do if it started now.'
      type: object
      properties:
        spec:
          $ref: '#/components/schemas/RolloutSpec'
          description: 'the spec as it would be stored, with its channel resolved'
        image: {type: string, description: 'the image that the first node would run'}
        workerLimit:
          type: integer
          description: 'how many workers could be out of service at once, after applying the cluster''s policy'
        nodes:
          type: array
          items: {$ref: '#/components/schemas/PlanEntry'}
          description: 'the nodes to act on, in order'
        leftOut:
          type: array
          items: {$ref: '#/components/schemas/PlanLeftOut'}
          description: 'the selected nodes that would not be touched, with the reasons'
        done:
          type: array
          items: {type: string}
          description: 'the selected nodes that are at or beyond the target'
        notSelected:
          type: array
          items: {type: string}
          description: 'the nodes that the selector or the groups leave out'
        inherited:
          type: array
          items: {type: string}
          description: 'nodes that an earlier run left out of service, which this rollout would return to service first'
        toLabel:
          type: array
          items: {type: string}
          description: 'nodes that only need the labels which mark them as done'
        route:
          type: array
          items: {type: string}
          description: 'the upgrade path, as the versions that every node would get in order; empty if the upgrade goes straight to its target'
        takesSnapshot:
          type: boolean
          description: 'whether the datastore would be saved before the first server'
        estimate:
          $ref: '#/components/schemas/PlanEstimate'
          description: 'absent if the cluster has no history of such work'
        auto:
          $ref: '#/components/schemas/PlanAutoSaving'
          description: 'what a worker concurrency of `auto` would save; absent if nothing, or if it is in use'
        findings: {type: array, items: {$ref: '#/components/schemas/Finding'}}
        effect:
          $ref: '#/components/schemas/PlanEffect'
          description: 'what starting the rollout would do to the cluster''s queue; present in the response to a preview or a start'
        passed:
          type: array
          items: {$ref: '#/components/schemas/PlanPassedCheck'}
          description: 'the checks that ran in full and found nothing. One that was waived or could not be made is not listed'
        wayBack:
          type: array
          items: {$ref: '#/components/schemas/WayBack'}
          description: 'what undoes each stage, in order. It is empty for a restart, and for a rollout that has started'
      required: [spec, workerLimit, nodes, leftOut, done, notSelected, inherited, toLabel, route, takesSnapshot, findings]
    PlanAutoSaving:
      description: 'How much sooner the rollout would end with a worker concurrency of `auto`.'
      type: object
      properties:
        workerLimit: {type: integer, description: 'the most workers that would go together'}
        percent: {type: integer, description: 'the share of the rollout''s time that would be saved'}
        duration:
          type: string
          format: duration
          description: 'absent if the cluster has no history of such work'
      required: [workerLimit, percent]
    PlanEffect:
      description: 'What starting the plan would do, given the cluster''s unfinished rollouts.'
      type: object
      properties:
        hasWork: {type: boolean, description: 'whether it would start, continue or supersede a rollout'}
        continues: {type: string, description: 'the id of the unfinished rollout that has the same spec'}
        supersedes:
          type: array
          items: {type: string}
          description: 'the ids of earlier revisions of the same named rollout'
        waitsFor:
          type: array
          items: {type: string}
          description: 'the ids of the rollouts that would run first'
      required: [hasWork, supersedes, waitsFor]
    PlanEntry:
      description: 'One node of a plan.'
      type: object
      properties:
        name: {type: string}
        roles: {type: array, items: {type: string, enum: [etcd, control-plane]}}
        zone: {type: string}
        group: {type: string}
        version: {type: string}
        batch:
          type: integer
          description: 'starts at 1. Nodes with the same number could be out of service together, but each starts as soon as the node budget has room'
        drain:
          $ref: '#/components/schemas/DrainForecast'
          description: 'absent if the node is not drained, or its pods were not checked'
      required: [name, roles, version, batch]
    PlanEstimate:
      description: 'An estimated duration, not counting waits for maintenance windows, gates and approvals.'
      type: object
      properties:
        duration: {type: string, format: duration}
        basedOn: {type: integer, description: 'how many nodes'' durations the estimate is based on'}
      required: [duration, basedOn]
    PlanLeftOut:
      type: object
      properties: {name: {type: string}, reason: {$ref: '#/components/schemas/Reason'}}
      required: [name, reason]
    PlanPassedCheck:
      description: 'A group of preflight checks that found nothing.'
      type: object
      properties:
        name: {type: string}
        summary: {type: string, description: 'what was found to be true, in one line'}
        codes:
          type: array
          items: {type: string, pattern: '^[a-z][a-z0-9-]*$'}
          description: 'the findings that the group could have reported'
      required: [name, summary, codes]
    PlanWatch:
      description: 'Shows that Slipway runs this cluster''s Plans in place of system-upgrade-controller.'
      type: object
      properties:
        clusterId: {type: string}
        namespace: {type: string}
        plans: {type: array, items: {type: string}, description: 'the names of the Plans in the namespace'}
        problem: {$ref: '#/components/schemas/Reason', description: 'why none of the Plans is run'}
        refused:
          type: array
          items: {$ref: '#/components/schemas/Reason'}
          description: 'why individual Plans are not run'
      required: [clusterId, namespace, plans, refused]
    Platform:
      description: 'What a cluster is built from, as far as its Nodes show it. Each list is sorted, and is empty if no Node tells.'
      type: object
      properties:
        datastores: {type: array, items: {type: string}}
        architectures: {type: array, items: {type: string}}
        operatingSystems:
          type: array
          items: {type: string}
          description: 'each with its major version, such as `Ubuntu 22`'
        cnis: {type: array, items: {type: string}}
      required: [datastores, architectures, operatingSystems, cnis]
    PodTemplate:
      description: 'What a user adds to the Job that acts on a node.'
      type: object
      properties:
        prepare:
          $ref: '#/components/schemas/Container'
          description: 'runs as a separate Job when the node is next, and must succeed before the cordon'
        container:
          $ref: '#/components/schemas/Container'
          description: 'the main container. A `job` action requires it, and for an upgrade it adds to the stock container'
        serviceAccountName: {type: string}
        secrets: {type: array, items: {$ref: '#/components/schemas/PodTemplateSecretMount'}}
        priorityClassName: {type: string}
        labels: {type: object, additionalProperties: {type: string}}
        annotations: {type: object, additionalProperties: {type: string}}
      required: [secrets, labels, annotations]
    PodTemplateInput:
      description: 'What a user adds to the Job that acts on a node.'
      type: object
      properties:
        prepare:
          $ref: '#/components/schemas/ContainerInput'
          description: 'runs as a separate Job when the node is next, and must succeed before the cordon'
        container:
          $ref: '#/components/schemas/ContainerInput'
          description: 'the main container. A `job` action requires it, and for an upgrade it adds to the stock container'
        serviceAccountName: {type: string}
        secrets: {type: array, items: {$ref: '#/components/schemas/PodTemplateSecretMountInput'}}
        priorityClassName: {type: string}
        labels: {type: object, additionalProperties: {type: string}}
        annotations: {type: object, additionalProperties: {type: string}}
      additionalProperties: false
    PodTemplateSecretMount:
      description: 'A Secret that is mounted in both containers.'
      type: object
      properties:
        name: {type: string}
        path:
          type: string
          description: 'relative to `/run/system-upgrade/secrets` unless it is absolute; defaults to the Secret''s name'
        ignoreUpdates:
          type: boolean
          description: 'whether the Secret may be missing, and a change to it does not make finished nodes run again'
        defaultMode: {type: integer}
      required: [name, ignoreUpdates]
    PodTemplateSecretMountInput:
      description: 'A Secret that is mounted in both containers.'
      type: object
      properties:
        name: {type: string}
        path:
          type: string
          description: 'relative to `/run/system-upgrade/secrets` unless it is absolute; defaults to the Secret''s name'
        ignoreUpdates:
          type: boolean
          description: 'whether the Secret may be missing, and a change to it does not make finished nodes run again'
        defaultMode: {type: integer}
      required: [name]
      additionalProperties: false
    Policy:
      description: 'The limits that a cluster''s owner sets, whatever a rollout asks for.'
      type: object
      properties:
        maxWorkersOut:
          type: string
          description: 'the most workers that may be out of service at once; absent leaves it to each rollout'
        runPlansIn:
          type: string
          description: 'the namespace whose Plans Slipway runs in place of system-upgrade-controller'
        windows:
          type: array
          items: {$ref: '#/components/schemas/Window'}
          description: 'maintenance windows. If there are any, nodes start only within one, and only if the rollout''s own schedule allows it too'
        freezes: {type: array, items: {$ref: '#/components/schemas/Freeze'}}
        fleetFreezes:
          type: object
          additionalProperties: {type: array, items: {$ref: '#/components/schemas/Freeze'}}
          description: 'for each fleet file''s name, the freezes that the file set and may lift'
        timeZone:
          type: string
          description: 'the zone of the windows that are in local time, whether the policy''s or a rollout''s'
        registry:
          type: string
          description: 'the prefix for `rancher/` images, unless a rollout names its own'
        pullSecrets: {type: array, items: {type: string}, description: 'are added to those of each rollout'}
        drainRules:
          type: array
          items: {$ref: '#/components/schemas/DrainRule'}
          description: 'go ahead of the rules of each rollout and hold'
        waivers:
          type: array
          items: {$ref: '#/components/schemas/Waiver'}
          description: 'are added to those of each rollout'
        alerts:
          $ref: '#/components/schemas/AlertGate'
          description: 'the alert gate of each rollout that has none of its own'
      required: [windows, freezes]
    PolicyCluster:
      description: 'Where one cluster stands under its upgrade policy.'
      type: object
      properties:
        clusterId: {type: string}
        clusterName: {type: string}
        policy:
          type: string
          description: 'absent if no policy selects it any more, in which case only its pin is kept'
        state: {type: string, enum: [current, behind, upgrading, pinned, unknown]}
        target:
          type: string
          description: 'the newest release that the policy allows it now. A cluster that is ahead of it is left alone'
        note: {$ref: '#/components/schemas/Reason', description: 'what it waits for, or why it is pinned'}
        newest:
          type: string
          description: 'the newest version seen on its nodes. A fall from it is a rollback'
        pin: {$ref: '#/components/schemas/Wait', description: 'why no policy may upgrade it'}
        unpinnedAt:
          type: string
          format: date-time
          description: 'what happened before this time does not pin it again'
        backoff:
          $ref: '#/components/schemas/PolicyClusterBackoff'
          description: 'why its last campaign did not upgrade it, and when the policy tries again'
      required: [clusterId, clusterName, state]
    PolicyClusterBackoff:
      type: object
      properties:
        reason: {$ref: '#/components/schemas/Reason'}
        until: {type: string, format: date-time}
      required: [reason, until]
    PolicyDetail:
      description: 'An upgrade policy and its clusters, sorted by name.'
      type: object
      properties:
        policy: {$ref: '#/components/schemas/UpgradePolicy'}
        clusters: {type: array, items: {$ref: '#/components/schemas/PolicyCluster'}}
      required: [policy, clusters]
    PolicyDetailPage:
      description: 'A list, or one page of it.'
      type: object
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/PolicyDetail'}}
        next:
          type: string
          description: 'the value to send as `after` for the next page; absent on the last page'
      required: [items]
    PolicyPatchInput:
      description: 'A change to a cluster''s policy. A field that is left out stays as it is.'
      type: object
      properties:
        maxWorkersOut: {type: [string, integer, 'null'], description: 'null removes the limit'}
        runPlansIn: {type: [string, 'null'], description: 'null stops running Plans'}
        windows:
          type: array
          items: {$ref: '#/components/schemas/WindowInput'}
          description: 'replaces all the cluster''s maintenance windows'
        freezes:
          type: array
          items: {$ref: '#/components/schemas/FreezeInput'}
          description: 'replaces all the cluster''s freezes, whoever set them'
        addFreezes:
          type: array
          items: {$ref: '#/components/schemas/FreezeInput'}
          description: 'adds to the cluster''s freezes, and lifts none'
        fleetFreezes:
          allOf:
            - type: object
              additionalProperties: {type: array, items: {$ref: '#/components/schemas/FreezeInput'}}
            - additionalProperties: {type: array, items: {$ref: '#/components/schemas/FreezeInput'}}
          description: 'for each fleet file''s name, the freezes that replace those which the file set before. No other freeze is lifted'
        timeZone:
          type: [string, 'null']
          description: 'null removes it, as it does for `registry` and `alerts`'
        registry: {type: [string, 'null']}
        pullSecrets:
          type: array
          items: {type: string}
          description: 'replaces the cluster''s list, as `drainRules` and `waivers` do'
        drainRules: {type: array, items: {$ref: '#/components/schemas/DrainRuleInput'}}
        waivers: {type: array, items: {$ref: '#/components/schemas/WaiverInput'}}
        alerts:
          anyOf: [{type: 'null'}, {$ref: '#/components/schemas/AlertGateInput'}]
          additionalProperties: false
      additionalProperties: false
    Preview:
      description: 'The effect that a control would have on a rollout.'
      type: object
      properties:
        message: {type: string}
        plan:
          $ref: '#/components/schemas/Plan'
          description: 'the nodes that would remain to be done; absent while the planner has no view of the cluster'
      required: [message]
    Problem:
      description: 'An error response in the format of RFC 9457.'
      type: object
      properties:
        type: {type: string, description: '`urn:slipway:problem:` followed by the reason''s code'}
        title: {type: string}
        status: {type: integer}
        detail: {type: string, description: 'the reason''s message'}
        reason: {$ref: '#/components/schemas/Reason'}
        plan:
          $ref: '#/components/schemas/Plan'
          description: 'the plan with all its findings, if a preflight check refused a start'
      required: [type, title, status, detail, reason]
    ReadinessPage:
      description: 'The clusters that one request had time to check, sorted by name.'
      type: object
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/ClusterReadiness'}}
        total: {type: integer, description: 'how many clusters the request selects in all'}
        next:
          type: string
          description: 'the value to send as `after` for the remaining clusters; absent if there are none'
      required: [items, total]
    Readmission:
      description: 'The latest attempt to let a node back into the cluster.'
      type: object
      properties:
        by: {$ref: '#/components/schemas/Requester'}
        reason: {type: string, description: 'the operator''s reason'}
        startedAt: {type: string, format: date-time}
        patience:
          type: string
          format: duration
          description: 'the timeout for a node that is down to come back'
        image:
          type: string
          description: 'the image for its Jobs, instead of one that is already on the node'
        stage: {type: string, enum: [examining, repairing, awaiting, confirming, done, failed]}
        since: {type: string, format: date-time, description: 'when the current stage began'}
        message: {type: string, description: 'what is being done, or the result'}
        failure: {$ref: '#/components/schemas/Reason', description: 'present if the readmission has failed'}
      required: [by, reason, startedAt, patience, stage, since, message]
    ReadmitRequest:
      description: 'Requests that a node whose password is refused be let back into the cluster.'
      type: object
      properties:
        reason: {type: string, description: 'the operator''s reason, for the history'}
        patience:
          type: string
          format: duration
          description: 'the timeout for a node that is down to come back; absent means two minutes'
        image:
          type: string
          description: 'an image with `sh` and `chroot`, to use instead of one that is already on the node'
      required: [reason]
      additionalProperties: false
    Reason:
      description: 'Explains why something waits, failed or was refused. The text has no elapsed time, so it stays the same for as long as the cause does.'
      type: object
      properties:
        code:
          type: string
          pattern: '^[a-z][a-z0-9-]*$'
          description: 'the stable code that programs act on'
        message: {type: string, description: 'the cause, in one line'}
        objects:
          type: array
          items: {$ref: '#/components/schemas/ObjectRef'}
          description: 'the objects that are responsible, up to 50 of them'
        remedy: {type: string, description: 'what an operator can do; absent if the wait ends by itself'}
      required: [code, message, objects]
    ReasonRequest:
      description: 'The body of a request that needs nothing but the operator''s reason, for the history.'
      type: object
      properties: {reason: {type: string}}
      additionalProperties: false
    ReleaseCatalogue:
      description: 'The components of RKE2 and K3s releases, and the upgrade rules that follow from them.'
      type: object
      properties:
        replace:
          type: boolean
          description: 'whether this replaces the catalogue in force instead of extending it'
        releases: {type: array, items: {$ref: '#/components/schemas/ReleaseCatalogueRelease'}}
        etcdStopOvers:
          type: array
          items: {$ref: '#/components/schemas/ReleaseCatalogueEtcdStopOver'}
          description: 'the required intermediate versions of etcd'
        hazards: {type: array, items: {$ref: '#/components/schemas/ReleaseCatalogueHazard'}}
        removals:
          type: array
          items: {$ref: '#/components/schemas/ReleaseCatalogueRemoval'}
          description: 'the flags, feature gates and APIs that releases have removed'
      required: [replace, releases, etcdStopOvers, hazards]
    ReleaseCatalogueEtcdStopOver:
      description: 'A required intermediate version of etcd. A member must run it, or a later patch of its minor, before it gets a later minor.'
      type: object
      properties: {etcd: {type: string}, reason: {type: string}}
      required: [etcd]
    ReleaseCatalogueEtcdStopOverInput:
      description: 'A required intermediate version of etcd. A member must run it, or a later patch of its minor, before it gets a later minor.'
      type: object
      properties: {etcd: {type: string}, reason: {type: string}}
      required: [etcd]
      additionalProperties: false
    ReleaseCatalogueHazard:
      description: 'A change that the preflight warns about when a node would get it. Exactly one of `since`, `etcd` and `containerd` is required.'
      type: object
      properties:
        since:
          type: array
          items: {type: string}
          description: 'the first release of each minor that has the change. Later minors have it too, and a version without a suffix applies to any distribution'
        fixedIn:
          type: array
          items: {type: string}
          description: 'the first release of each minor that no longer has the change'
        etcd:
          type: string
          description: 'the first etcd version that has the change, which concerns only etcd members'
        containerd: {type: string, description: 'the first containerd version that has the change'}
        hosts:
          type: string
          enum: [cgroup-v1, containerd-template]
          description: 'the only hosts that the change concerns. A node whose host has been checked is judged by its facts'
        addOns:
          type: array
          items: {type: string}
          description: 'the bundled charts that the change concerns, if it concerns only clusters that have one of them'
        message: {type: string}
        remedy: {type: string}
      required: [since, fixedIn, message]
    ReleaseCatalogueHazardInput:
      description: 'A change that the preflight warns about when a node would get it. Exactly one of `since`, `etcd` and `containerd` is required.'
      type: object
      properties:
        since:
          type: array
          items: {type: string}
          description: 'the first release of each minor that has the change. Later minors have it too, and a version without a suffix applies to any distribution'
        fixedIn:
          type: array
          items: {type: string}
          description: 'the first release of each minor that no longer has the change'
        etcd:
          type: string
          description: 'the first etcd version that has the change, which concerns only etcd members'
        containerd: {type: string, description: 'the first containerd version that has the change'}
        hosts:
          type: string
          enum: [cgroup-v1, containerd-template]
          description: 'the only hosts that the change concerns. A node whose host has been checked is judged by its facts'
        addOns:
          type: array
          items: {type: string}
          description: 'the bundled charts that the change concerns, if it concerns only clusters that have one of them'
        message: {type: string}
        remedy: {type: string}
      required: [since, message]
      additionalProperties: false
    ReleaseCatalogueInput:
      description: 'The components of RKE2 and K3s releases, and the upgrade rules that follow from them.'
      type: object
      properties:
        replace:
          type: boolean
          description: 'whether this replaces the catalogue in force instead of extending it'
        releases: {type: array, items: {$ref: '#/components/schemas/ReleaseCatalogueReleaseInput'}}
        etcdStopOvers:
          type: array
          items: {$ref: '#/components/schemas/ReleaseCatalogueEtcdStopOverInput'}
          description: 'the required intermediate versions of etcd'
        hazards: {type: array, items: {$ref: '#/components/schemas/ReleaseCatalogueHazardInput'}}
        removals:
          type: array
          items: {$ref: '#/components/schemas/ReleaseCatalogueRemovalInput'}
          description: 'the flags, feature gates and APIs that releases have removed'
      additionalProperties: false
    ReleaseCatalogueRelease:
      description: 'One release of RKE2 or K3s, with the day on which it was published.'
      type: object
      properties:
        version: {type: string}
        date: {type: string}
        etcd: {type: string}
        containerd: {type: string}
      required: [version, date, etcd, containerd]
    ReleaseCatalogueReleaseInput:
      description: 'One release of RKE2 or K3s, with the day on which it was published.'
      type: object
      properties:
        version: {type: string}
        date: {type: string}
        etcd: {type: string}
        containerd: {type: string}
      required: [version, date, etcd, containerd]
      additionalProperties: false
    ReleaseCatalogueRemoval:
      description: 'What a release no longer has. A component refuses to start with a flag or a feature gate that it does not know.'
      type: object
      properties:
        since:
          type: array
          items: {type: string}
          description: 'the first release of each minor that lacks them, as in a hazard'
        component: {type: string, description: 'whose flags these are, such as `kubelet`'}
        flags:
          type: array
          items: {type: string}
          description: 'without leading dashes. A final `*` matches any text'
        featureGates: {type: array, items: {type: string}, description: 'of any Kubernetes component'}
        apis: {type: array, items: {type: string}, description: 'each as `GROUP/VERSION/KIND`'}
      required: [since, flags, featureGates, apis]
    ReleaseCatalogueRemovalInput:
      description: 'What a release no longer has. A component refuses to start with a flag or a feature gate that it does not know.'
      type: object
      properties:
        since:
          type: array
          items: {type: string}
          description: 'the first release of each minor that lacks them, as in a hazard'
        component: {type: string, description: 'whose flags these are, such as `kubelet`'}
        flags:
          type: array
          items: {type: string}
          description: 'without leading dashes. A final `*` matches any text'
        featureGates: {type: array, items: {type: string}, description: 'of any Kubernetes component'}
        apis: {type: array, items: {type: string}, description: 'each as `GROUP/VERSION/KIND`'}
      required: [since]
      additionalProperties: false
    ReleaseRequest:
      description: 'Ends a hold or, with `override`, closes any drain token of the node.'
      type: object
      properties:
        override:
          type: boolean
          description: 'whether to close the drain token without waiting for its Job to end or for the node to be healthy'
        reason:
          type: string
          description: 'the operator''s reason, for the history; required for an override'
        holder: {type: string, description: 'whose hold to end, if not the requester''s own'}
      additionalProperties: false
    ReleaseResult:
      description: 'The result of releasing a node.'
      type: object
      properties:
        message: {type: string}
        hold:
          $ref: '#/components/schemas/Hold'
          description: 'the hold that is ending; absent if there was none'
        tokens:
          type: array
          items: {$ref: '#/components/schemas/Token'}
          description: 'the node''s drain tokens that are still open'
      required: [message, tokens]
    Requester:
      description: 'Identifies who asked for something.'
      type: object
      properties:
        name: {type: string}
        externalRef:
          type: string
          description: 'the requester''s own reference, such as a ticket number, which every resulting event repeats'
        campaignId: {type: string, description: 'the campaign that acts on the requester''s behalf'}
        unverified: {type: boolean, description: 'whether the name is only what the sender claimed'}
        reason:
          type: string
          description: 'why they asked, in their own words. A request that has a reason of its own, such as a pause, needs none here'
      required: [name, unverified]
    RestoreConfirmation:
      description: 'An admin''s confirmation that a restored installation may resume its work.'
      type: object
      properties:
        apiTokens:
          type: string
          enum: [keep, revoke]
          description: 'whether to keep or revoke the named API tokens and FleetLock URLs, which may have been revoked since the backup'
      required: [apiTokens]
    RestoreReview:
      description: 'Lists what a restore from a backup has brought back.'
      type: object
      properties:
        unconfirmed:
          type: boolean
          description: 'whether all work and named credentials are suspended until an admin confirms the restore'
        items:
          type: array
          items: {$ref: '#/components/schemas/RestoreReviewItem'}
          description: 'empty unless `unconfirmed` is true'
      required: [unconfirmed, items]
    RestoreReviewItem:
      description: 'Work that is unfinished in the backup, a source of new work, or a credential that is valid in the backup.'
      type: object
      properties:
        kind:
          type: string
          enum: [campaign, rollout, hold, plans, watched-folder, upgrade-policy, api-token, fleetlock-url, enrolled-password]
        name: {type: string}
        cluster: {type: string, description: 'the cluster''s name, if the item belongs to one'}
        detail: {type: string, description: 'the item''s state, as text for people'}
      required: [kind, name, detail]
    RevertGuard:
      description: 'What became of the revert guard of a node''s latest guarded upgrade. Each mark takes it over from the one before, so that every installation knows that the node was reverted.'
      type: object
      properties:
        token: {type: string, description: 'the drain token whose Job armed the guard'}
        state: {type: string, enum: [armed, upgraded, reverted, not-armed, unchanged]}
        from: {type: string, description: 'the version that was saved on the node'}
        to: {type: string, description: 'the version that the Job installed'}
        log:
          type: array
          items: {type: string}
          description: 'the last lines of the failed start''s journal without secrets, or why the guard could not be armed'
      required: [token, state, from, to, log]
    RevertOrder:
      description: 'What a drain token asks of the node''s revert guard. It outlasts the token''s work, because a recalled token must still disarm the guard.'
      type: object
      properties:
        from: {type: string, description: 'the version to go back to'}
        to: {type: string, description: 'the version that the upgrade installs'}
        after: {type: string, format: duration, description: 'how long the new version has to come up'}
        image: {type: string, description: 'the image that runs the guard''s script'}
        jobs: {$ref: '#/components/schemas/JobOptions'}
      required: [from, to, after, image, jobs]
    RevokeRequest:
      description: 'Revokes a node''s enrolled password.'
      type: object
      properties: {reason: {type: string, description: 'the operator''s reason, for the history'}}
      required: [reason]
      additionalProperties: false
    Rollout:
      description: 'One action over one cluster''s nodes. Each node''s progress is a separate `RolloutNode` record, so that a step costs the same in a cluster of any size. They share a partition, and a transaction writes this record after them.'
      type: object
      properties:
        id: {type: string}
        clusterId: {type: string}
        clusterName: {type: string}
        spec: {$ref: '#/components/schemas/RolloutSpec'}
        requester: {$ref: '#/components/schemas/Requester'}
        state: {type: string, enum: [queued, running, paused, aborting, aborted, succeeded]}
        cause:
          $ref: '#/components/schemas/Reason'
          description: 'why the rollout is paused or was aborted'
        waiting:
          $ref: '#/components/schemas/Wait'
          description: 'what keeps the next node from starting, other than this rollout''s own nodes in progress'
        progress: {$ref: '#/components/schemas/RolloutProgress'}
        baseline: {$ref: '#/components/schemas/RolloutBaseline'}
        route:
          type: array
          items: {type: string}
          description: 'the upgrade path, as the versions that every node gets in order; empty if the upgrade goes straight to its target'
        stop:
          type: string
          description: 'the version of the current hop of the upgrade path. `progress` and the nodes'' records describe this hop'
        snapshots: {type: array, items: {$ref: '#/components/schemas/Snapshot'}}
        waivers:
          type: array
          items: {$ref: '#/components/schemas/Waiver'}
          description: 'the waivers that an operator has added since the rollout was accepted'
        createdAt: {type: string, format: date-time}
        startedAt: {type: string, format: date-time}
        pausedAt: {type: string, format: date-time}
        finishedAt: {type: string, format: date-time}
        revision: {type: integer, description: 'grows with each change to this record'}
        nextActions:
          type: array
          items: {$ref: '#/components/schemas/NextAction'}
          description: 'what an operator can do about the rollout as a whole, its pause and its wait'
        timeLeft:
          $ref: '#/components/schemas/PlanEstimate'
          description: 'how long the unfinished nodes should take, at the pace of those that are done'
        disruption:
          $ref: '#/components/schemas/Disruption'
          description: 'what it has done to the workloads so far; absent until a node has started'
        amendment:
          $ref: '#/components/schemas/Amendment'
          description: 'what operators have changed since it was accepted. It applies on top of `spec`'
        approval:
          $ref: '#/components/schemas/RolloutApproval'
          description: 'present if the installation required a second person''s approval when it was accepted'
      required: [id, clusterId, clusterName, spec, requester, state, progress, baseline, route, snapshots, waivers, createdAt, revision]
    RolloutApproval:
      description: 'The approval that a rollout needs before it starts. `by` is absent until it is given.'
      type: object
      properties: {by: {type: string}}
    RolloutBaseline:
      description: 'The nodes that do not count against the rollout''s node budget.'
      type: object
      properties:
        cordoned:
          type: array
          items: {type: string}
          description: 'the nodes that others had cordoned before the rollout started'
        excused:
          type: array
          items: {type: string}
          description: 'the workers that were already out of service when an operator left them out'
      required: [cordoned, excused]
    RolloutDetail:
      description: 'A rollout with its nodes and drain tokens.'
      type: object
      properties:
        rollout: {$ref: '#/components/schemas/Rollout'}
        nodes:
          type: array
          items: {$ref: '#/components/schemas/RolloutNode'}
          description: 'the nodes, in the order in which they start'
        tokens:
          type: array
          items: {$ref: '#/components/schemas/Token'}
          description: 'the rollout''s open drain tokens, which give each node''s current step and wait'
      required: [rollout, nodes, tokens]
    RolloutNode:
      description: 'One node''s part in a rollout. While the node is out of service, its `Token` gives the step and any wait.'
      type: object
      properties:
        clusterId: {type: string}
        rolloutId: {type: string}
        name: {type: string}
        uid: {type: string}
        roles: {type: array, items: {type: string, enum: [etcd, control-plane]}}
        zone: {type: string}
        group: {type: string}
        rank: {type: integer, description: 'the index of the node''s group among the rollout''s groups'}
        fromVersion: {type: string}
        state: {type: string, enum: [pending, active, done, failed, skipped, gone]}
        attempt: {type: integer, description: 'starts at 1, and grows with each retry'}
        approvedBy: {type: string}
        cause: {$ref: '#/components/schemas/Reason', description: 'why the node failed or was skipped'}
        log: {type: array, items: {type: string}, description: 'the last lines of a failed Job''s output'}
        deferral:
          $ref: '#/components/schemas/Reason'
          description: 'why the node''s drain would block or conflict with another, while the other nodes of its stage go first'
        awaited:
          type: array
          items: {$ref: '#/components/schemas/Workload'}
          description: 'the workloads that must become ready again after this node, until they have'
        removals:
          type: array
          items: {$ref: '#/components/schemas/ObjectRef'}
          description: 'the pods that an operator allows this attempt to delete despite their PodDisruptionBudgets'
        startedAt: {type: string, format: date-time}
        finishedAt: {type: string, format: date-time}
        nextActions:
          type: array
          items: {$ref: '#/components/schemas/NextAction'}
          description: 'what an operator can do about the node''s failure'
      required: [clusterId, rolloutId, name, uid, roles, rank, fromVersion, state, attempt, log, awaited, removals]
    RolloutPage:
      description: 'A list, or one page of it.'
      type: object
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Rollout'}}
        next:
          type: string
          description: 'the value to send as `after` for the next page; absent on the last page'
      required: [items]
    RolloutProgress:
      description: 'How many of the rollout''s nodes are in each state. Deleted nodes are not counted.'
      type: object
      properties:
        total: {type: integer}
        done: {type: integer}
        active: {type: integer}
        failed: {type: integer}
        skipped: {type: integer}
      required: [total, done, active, failed, skipped]
    RolloutRequest:
      description: 'Requests a rollout''s plan, or starts the rollout.'
      type: object
      properties:
        spec: {$ref: '#/components/schemas/RolloutSpecInput'}
        secrets: {type: array, items: {$ref: '#/components/schemas/JobSecretInput'}}
        again:
          type: boolean
          description: 'whether to run a named spec even though an operator aborted the same spec, and to include the nodes that were skipped under it'
        releases:
          type: array
          items: {type: string}
          description: 'the latest release of each minor, for planning an upgrade path. If any are given, no channel is asked for the others'
      required: [spec]
      additionalProperties: false
    RolloutSpec:
      description: 'What a rollout is asked to do. Once it is accepted, only an `Amendment` changes it. Only `action` is required.'
      type: object
      properties:
        name:
          type: string
          description: 'makes it a named rollout: the same input again does nothing, and different input with this name supersedes it'
        action: {$ref: '#/components/schemas/Action'}
        revision:
          type: string
          description: 'any text. A named job or restart runs again when this changes'
        selector: {type: string, description: 'selects the nodes that take part'}
        workerConcurrency:
          type: string
          description: 'how many workers may be out of service at once. A percentage is of all the cluster''s workers. With `auto`, as many go as do not conflict, up to the cluster''s limit or else 25%'
        skipUnready:
          type: boolean
          description: 'whether to leave out workers that are already down, instead of refusing the rollout'
        drain: {$ref: '#/components/schemas/DrainOptions'}
        settle:
          type: string
          format: duration
          description: 'how long a node must stay healthy before it returns to service; absent means 60 s for a server and 10 s for a worker'
        nodeTimeout:
          type: string
          format: duration
          description: 'the timeout for each of pulling the image, running the Job and coming back'
        waivers: {type: array, items: {$ref: '#/components/schemas/Waiver'}}
        hooks: {$ref: '#/components/schemas/Hooks'}
        schedule: {$ref: '#/components/schemas/Schedule'}
        gates: {$ref: '#/components/schemas/Gates'}
        snapshot:
          type: boolean
          description: 'whether etcd is saved before the first server; absent means whenever the cluster can'
        route:
          type: boolean
          description: 'whether an upgrade may follow an upgrade path through intermediate versions'
        versionRules:
          $ref: '#/components/schemas/VersionRules'
          description: 'rules in addition to Slipway''s own and the installation''s'
        jobs: {$ref: '#/components/schemas/JobOptions'}
        pod: {$ref: '#/components/schemas/PodTemplate'}
        groups:
          type: array
          items: {$ref: '#/components/schemas/NodeGroup'}
          description: 'node groups with their own settings. If there are any, only their nodes take part'
        secretFacts: {$ref: '#/components/schemas/SecretFacts'}
        observedEtcd:
          type: array
          items: {$ref: '#/components/schemas/ObservedEtcd'}
          description: 'the members that reported a different etcd version than the catalogue lists for their release. Slipway fills this in'
        revert:
          type: boolean
          description: 'whether a node puts its old version back if the new one does not come up; absent means wherever that is safe'
        revertAfter:
          type: string
          format: duration
          description: 'how long the new version has to come up; absent means two thirds of the node timeout, and at least 5 minutes'
        urgent:
          type: boolean
          description: 'whether it goes ahead of queued rollouts, and of one that only waits for its window or for a freeze'
        stageImages:
          type: boolean
          description: 'whether the nodes pull its images while it waits for a maintenance window'
      required: [action, selector, workerConcurrency, skipUnready, drain, nodeTimeout, waivers, hooks, schedule, gates, route, versionRules, jobs, pod, groups, secretFacts]
    RolloutSpecInput:
      description: 'What a rollout is asked to do. Once it is accepted, only an `Amendment` changes it. Only `action` is required.'
      type: object
      properties:
        name:
          type: string
          description: 'makes it a named rollout: the same input again does nothing, and different input with this name supersedes it'
        action: {$ref: '#/components/schemas/ActionInput'}
        revision:
          type: string
          description: 'any text. A named job or restart runs again when this changes'
        selector: {type: string, description: 'selects the nodes that take part'}
        workerConcurrency:
          type: [string, integer]
          description: 'how many workers may be out of service at once. A percentage is of all the cluster''s workers. With `auto`, as many go as do not conflict, up to the cluster''s limit or else 25%'
        skipUnready:
          type: boolean
          description: 'whether to leave out workers that are already down, instead of refusing the rollout'
        drain: {$ref: '#/components/schemas/DrainOptionsInput'}
        settle:
          type: string
          format: duration
          description: 'how long a node must stay healthy before it returns to service; absent means 60 s for a server and 10 s for a worker'
        nodeTimeout:
          type: string
          format: duration
          description: 'the timeout for each of pulling the image, running the Job and coming back'
        waivers: {type: array, items: {$ref: '#/components/schemas/WaiverInput'}}
        hooks: {$ref: '#/components/schemas/HooksInput'}
        schedule: {$ref: '#/components/schemas/ScheduleInput'}
        gates: {$ref: '#/components/schemas/GatesInput'}
        snapshot:
          type: boolean
          description: 'whether etcd is saved before the first server; absent means whenever the cluster can'
        route:
          type: boolean
          description: 'whether an upgrade may follow an upgrade path through intermediate versions'
        versionRules:
          $ref: '#/components/schemas/VersionRulesInput'
          description: 'rules in addition to Slipway''s own and the installation''s'
        jobs: {$ref: '#/components/schemas/JobOptionsInput'}
        pod: {$ref: '#/components/schemas/PodTemplateInput'}
        groups:
          type: array
          items: {$ref: '#/components/schemas/NodeGroupInput'}
          description: 'node groups with their own settings. If there are any, only their nodes take part'
        secretFacts: {$ref: '#/components/schemas/SecretFactsInput'}
        observedEtcd:
          type: array
          items: {$ref: '#/components/schemas/ObservedEtcdInput'}
          description: 'the members that reported a different etcd version than the catalogue lists for their release. Slipway fills this in'
        revert:
          type: boolean
          description: 'whether a node puts its old version back if the new one does not come up; absent means wherever that is safe'
        revertAfter:
          type: string
          format: duration
          description: 'how long the new version has to come up; absent means two thirds of the node timeout, and at least 5 minutes'
        urgent:
          type: boolean
          description: 'whether it goes ahead of queued rollouts, and of one that only waits for its window or for a freeze'
        stageImages:
          type: boolean
          description: 'whether the nodes pull its images while it waits for a maintenance window'
      required: [action]
      additionalProperties: false
    Roster:
      description: 'The registry''s record of a cluster as a whole. It is published after the `Identity` records that changed with it.'
      type: object
      properties:
        clusterId: {type: string}
        findings:
          type: array
          items: {$ref: '#/components/schemas/Reason'}
          description: 'the problems that concern no single node'
        apiCertificateExpiresAt:
          type: string
          format: date-time
          description: 'when the certificate expires of the API server that Slipway last connected to'
        revision:
          type: integer
          description: 'grows with each change to this record or to one of the cluster''s identities'
      required: [clusterId, findings, revision]
    RuleChange:
      description: 'The response to a change of the fleet''s rules or policies.'
      type: object
      properties:
        message: {type: string}
        freeze:
          $ref: '#/components/schemas/FleetFreeze'
          description: 'the freeze that was added, lifted or given an exemption'
      required: [message]
    Schedule:
      description: 'When nodes may start. A node that has reached its drain is always finished.'
      type: object
      properties:
        windows:
          type: array
          items: {$ref: '#/components/schemas/Window'}
          description: 'the maintenance windows, of which any one must be open; empty means any time'
        freezes: {type: array, items: {$ref: '#/components/schemas/Freeze'}}
        soak:
          type: string
          format: duration
          description: 'how long a finished node still counts against the node budget after it is back in service'
      required: [windows, freezes]
    ScheduleInput:
      description: 'When nodes may start. A node that has reached its drain is always finished.'
      type: object
      properties:
        windows:
          type: array
          items: {$ref: '#/components/schemas/WindowInput'}
          description: 'the maintenance windows, of which any one must be open; empty means any time'
        freezes: {type: array, items: {$ref: '#/components/schemas/FreezeInput'}}
        soak:
          type: string
          format: duration
          description: 'how long a finished node still counts against the node budget after it is back in service'
      additionalProperties: false
    SecretFacts:
      description: 'What Slipway recorded about a rollout''s Secrets when it accepted the request. Any value in a request is replaced.'
      type: object
      properties:
        hashes:
          type: object
          additionalProperties: {type: string}
          description: 'each Secret''s hash by its name, so that a changed script counts as changed input'
        carried:
          type: array
          items: {type: string}
          description: 'the Secrets whose content came with the request. Each Job gets a copy, which is deleted with the Job'
      required: [hashes, carried]
    SecretFactsInput:
      description: 'What Slipway recorded about a rollout''s Secrets when it accepted the request. Any value in a request is replaced.'
      type: object
      properties:
        hashes:
          type: object
          additionalProperties: {type: string}
          description: 'each Secret''s hash by its name, so that a changed script counts as changed input'
        carried:
          type: array
          items: {type: string}
          description: 'the Secrets whose content came with the request. Each Job gets a copy, which is deleted with the Job'
      additionalProperties: false
    Slot:
      description: 'A cluster''s place under the installation''s limits for each label. Its rollouts get no drain token without one.'
      type: object
      properties:
        clusterId: {type: string}
        clusterName: {type: string}
        sequence: {type: integer, description: 'that of the `SlotClaim` which it answers'}
        labels: {type: object, additionalProperties: {type: string}}
        grantedAt: {type: string, format: date-time}
      required: [clusterId, clusterName, sequence, labels, grantedAt]
    Snapshot:
      description: 'An etcd snapshot that the cluster has confirmed, or a copy of K3s''s SQLite database.'
      type: object
      properties:
        name: {type: string}
        node: {type: string, description: 'the server that took the snapshot'}
        locations:
          type: array
          items: {type: string}
          description: 'a `file://` URL on that node, and an `s3://` URL if there is a copy'
        version:
          type: string
          description: 'the oldest version that a server ran, which is the one to restore the snapshot with'
        before:
          type: string
          description: 'the version that the servers were about to get; absent for other actions than an upgrade'
        takenAt: {type: string, format: date-time}
        datastore: {type: string, enum: [etcd, sqlite, external], description: 'absent means etcd'}
        warning:
          type: string
          description: 'what is missing, such as the S3 copy that the server is configured for'
      required: [name, node, locations, version, takenAt]
    StartResult:
      description: 'The response to starting a rollout.'
      type: object
      properties:
        message: {type: string}
        plan: {$ref: '#/components/schemas/Plan'}
        rollout:
          $ref: '#/components/schemas/Rollout'
          description: 'the new rollout, or an unfinished one with the same spec; absent if there was nothing to do'
      required: [message]
    SucPlan:
      description: 'The system-upgrade-controller Plan that a group comes from. Slipway reads and writes the Plan''s node label as that controller does.'
      type: object
      properties:
        name: {type: string}
        digest:
          type: string
          description: 'the input of the Plan''s hash between its version and its Secrets, which is its service account''s name and the values that its digest annotation points to'
      required: [name]
    SucPlanInput:
      description: 'The system-upgrade-controller Plan that a group comes from. Slipway reads and writes the Plan''s node label as that controller does.'
      type: object
      properties:
        name: {type: string}
        digest:
          type: string
          description: 'the input of the Plan''s hash between its version and its Secrets, which is its service account''s name and the values that its digest annotation points to'
      required: [name]
      additionalProperties: false
    Taint:
      description: 'A taint of a Kubernetes Node.'
      type: object
      properties:
        key: {type: string}
        value: {type: string, description: 'empty if it has none'}
        effect: {type: string}
      required: [key, value, effect]
    Ticket:
      description: 'An enrollment ticket. Its bearer can fetch the node''s password once, until the ticket expires.'
      type: object
      properties:
        node: {type: string}
        ticket: {type: string}
        expiresAt: {type: string, format: date-time}
      required: [node, ticket, expiresAt]
    TicketRequest:
      description: 'Requests a ticket with which a machine can fetch its own password once.'
      type: object
      properties:
        validFor: {type: string, format: duration, description: 'absent means an hour'}
        withNodeId:
          type: boolean
          description: 'whether the machine will run with `--with-node-id`, and so needs an id as well'
      additionalProperties: false
    Token:
      description: 'A drain token, which permits one node to be taken out of service and tells the executor to do so. The record exists from the grant to the release, and never expires.'
      type: object
      properties:
        id: {type: string}
        clusterId: {type: string}
        clusterName: {type: string}
        installation: {type: string, description: 'the installation whose executor handles the token'}
        sequence: {type: integer}
        node: {type: string}
        nodeUid: {type: string}
        kind: {type: string, enum: [rollout, hold]}
        holder: {type: string, description: 'the id of the rollout or hold that has the token'}
        namespace:
          type: string
          description: 'where the token''s Job runs, if not in Slipway''s own namespace'
        requester: {$ref: '#/components/schemas/Requester'}
        grantedAt: {type: string, format: date-time}
        settle:
          type: string
          format: duration
          description: 'how long the node must stay healthy after a Job or a hold before it returns to service'
        work:
          $ref: '#/components/schemas/TokenWork'
          description: 'what a rollout wants done to the node; absent for a hold, and once the token is to be closed without further work'
        loan:
          $ref: '#/components/schemas/HoldOrder'
          description: 'what a hold asks of the executor; present only for a hold'
        override:
          $ref: '#/components/schemas/OperatorOverride'
          description: 'present once an operator has asked to close the token without waiting'
        step:
          type: string
          enum: [cordon, pre-hooks, drain, act, verify, post-hooks, held, closing, closed, unknown]
        waiting: {$ref: '#/components/schemas/Wait'}
        nextActions:
          type: array
          items: {$ref: '#/components/schemas/NextAction'}
          description: 'what an operator can do about the token''s wait'
        revert:
          $ref: '#/components/schemas/RevertOrder'
          description: 'present if the token''s Job arms the node''s revert guard'
      required: [id, clusterId, clusterName, installation, sequence, node, nodeUid, kind, holder, requester, grantedAt, settle, step]
    TokenWork:
      description: 'What a rollout wants done to the node.'
      type: object
      properties:
        action: {$ref: '#/components/schemas/Action'}
        attempt: {type: integer}
        drain: {$ref: '#/components/schemas/DrainOptions'}
        timeout:
          type: string
          format: duration
          description: 'the timeout for the Job, and separately for the node to come back'
        toleratedCordons:
          type: array
          items: {type: string}
          description: 'the servers that were cordoned before the rollout, and so do not count as out of service'
        recipe:
          $ref: '#/components/schemas/JobTemplate'
          description: 'the template from which the node''s Jobs are built'
        hooks: {$ref: '#/components/schemas/Hooks'}
        answers: {type: array, items: {$ref: '#/components/schemas/HookAnswer'}}
        skipsCordon:
          type: boolean
          description: 'whether the node stays schedulable, as a cluster''s only node does'
        ignoresHelmPods: {type: boolean, description: 'whether a server may restart while a Helm pod runs'}
        drainBefore:
          type: string
          format: date-time
          description: 'when the maintenance window closes or a freeze begins. A node that has not reached its drain by then returns to service'
      required: [action, attempt, drain, timeout, toleratedCordons, recipe, hooks, answers]
    UpdateClusterRequest:
      description: 'Changes a cluster''s name, labels or policy. Whatever is left out stays as it is.'
      type: object
      properties:
        name: {type: string}
        setLabels: {type: object, additionalProperties: {type: string}}
        removeLabels: {type: array, items: {type: string}}
        policy: {$ref: '#/components/schemas/PolicyPatchInput'}
      additionalProperties: false
    UpgradePolicy:
      description: 'An upgrade policy and its progress. Each of its clusters has a `PolicyCluster` record.'
      type: object
      properties:
        name: {type: string}
        spec: {$ref: '#/components/schemas/UpgradePolicySpec'}
        requester:
          $ref: '#/components/schemas/Requester'
          description: 'who set it last. Its campaigns run in their name'
        createdAt: {type: string, format: date-time}
        run:
          $ref: '#/components/schemas/UpgradePolicyRun'
          description: 'its campaign, from the request to the end'
        campaigns:
          type: integer
          description: 'how many campaigns it has asked for, from which each one''s id is derived'
        trials:
          type: array
          items: {$ref: '#/components/schemas/UpgradePolicyTrial'}
          description: 'how long its clusters have run each release, for the rings that follow it'
      required: [name, spec, requester, createdAt, campaigns, trials]
    UpgradePolicyRun:
      description: 'A campaign that the policy has asked for.'
      type: object
      properties:
        campaignId: {type: string}
        requestedAt: {type: string, format: date-time}
        leftOut:
          type: array
          items: {type: string}
          description: 'the ids of the clusters that the policy itself has skipped'
        stopped:
          type: boolean
          description: 'whether it was paused or halted when the policy last saw it unfinished'
      required: [campaignId, requestedAt, leftOut, stopped]
    UpgradePolicySpec:
      description: 'A standing rule that keeps clusters on a release channel. Only `name` and `campaign` are required.'
      type: object
      properties:
        name: {type: string}
        campaign:
          $ref: '#/components/schemas/CampaignSpec'
          description: 'the campaign to run. It selects the policy''s clusters, and its action is an upgrade to a channel'
        maxMinor: {type: string, description: 'the newest minor to install, such as `v1.34`'}
        minAge:
          type: string
          format: duration
          description: 'how long ago Slipway must have first seen a release; defaults to 24 hours'
        after:
          $ref: '#/components/schemas/UpgradePolicySpecRing'
          description: 'the policy whose clusters must run a release first'
      required: [campaign, minAge]
    UpgradePolicySpecInput:
      description: 'A standing rule that keeps clusters on a release channel. Only `name` and `campaign` are required.'
      type: object
      properties:
        name: {type: string}
        campaign:
          $ref: '#/components/schemas/CampaignSpecInput'
          description: 'the campaign to run. It selects the policy''s clusters, and its action is an upgrade to a channel'
        maxMinor: {type: string, description: 'the newest minor to install, such as `v1.34`'}
        minAge:
          type: string
          format: duration
          description: 'how long ago Slipway must have first seen a release; defaults to 24 hours'
        after:
          $ref: '#/components/schemas/UpgradePolicySpecRingInput'
          description: 'the policy whose clusters must run a release first'
      required: [campaign]
      additionalProperties: false
    UpgradePolicySpecRing:
      description: 'The ring that goes first.'
      type: object
      properties:
        policy: {type: string}
        soak: {type: string, format: duration, description: 'how long its clusters must have run a release'}
      required: [policy, soak]
    UpgradePolicySpecRingInput:
      description: 'The ring that goes first.'
      type: object
      properties:
        policy: {type: string}
        soak: {type: string, format: duration, description: 'how long its clusters must have run a release'}
      required: [policy, soak]
      additionalProperties: false
    UpgradePolicyTrial:
      description: 'The time for which the policy''s clusters have run a release.'
      type: object
      properties:
        version: {type: string}
        before: {type: string, format: duration, description: 'the time up to the last interruption'}
        since: {type: string, format: date-time, description: 'absent while the time does not count'}
      required: [version, before]
    Verification:
      description: 'Whether a password matched the node''s Secret at the time of the request.'
      type: object
      properties: {node: {type: string}, matches: {type: boolean}, message: {type: string}}
      required: [node, matches, message]
    VerifyRequest:
      description: 'A password to check against a node''s Secret. Surrounding white space is ignored, as it is on a node.'
      type: object
      properties: {password: {type: string}}
      required: [password]
      additionalProperties: false
    VersionRequest:
      description: 'Denies a version, which needs a reason, or takes a denial back.'
      type: object
      properties: {version: {type: string}, reason: {type: string}}
      required: [version]
      additionalProperties: false
    VersionRules:
      description: 'Releases that must not be installed, and releases that must not be skipped.'
      type: object
      properties:
        deny: {type: array, items: {$ref: '#/components/schemas/VersionRulesDenial'}}
        stopOvers:
          type: array
          items: {$ref: '#/components/schemas/VersionRulesStopOver'}
          description: 'the required intermediate versions'
        catalogue:
          $ref: '#/components/schemas/ReleaseCatalogue'
          description: 'extends or replaces the release catalogue'
      required: [deny, stopOvers]
    VersionRulesDenial:
      description: 'A version that must not be installed. Without a distribution''s suffix, it covers every release of that version.'
      type: object
      properties: {version: {type: string}, reason: {type: string}}
      required: [version]
    VersionRulesDenialInput:
      description: 'A version that must not be installed. Without a distribution''s suffix, it covers every release of that version.'
      type: object
      properties: {version: {type: string}, reason: {type: string}}
      required: [version]
      additionalProperties: false
    VersionRulesInput:
      description: 'Releases that must not be installed, and releases that must not be skipped.'
      type: object
      properties:
        deny: {type: array, items: {$ref: '#/components/schemas/VersionRulesDenialInput'}}
        stopOvers:
          type: array
          items: {$ref: '#/components/schemas/VersionRulesStopOverInput'}
          description: 'the required intermediate versions'
        catalogue:
          $ref: '#/components/schemas/ReleaseCatalogueInput'
          description: 'extends or replaces the release catalogue'
      additionalProperties: false
    VersionRulesStopOver:
      description: 'A required intermediate version. A node must run this release, or a later one of its minor, before it gets the next minor.'
      type: object
      properties:
        version: {type: string}
        etcdOnly: {type: boolean, description: 'whether the rule applies only to etcd members'}
        reason: {type: string}
      required: [version, etcdOnly]
    VersionRulesStopOverInput:
      description: 'A required intermediate version. A node must run this release, or a later one of its minor, before it gets the next minor.'
      type: object
      properties:
        version: {type: string}
        etcdOnly: {type: boolean, description: 'whether the rule applies only to etcd members'}
        reason: {type: string}
      required: [version]
      additionalProperties: false
    Wait:
      description: 'A wait, with its reason and the time at which it began.'
      type: object
      properties:
        reason: {$ref: '#/components/schemas/Reason'}
        since: {type: string, format: date-time}
      required: [reason, since]
    Waiver:
      description: 'An operator''s recorded decision to go on in spite of a check or a gate.'
      type: object
      properties: {check: {type: string, pattern: '^[a-z][a-z0-9-]*$'}, reason: {type: string}}
      required: [check, reason]
    WaiverInput:
      description: 'An operator''s recorded decision to go on in spite of a check or a gate.'
      type: object
      properties: {check: {type: string, pattern: '^[a-z][a-z0-9-]*$'}, reason: {type: string}}
      required: [check, reason]
      additionalProperties: false
    Wave:
      description: 'Selects clusters that go together, from those that are in no earlier wave.'
      type: object
      properties:
        name: {type: string}
        size:
          type: string
          description: 'how many clusters. A percentage is of all clusters that the campaign has work for. Absent means all that match'
        selector: {type: string}
        soak: {type: string, format: duration, description: 'absent means the campaign''s soak time'}
        approval:
          type: boolean
          description: 'whether the wave waits for an operator''s approval before its first cluster starts'
      required: [approval]
    WaveInput:
      description: 'Selects clusters that go together, from those that are in no earlier wave.'
      type: object
      properties:
        name: {type: string}
        size:
          type: [string, integer]
          description: 'how many clusters. A percentage is of all clusters that the campaign has work for. Absent means all that match'
        selector: {type: string}
        soak: {type: string, format: duration, description: 'absent means the campaign''s soak time'}
        approval:
          type: boolean
          description: 'whether the wave waits for an operator''s approval before its first cluster starts'
      additionalProperties: false
    WayBack:
      description: 'What undoes one stage of a rollout.'
      type: object
      properties:
        from:
          type: string
          description: 'the oldest version that the stage''s nodes run before it; absent for a job'
        to: {type: string, description: 'the version of the stage''s hop; absent for a job'}
        tier: {type: string, enum: [etcd-members, other-servers, workers]}
        nodes: {type: integer, description: 'how many nodes the stage has'}
        firstNode: {type: string, description: 'the node that would start the stage'}
        method: {type: string, enum: [revert, reinstall, restore, none]}
        why: {type: string, description: 'why the nodes do not revert themselves; absent if they do'}
        pointOfNoReturn:
          type: boolean
          description: 'whether this is the first stage of its hop that the old binary alone cannot undo'
      required: [tier, nodes, firstNode, method, pointOfNoReturn]
    WebhookStatus:
      description: 'A webhook''s deliveries since this replica of the gateway started. It contains neither the URL nor the secret.'
      type: object
      properties:
        name: {type: string}
        state: {type: string, enum: [ok, retrying, circuit-open, unknown]}
        partitions:
          type: integer
          description: 'how many partitions of the events topic this replica delivers'
        delivered: {type: integer}
        givenUp: {type: integer}
        waitingSince:
          type: string
          format: date-time
          description: 'the time of the oldest event that has not been sent yet'
        lastProblem:
          type: string
          description: 'the most recent error, even if deliveries have recovered since'
        refusedChange:
          type: string
          description: 'why the webhooks'' files, as they are now, are not in force'
      required: [name, state, partitions, delivered, givenUp]
    WebhookStatusPage:
      description: 'A list, or one page of it.'
      type: object
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/WebhookStatus'}}
        next:
          type: string
          description: 'the value to send as `after` for the next page; absent on the last page'
      required: [items]
    Window:
      description: 'A maintenance window, in which nodes may start. It follows the wall clock, so a window in the hour that a daylight saving change skips does not open that night, and one in a repeated hour is open both times.'
      type: object
      properties:
        days:
          type: array
          items: {type: string, enum: [monday, tuesday, wednesday, thursday, friday, saturday, sunday]}
          description: 'the days on which the window opens; defaults to all'
        start: {type: string}
        end:
          type: string
          description: 'the first moment at which the window is closed. If it is not after the start, it is on the next day'
        timeZone: {type: string, description: 'defaults to UTC'}
        weeksOfMonth:
          type: array
          items: {type: integer}
          description: 'makes it monthly: it opens only on these occurrences of its days in a month, from 1 to 4, or -1 for the last'
        daysOfMonth:
          type: array
          items: {type: integer}
          description: 'makes it monthly: it opens only on these dates, from 1 to 31, or -1 for a month''s last day'
        local:
          type: boolean
          description: 'whether the time zone of each cluster''s policy replaces `timeZone`'
      required: [days, start, end, timeZone]
    WindowInput:
      description: 'A maintenance window, in which nodes may start. It follows the wall clock, so a window in the hour that a daylight saving change skips does not open that night, and one in a repeated hour is open both times.'
      type: object
      properties:
        days:
          type: array
          items: {type: string, enum: [monday, tuesday, wednesday, thursday, friday, saturday, sunday]}
          description: 'the days on which the window opens; defaults to all'
        start: {type: string}
        end:
          type: string
          description: 'the first moment at which the window is closed. If it is not after the start, it is on the next day'
        timeZone: {type: string, description: 'defaults to UTC'}
        weeksOfMonth:
          type: array
          items: {type: integer}
          description: 'makes it monthly: it opens only on these occurrences of its days in a month, from 1 to 4, or -1 for the last'
        daysOfMonth:
          type: array
          items: {type: integer}
          description: 'makes it monthly: it opens only on these dates, from 1 to 31, or -1 for a month''s last day'
        local:
          type: boolean
          description: 'whether the time zone of each cluster''s policy replaces `timeZone`'
      required: [start, end]
      additionalProperties: false
    Workload:
      description: 'A workload that must become ready again after a node is done, or a Longhorn volume that must regain its replicas.'
      type: object
      properties:
        ref: {$ref: '#/components/schemas/ObjectRef'}
        ready: {type: integer, description: 'how many of its replicas were ready before the drain'}
        pinned: {type: boolean, description: 'whether one of its replicas can run only on that node'}
      required: [ref, ready, pinned]
    WorkloadDisruption:
      description: 'What a rollout did to one workload.'
      type: object
      properties:
        workload:
          $ref: '#/components/schemas/ObjectRef'
          description: 'the pods'' Deployment or other controller, or a pod that has none'
        pods:
          type: integer
          description: 'how many of its pods were moved. A replacement that is moved again does not count again'
        evictions: {type: integer}
        outages: {type: integer}
        downtime: {type: string, format: duration, description: 'its time without a ready pod'}
        ongoing: {type: boolean, description: 'whether it had no ready pod when it was last observed'}
      required: [workload, pods, evictions, outages, downtime, ongoing]

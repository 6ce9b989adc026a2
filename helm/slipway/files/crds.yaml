# Generated from the records by CustomResourceReferenceTest. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: rollouts.slipway.dev
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: slipway.dev
  scope: Namespaced
  names:
    kind: Rollout
    plural: rollouts
    categories:
    - slipway
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Phase
      type: string
      jsonPath: .status.phase
    - name: Progress
      type: string
      jsonPath: .status.progress
    - name: Reason
      type: string
      jsonPath: .status.conditions[?(@.type=='Ready')].reason
    - name: Id
      type: string
      jsonPath: .status.id
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    - name: Message
      type: string
      priority: 1
      jsonPath: .status.conditions[?(@.type=='Ready')].message
    schema:
      openAPIV3Schema:
        type: object
        required:
        - spec
        properties:
          status:
            type: object
            default:
              observedGeneration: -1
            properties:
              observedGeneration:
                type: integer
                format: int64
              phase:
                type: string
              id:
                type: string
              progress:
                type: string
              conditions:
                type: array
                items:
                  type: object
                  required:
                  - type
                  - status
                  properties:
                    type:
                      type: string
                    status:
                      type: string
                    reason:
                      type: string
                    message:
                      type: string
                    observedGeneration:
                      type: integer
                      format: int64
                    lastTransitionTime:
                      type: string
                      format: date-time
          spec:
            type: object
            x-kubernetes-preserve-unknown-fields: true
            required:
            - action
            properties:
              action:
                properties:
                  version:
                    type: string
                  channel:
                    type: string
                  image:
                    type: string
                  type:
                    type: string
                  node:
                    type: string
                  reboots:
                    type: boolean
                required:
                - type
                type: object
                x-kubernetes-preserve-unknown-fields: true
              revision:
                type: string
              selector:
                x-kubernetes-preserve-unknown-fields: true
              workerConcurrency:
                x-kubernetes-int-or-string: true
              skipUnready:
                type: boolean
              drain:
                type: object
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  enabled:
                    type: boolean
                  timeout:
                    type: string
                  evictUnmanaged:
                    type: boolean
                  protectEmptyDir:
                    type: boolean
                  deleteEmptyDirData:
                    type: boolean
                  protectDaemonSets:
                    type: boolean
                  disableEviction:
                    type: boolean
                  gracePeriod:
                    type: string
                  skipWaitAfter:
                    type: string
                  podSelector:
                    x-kubernetes-preserve-unknown-fields: true
                  rules:
                    type: array
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      required:
                      - action
                      properties:
                        action:
                          type: string
                        namespace:
                          type: string
                        selector:
                          x-kubernetes-preserve-unknown-fields: true
                        pod:
                          type: string
                  surge:
                    type: boolean
              settle:
                type: string
              nodeTimeout:
                type: string
              waivers:
                type: array
                items:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  required:
                  - check
                  - reason
                  properties:
                    check:
                      type: string
                    reason:
                      type: string
              hooks:
                type: object
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  preDrain:
                    type: array
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      required:
                      - name
                      properties:
                        name:
                          type: string
                        timeout:
                          type: string
                  postAction:
                    type: array
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      required:
                      - name
                      properties:
                        name:
                          type: string
                        timeout:
                          type: string
                  approval:
                    type: boolean
                  value:
                    type: string
              schedule:
                type: object
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  windows:
                    type: array
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      required:
                      - start
                      - end
                      properties:
                        days:
                          type: array
                          items:
                            type: string
                        start:
                          type: string
                        end:
                          type: string
                        timeZone:
                          type: string
                        weeksOfMonth:
                          type: array
                          items:
                            x-kubernetes-int-or-string: true
                        daysOfMonth:
                          type: array
                          items:
                            x-kubernetes-int-or-string: true
                        local:
                          type: boolean
                  freezes:
                    type: array
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      required:
                      - from
                      properties:
                        from:
                          type: string
                        to:
                          type: string
                        timeZone:
                          type: string
                        reason:
                          type: string
                  soak:
                    type: string
              gates:
                type: object
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  alerts:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    required:
                    - url
                    properties:
                      url:
                        type: string
                      selector:
                        x-kubernetes-preserve-unknown-fields: true
                      clusterLabel:
                        type: string
                  conditions:
                    type: array
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      required:
                      - resource
                      - condition
                      properties:
                        resource:
                          type: string
                        namespace:
                          type: string
                        name:
                          type: string
                        selector:
                          x-kubernetes-preserve-unknown-fields: true
                        condition:
                          type: string
                        status:
                          type: string
                  timeout:
                    type: string
                  approveIrreversible:
                    type: boolean
              snapshot:
                type: boolean
              route:
                type: boolean
              versionRules:
                type: object
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  deny:
                    type: array
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      required:
                      - version
                      properties:
                        version:
                          type: string
                        reason:
                          type: string
                  stopOvers:
                    type: array
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      required:
                      - version
                      properties:
                        version:
                          type: string
                        etcdOnly:
                          type: boolean
                        reason:
                          type: string
                  catalogue:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      replace:
                        type: boolean
                      releases:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          required:
                          - version
                          - date
                          - etcd
                          - containerd
                          properties:
                            version:
                              type: string
                            date:
                              type: string
                            etcd:
                              type: string
                            containerd:
                              type: string
                      etcdStopOvers:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          required:
                          - etcd
                          properties:
                            etcd:
                              type: string
                            reason:
                              type: string
                      hazards:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          required:
                          - message
                          properties:
                            since:
                              type: array
                              items:
                                type: string
                            fixedIn:
                              type: array
                              items:
                                type: string
                            etcd:
                              type: string
                            containerd:
                              type: string
                            hosts:
                              type: string
                            addOns:
                              type: array
                              items:
                                type: string
                            message:
                              type: string
                            remedy:
                              type: string
                      removals:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            since:
                              type: array
                              items:
                                type: string
                            component:
                              type: string
                            flags:
                              type: array
                              items:
                                type: string
                            featureGates:
                              type: array
                              items:
                                type: string
                            apis:
                              type: array
                              items:
                                type: string
              jobs:
                type: object
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  namespace:
                    type: string
                  registry:
                    type: string
                  pullSecrets:
                    type: array
                    items:
                      type: string
                  prePull:
                    type: array
                    items:
                      type: string
                  skipRuntimeImage:
                    type: boolean
              pod:
                type: object
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  prepare:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      image:
                        type: string
                      command:
                        type: array
                        items:
                          type: string
                      args:
                        type: array
                        items:
                          type: string
                      env:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          required:
                          - name
                          properties:
                            name:
                              type: string
                            value:
                              type: string
                            valueFrom:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                      envFrom:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                      volumes:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          required:
                          - source
                          - destination
                          properties:
                            source:
                              type: string
                            destination:
                              type: string
                      securityContext:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                  container:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      image:
                        type: string
                      command:
                        type: array
                        items:
                          type: string
                      args:
                        type: array
                        items:
                          type: string
                      env:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          required:
                          - name
                          properties:
                            name:
                              type: string
                            value:
                              type: string
                            valueFrom:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                      envFrom:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                      volumes:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          required:
                          - source
                          - destination
                          properties:
                            source:
                              type: string
                            destination:
                              type: string
                      securityContext:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                  serviceAccountName:
                    type: string
                  secrets:
                    type: array
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      required:
                      - name
                      properties:
                        name:
                          type: string
                        path:
                          type: string
                        ignoreUpdates:
                          type: boolean
                        defaultMode:
                          type: integer
                  priorityClassName:
                    type: string
                  labels:
                    type: object
                    additionalProperties:
                      type: string
                  annotations:
                    type: object
                    additionalProperties:
                      type: string
              groups:
                type: array
                items:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  required:
                  - name
                  properties:
                    name:
                      type: string
                    only:
                      type: string
                    selector:
                      x-kubernetes-preserve-unknown-fields: true
                    disabled:
                      type: boolean
                    concurrency:
                      x-kubernetes-int-or-string: true
                    drain:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        enabled:
                          type: boolean
                        timeout:
                          type: string
                        evictUnmanaged:
                          type: boolean
                        protectEmptyDir:
                          type: boolean
                        deleteEmptyDirData:
                          type: boolean
                        protectDaemonSets:
                          type: boolean
                        disableEviction:
                          type: boolean
                        gracePeriod:
                          type: string
                        skipWaitAfter:
                          type: string
                        podSelector:
                          x-kubernetes-preserve-unknown-fields: true
                        rules:
                          type: array
                          items:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            required:
                            - action
                            properties:
                              action:
                                type: string
                              namespace:
                                type: string
                              selector:
                                x-kubernetes-preserve-unknown-fields: true
                              pod:
                                type: string
                        surge:
                          type: boolean
                    nodeTimeout:
                      type: string
                    hooks:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        preDrain:
                          type: array
                          items:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            required:
                            - name
                            properties:
                              name:
                                type: string
                              timeout:
                                type: string
                        postAction:
                          type: array
                          items:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            required:
                            - name
                            properties:
                              name:
                                type: string
                              timeout:
                                type: string
                        approval:
                          type: boolean
                        value:
                          type: string
                    schedule:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        windows:
                          type: array
                          items:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            required:
                            - start
                            - end
                            properties:
                              days:
                                type: array
                                items:
                                  type: string
                              start:
                                type: string
                              end:
                                type: string
                              timeZone:
                                type: string
                              weeksOfMonth:
                                type: array
                                items:
                                  x-kubernetes-int-or-string: true
                              daysOfMonth:
                                type: array
                                items:
                                  x-kubernetes-int-or-string: true
                              local:
                                type: boolean
                        freezes:
                          type: array
                          items:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            required:
                            - from
                            properties:
                              from:
                                type: string
                              to:
                                type: string
                              timeZone:
                                type: string
                              reason:
                                type: string
                        soak:
                          type: string
                    pod:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        prepare:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            image:
                              type: string
                            command:
                              type: array
                              items:
                                type: string
                            args:
                              type: array
                              items:
                                type: string
                            env:
                              type: array
                              items:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                required:
                                - name
                                properties:
                                  name:
                                    type: string
                                  value:
                                    type: string
                                  valueFrom:
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                            envFrom:
                              type: array
                              items:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                            volumes:
                              type: array
                              items:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                required:
                                - source
                                - destination
                                properties:
                                  source:
                                    type: string
                                  destination:
                                    type: string
                            securityContext:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                        container:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            image:
                              type: string
                            command:
                              type: array
                              items:
                                type: string
                            args:
                              type: array
                              items:
                                type: string
                            env:
                              type: array
                              items:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                required:
                                - name
                                properties:
                                  name:
                                    type: string
                                  value:
                                    type: string
                                  valueFrom:
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                            envFrom:
                              type: array
                              items:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                            volumes:
                              type: array
                              items:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                required:
                                - source
                                - destination
                                properties:
                                  source:
                                    type: string
                                  destination:
                                    type: string
                            securityContext:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                        serviceAccountName:
                          type: string
                        secrets:
                          type: array
                          items:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            required:
                            - name
                            properties:
                              name:
                                type: string
                              path:
                                type: string
                              ignoreUpdates:
                                type: boolean
                              defaultMode:
                                type: integer
                        priorityClassName:
                          type: string
                        labels:
                          type: object
                          additionalProperties:
                            type: string
                        annotations:
                          type: object
                          additionalProperties:
                            type: string
                    labels:
                      type: object
                      additionalProperties:
                        type: string
                    sucPlan:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      required:
                      - name
                      properties:
                        name:
                          type: string
                        digest:
                          type: string
              revert:
                type: boolean
              revertAfter:
                type: string
              urgent:
                type: boolean
              stageImages:
                type: boolean
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: campaigns.slipway.dev
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: slipway.dev
  scope: Namespaced
  names:
    kind: Campaign
    plural: campaigns
    categories:
    - slipway
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Phase
      type: string
      jsonPath: .status.phase
    - name: Progress
      type: string
      jsonPath: .status.progress
    - name: Reason
      type: string
      jsonPath: .status.conditions[?(@.type=='Ready')].reason
    - name: Id
      type: string
      jsonPath: .status.id
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    - name: Message
      type: string
      priority: 1
      jsonPath: .status.conditions[?(@.type=='Ready')].message
    schema:
      openAPIV3Schema:
        type: object
        required:
        - spec
        properties:
          status:
            type: object
            default:
              observedGeneration: -1
            properties:
              observedGeneration:
                type: integer
                format: int64
              phase:
                type: string
              id:
                type: string
              progress:
                type: string
              conditions:
                type: array
                items:
                  type: object
                  required:
                  - type
                  - status
                  properties:
                    type:
                      type: string
                    status:
                      type: string
                    reason:
                      type: string
                    message:
                      type: string
                    observedGeneration:
                      type: integer
                      format: int64
                    lastTransitionTime:
                      type: string
                      format: date-time
          spec:
            type: object
            x-kubernetes-preserve-unknown-fields: true
            required:
            - rollout
            properties:
              clusters:
                x-kubernetes-preserve-unknown-fields: true
              clusterNames:
                type: array
                items:
                  type: string
              rollout:
                type: object
                x-kubernetes-preserve-unknown-fields: true
                required:
                - action
                properties:
                  action:
                    properties:
                      version:
                        type: string
                      channel:
                        type: string
                      image:
                        type: string
                      type:
                        type: string
                      node:
                        type: string
                      reboots:
                        type: boolean
                    required:
                    - type
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  revision:
                    type: string
                  selector:
                    x-kubernetes-preserve-unknown-fields: true
                  workerConcurrency:
                    x-kubernetes-int-or-string: true
                  skipUnready:
                    type: boolean
                  drain:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      enabled:
                        type: boolean
                      timeout:
                        type: string
                      evictUnmanaged:
                        type: boolean
                      protectEmptyDir:
                        type: boolean
                      deleteEmptyDirData:
                        type: boolean
                      protectDaemonSets:
                        type: boolean
                      disableEviction:
                        type: boolean
                      gracePeriod:
                        type: string
                      skipWaitAfter:
                        type: string
                      podSelector:
                        x-kubernetes-preserve-unknown-fields: true
                      rules:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          required:
                          - action
                          properties:
                            action:
                              type: string
                            namespace:
                              type: string
                            selector:
                              x-kubernetes-preserve-unknown-fields: true
                            pod:
                              type: string
                      surge:
                        type: boolean
                  settle:
                    type: string
                  nodeTimeout:
                    type: string
                  waivers:
                    type: array
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      required:
                      - check
                      - reason
                      properties:
                        check:
                          type: string
                        reason:
                          type: string
                  hooks:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      preDrain:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          required:
                          - name
                          properties:
                            name:
                              type: string
                            timeout:
                              type: string
                      postAction:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          required:
                          - name
                          properties:
                            name:
                              type: string
                            timeout:
                              type: string
                      approval:
                        type: boolean
                      value:
                        type: string
                  schedule:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      windows:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          required:
                          - start
                          - end
                          properties:
                            days:
                              type: array
                              items:
                                type: string
                            start:
                              type: string
                            end:
                              type: string
                            timeZone:
                              type: string
                            weeksOfMonth:
                              type: array
                              items:
                                x-kubernetes-int-or-string: true
                            daysOfMonth:
                              type: array
                              items:
                                x-kubernetes-int-or-string: true
                            local:
                              type: boolean
                      freezes:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          required:
                          - from
                          properties:
                            from:
                              type: string
                            to:
                              type: string
                            timeZone:
                              type: string
                            reason:
                              type: string
                      soak:
                        type: string
                  gates:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      alerts:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        required:
                        - url
                        properties:
                          url:
                            type: string
                          selector:
                            x-kubernetes-preserve-unknown-fields: true
                          clusterLabel:
                            type: string
                      conditions:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          required:
                          - resource
                          - condition
                          properties:
                            resource:
                              type: string
                            namespace:
                              type: string
                            name:
                              type: string
                            selector:
                              x-kubernetes-preserve-unknown-fields: true
                            condition:
                              type: string
                            status:
                              type: string
                      timeout:
                        type: string
                      approveIrreversible:
                        type: boolean
                  snapshot:
                    type: boolean
                  route:
                    type: boolean
                  versionRules:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      deny:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          required:
                          - version
                          properties:
                            version:
                              type: string
                            reason:
                              type: string
                      stopOvers:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          required:
                          - version
                          properties:
                            version:
                              type: string
                            etcdOnly:
                              type: boolean
                            reason:
                              type: string
                      catalogue:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          replace:
                            type: boolean
                          releases:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              required:
                              - version
                              - date
                              - etcd
                              - containerd
                              properties:
                                version:
                                  type: string
                                date:
                                  type: string
                                etcd:
                                  type: string
                                containerd:
                                  type: string
                          etcdStopOvers:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              required:
                              - etcd
                              properties:
                                etcd:
                                  type: string
                                reason:
                                  type: string
                          hazards:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              required:
                              - message
                              properties:
                                since:
                                  type: array
                                  items:
                                    type: string
                                fixedIn:
                                  type: array
                                  items:
                                    type: string
                                etcd:
                                  type: string
                                containerd:
                                  type: string
                                hosts:
                                  type: string
                                addOns:
                                  type: array
                                  items:
                                    type: string
                                message:
                                  type: string
                                remedy:
                                  type: string
                          removals:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                since:
                                  type: array
                                  items:
                                    type: string
                                component:
                                  type: string
                                flags:
                                  type: array
                                  items:
                                    type: string
                                featureGates:
                                  type: array
                                  items:
                                    type: string
                                apis:
                                  type: array
                                  items:
                                    type: string
                  jobs:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      namespace:
                        type: string
                      registry:
                        type: string
                      pullSecrets:
                        type: array
                        items:
                          type: string
                      prePull:
                        type: array
                        items:
                          type: string
                      skipRuntimeImage:
                        type: boolean
                  pod:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      prepare:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          image:
                            type: string
                          command:
                            type: array
                            items:
                              type: string
                          args:
                            type: array
                            items:
                              type: string
                          env:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              required:
                              - name
                              properties:
                                name:
                                  type: string
                                value:
                                  type: string
                                valueFrom:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                          envFrom:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                          volumes:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              required:
                              - source
                              - destination
                              properties:
                                source:
                                  type: string
                                destination:
                                  type: string
                          securityContext:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                      container:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          image:
                            type: string
                          command:
                            type: array
                            items:
                              type: string
                          args:
                            type: array
                            items:
                              type: string
                          env:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              required:
                              - name
                              properties:
                                name:
                                  type: string
                                value:
                                  type: string
                                valueFrom:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                          envFrom:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                          volumes:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              required:
                              - source
                              - destination
                              properties:
                                source:
                                  type: string
                                destination:
                                  type: string
                          securityContext:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                      serviceAccountName:
                        type: string
                      secrets:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          required:
                          - name
                          properties:
                            name:
                              type: string
                            path:
                              type: string
                            ignoreUpdates:
                              type: boolean
                            defaultMode:
                              type: integer
                      priorityClassName:
                        type: string
                      labels:
                        type: object
                        additionalProperties:
                          type: string
                      annotations:
                        type: object
                        additionalProperties:
                          type: string
                  groups:
                    type: array
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      required:
                      - name
                      properties:
                        name:
                          type: string
                        only:
                          type: string
                        selector:
                          x-kubernetes-preserve-unknown-fields: true
                        disabled:
                          type: boolean
                        concurrency:
                          x-kubernetes-int-or-string: true
                        drain:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            enabled:
                              type: boolean
                            timeout:
                              type: string
                            evictUnmanaged:
                              type: boolean
                            protectEmptyDir:
                              type: boolean
                            deleteEmptyDirData:
                              type: boolean
                            protectDaemonSets:
                              type: boolean
                            disableEviction:
                              type: boolean
                            gracePeriod:
                              type: string
                            skipWaitAfter:
                              type: string
                            podSelector:
                              x-kubernetes-preserve-unknown-fields: true
                            rules:
                              type: array
                              items:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                required:
                                - action
                                properties:
                                  action:
                                    type: string
                                  namespace:
                                    type: string
                                  selector:
                                    x-kubernetes-preserve-unknown-fields: true
                                  pod:
                                    type: string
                            surge:
                              type: boolean
                        nodeTimeout:
                          type: string
                        hooks:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            preDrain:
                              type: array
                              items:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                required:
                                - name
                                properties:
                                  name:
                                    type: string
                                  timeout:
                                    type: string
                            postAction:
                              type: array
                              items:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                required:
                                - name
                                properties:
                                  name:
                                    type: string
                                  timeout:
                                    type: string
                            approval:
                              type: boolean
                            value:
                              type: string
                        schedule:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            windows:
                              type: array
                              items:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                required:
                                - start
                                - end
                                properties:
                                  days:
                                    type: array
                                    items:
                                      type: string
                                  start:
                                    type: string
                                  end:
                                    type: string
                                  timeZone:
                                    type: string
                                  weeksOfMonth:
                                    type: array
                                    items:
                                      x-kubernetes-int-or-string: true
                                  daysOfMonth:
                                    type: array
                                    items:
                                      x-kubernetes-int-or-string: true
                                  local:
                                    type: boolean
                            freezes:
                              type: array
                              items:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                required:
                                - from
                                properties:
                                  from:
                                    type: string
                                  to:
                                    type: string
                                  timeZone:
                                    type: string
                                  reason:
                                    type: string
                            soak:
                              type: string
                        pod:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            prepare:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                image:
                                  type: string
                                command:
                                  type: array
                                  items:
                                    type: string
                                args:
                                  type: array
                                  items:
                                    type: string
                                env:
                                  type: array
                                  items:
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    required:
                                    - name
                                    properties:
                                      name:
                                        type: string
                                      value:
                                        type: string
                                      valueFrom:
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                envFrom:
                                  type: array
                                  items:
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                volumes:
                                  type: array
                                  items:
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    required:
                                    - source
                                    - destination
                                    properties:
                                      source:
                                        type: string
                                      destination:
                                        type: string
                                securityContext:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                            container:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                image:
                                  type: string
                                command:
                                  type: array
                                  items:
                                    type: string
                                args:
                                  type: array
                                  items:
                                    type: string
                                env:
                                  type: array
                                  items:
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    required:
                                    - name
                                    properties:
                                      name:
                                        type: string
                                      value:
                                        type: string
                                      valueFrom:
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                envFrom:
                                  type: array
                                  items:
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                volumes:
                                  type: array
                                  items:
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    required:
                                    - source
                                    - destination
                                    properties:
                                      source:
                                        type: string
                                      destination:
                                        type: string
                                securityContext:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                            serviceAccountName:
                              type: string
                            secrets:
                              type: array
                              items:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                required:
                                - name
                                properties:
                                  name:
                                    type: string
                                  path:
                                    type: string
                                  ignoreUpdates:
                                    type: boolean
                                  defaultMode:
                                    type: integer
                            priorityClassName:
                              type: string
                            labels:
                              type: object
                              additionalProperties:
                                type: string
                            annotations:
                              type: object
                              additionalProperties:
                                type: string
                        labels:
                          type: object
                          additionalProperties:
                            type: string
                        sucPlan:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          required:
                          - name
                          properties:
                            name:
                              type: string
                            digest:
                              type: string
                  revert:
                    type: boolean
                  revertAfter:
                    type: string
                  urgent:
                    type: boolean
                  stageImages:
                    type: boolean
              versions:
                type: array
                items:
                  type: string
              canary:
                type: object
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  name:
                    type: string
                  size:
                    x-kubernetes-int-or-string: true
                  selector:
                    x-kubernetes-preserve-unknown-fields: true
                  soak:
                    type: string
                  approval:
                    type: boolean
              skipCanary:
                type: boolean
              waves:
                type: array
                items:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    name:
                      type: string
                    size:
                      x-kubernetes-int-or-string: true
                    selector:
                      x-kubernetes-preserve-unknown-fields: true
                    soak:
                      type: string
                    approval:
                      type: boolean
              concurrency:
                x-kubernetes-int-or-string: true
              concurrencyPerLabel:
                type: object
                additionalProperties:
                  type: integer
              soak:
                type: string
              maxFailures:
                type: integer
              patience:
                type: string
              expiresAfter:
                type: string
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: upgradepolicies.slipway.dev
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: slipway.dev
  scope: Namespaced
  names:
    kind: UpgradePolicy
    plural: upgradepolicies
    categories:
    - slipway
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Phase
      type: string
      jsonPath: .status.phase
    - name: Progress
      type: string
      jsonPath: .status.progress
    - name: Reason
      type: string
      jsonPath: .status.conditions[?(@.type=='Ready')].reason
    - name: Id
      type: string
      jsonPath: .status.id
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    - name: Message
      type: string
      priority: 1
      jsonPath: .status.conditions[?(@.type=='Ready')].message
    schema:
      openAPIV3Schema:
        type: object
        required:
        - spec
        properties:
          status:
            type: object
            default:
              observedGeneration: -1
            properties:
              observedGeneration:
                type: integer
                format: int64
              phase:
                type: string
              id:
                type: string
              progress:
                type: string
              conditions:
                type: array
                items:
                  type: object
                  required:
                  - type
                  - status
                  properties:
                    type:
                      type: string
                    status:
                      type: string
                    reason:
                      type: string
                    message:
                      type: string
                    observedGeneration:
                      type: integer
                      format: int64
                    lastTransitionTime:
                      type: string
                      format: date-time
          spec:
            type: object
            x-kubernetes-preserve-unknown-fields: true
            required:
            - campaign
            properties:
              campaign:
                type: object
                x-kubernetes-preserve-unknown-fields: true
                required:
                - rollout
                properties:
                  clusters:
                    x-kubernetes-preserve-unknown-fields: true
                  clusterNames:
                    type: array
                    items:
                      type: string
                  rollout:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    required:
                    - action
                    properties:
                      action:
                        properties:
                          version:
                            type: string
                          channel:
                            type: string
                          image:
                            type: string
                          type:
                            type: string
                          node:
                            type: string
                          reboots:
                            type: boolean
                        required:
                        - type
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      revision:
                        type: string
                      selector:
                        x-kubernetes-preserve-unknown-fields: true
                      workerConcurrency:
                        x-kubernetes-int-or-string: true
                      skipUnready:
                        type: boolean
                      drain:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          enabled:
                            type: boolean
                          timeout:
                            type: string
                          evictUnmanaged:
                            type: boolean
                          protectEmptyDir:
                            type: boolean
                          deleteEmptyDirData:
                            type: boolean
                          protectDaemonSets:
                            type: boolean
                          disableEviction:
                            type: boolean
                          gracePeriod:
                            type: string
                          skipWaitAfter:
                            type: string
                          podSelector:
                            x-kubernetes-preserve-unknown-fields: true
                          rules:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              required:
                              - action
                              properties:
                                action:
                                  type: string
                                namespace:
                                  type: string
                                selector:
                                  x-kubernetes-preserve-unknown-fields: true
                                pod:
                                  type: string
                          surge:
                            type: boolean
                      settle:
                        type: string
                      nodeTimeout:
                        type: string
                      waivers:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          required:
                          - check
                          - reason
                          properties:
                            check:
                              type: string
                            reason:
                              type: string
                      hooks:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          preDrain:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              required:
                              - name
                              properties:
                                name:
                                  type: string
                                timeout:
                                  type: string
                          postAction:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              required:
                              - name
                              properties:
                                name:
                                  type: string
                                timeout:
                                  type: string
                          approval:
                            type: boolean
                          value:
                            type: string
                      schedule:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          windows:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              required:
                              - start
                              - end
                              properties:
                                days:
                                  type: array
                                  items:
                                    type: string
                                start:
                                  type: string
                                end:
                                  type: string
                                timeZone:
                                  type: string
                                weeksOfMonth:
                                  type: array
                                  items:
                                    x-kubernetes-int-or-string: true
                                daysOfMonth:
                                  type: array
                                  items:
                                    x-kubernetes-int-or-string: true
                                local:
                                  type: boolean
                          freezes:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              required:
                              - from
                              properties:
                                from:
                                  type: string
                                to:
                                  type: string
                                timeZone:
                                  type: string
                                reason:
                                  type: string
                          soak:
                            type: string
                      gates:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          alerts:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            required:
                            - url
                            properties:
                              url:
                                type: string
                              selector:
                                x-kubernetes-preserve-unknown-fields: true
                              clusterLabel:
                                type: string
                          conditions:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              required:
                              - resource
                              - condition
                              properties:
                                resource:
                                  type: string
                                namespace:
                                  type: string
                                name:
                                  type: string
                                selector:
                                  x-kubernetes-preserve-unknown-fields: true
                                condition:
                                  type: string
                                status:
                                  type: string
                          timeout:
                            type: string
                          approveIrreversible:
                            type: boolean
                      snapshot:
                        type: boolean
                      route:
                        type: boolean
                      versionRules:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          deny:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              required:
                              - version
                              properties:
                                version:
                                  type: string
                                reason:
                                  type: string
                          stopOvers:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              required:
                              - version
                              properties:
                                version:
                                  type: string
                                etcdOnly:
                                  type: boolean
                                reason:
                                  type: string
                          catalogue:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              replace:
                                type: boolean
                              releases:
                                type: array
                                items:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  required:
                                  - version
                                  - date
                                  - etcd
                                  - containerd
                                  properties:
                                    version:
                                      type: string
                                    date:
                                      type: string
                                    etcd:
                                      type: string
                                    containerd:
                                      type: string
                              etcdStopOvers:
                                type: array
                                items:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  required:
                                  - etcd
                                  properties:
                                    etcd:
                                      type: string
                                    reason:
                                      type: string
                              hazards:
                                type: array
                                items:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  required:
                                  - message
                                  properties:
                                    since:
                                      type: array
                                      items:
                                        type: string
                                    fixedIn:
                                      type: array
                                      items:
                                        type: string
                                    etcd:
                                      type: string
                                    containerd:
                                      type: string
                                    hosts:
                                      type: string
                                    addOns:
                                      type: array
                                      items:
                                        type: string
                                    message:
                                      type: string
                                    remedy:
                                      type: string
                              removals:
                                type: array
                                items:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    since:
                                      type: array
                                      items:
                                        type: string
                                    component:
                                      type: string
                                    flags:
                                      type: array
                                      items:
                                        type: string
                                    featureGates:
                                      type: array
                                      items:
                                        type: string
                                    apis:
                                      type: array
                                      items:
                                        type: string
                      jobs:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          namespace:
                            type: string
                          registry:
                            type: string
                          pullSecrets:
                            type: array
                            items:
                              type: string
                          prePull:
                            type: array
                            items:
                              type: string
                          skipRuntimeImage:
                            type: boolean
                      pod:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          prepare:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              image:
                                type: string
                              command:
                                type: array
                                items:
                                  type: string
                              args:
                                type: array
                                items:
                                  type: string
                              env:
                                type: array
                                items:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  required:
                                  - name
                                  properties:
                                    name:
                                      type: string
                                    value:
                                      type: string
                                    valueFrom:
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                              envFrom:
                                type: array
                                items:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                              volumes:
                                type: array
                                items:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  required:
                                  - source
                                  - destination
                                  properties:
                                    source:
                                      type: string
                                    destination:
                                      type: string
                              securityContext:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                          container:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              image:
                                type: string
                              command:
                                type: array
                                items:
                                  type: string
                              args:
                                type: array
                                items:
                                  type: string
                              env:
                                type: array
                                items:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  required:
                                  - name
                                  properties:
                                    name:
                                      type: string
                                    value:
                                      type: string
                                    valueFrom:
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                              envFrom:
                                type: array
                                items:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                              volumes:
                                type: array
                                items:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  required:
                                  - source
                                  - destination
                                  properties:
                                    source:
                                      type: string
                                    destination:
                                      type: string
                              securityContext:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                          serviceAccountName:
                            type: string
                          secrets:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              required:
                              - name
                              properties:
                                name:
                                  type: string
                                path:
                                  type: string
                                ignoreUpdates:
                                  type: boolean
                                defaultMode:
                                  type: integer
                          priorityClassName:
                            type: string
                          labels:
                            type: object
                            additionalProperties:
                              type: string
                          annotations:
                            type: object
                            additionalProperties:
                              type: string
                      groups:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          required:
                          - name
                          properties:
                            name:
                              type: string
                            only:
                              type: string
                            selector:
                              x-kubernetes-preserve-unknown-fields: true
                            disabled:
                              type: boolean
                            concurrency:
                              x-kubernetes-int-or-string: true
                            drain:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                enabled:
                                  type: boolean
                                timeout:
                                  type: string
                                evictUnmanaged:
                                  type: boolean
                                protectEmptyDir:
                                  type: boolean
                                deleteEmptyDirData:
                                  type: boolean
                                protectDaemonSets:
                                  type: boolean
                                disableEviction:
                                  type: boolean
                                gracePeriod:
                                  type: string
                                skipWaitAfter:
                                  type: string
                                podSelector:
                                  x-kubernetes-preserve-unknown-fields: true
                                rules:
                                  type: array
                                  items:
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    required:
                                    - action
                                    properties:
                                      action:
                                        type: string
                                      namespace:
                                        type: string
                                      selector:
                                        x-kubernetes-preserve-unknown-fields: true
                                      pod:
                                        type: string
                                surge:
                                  type: boolean
                            nodeTimeout:
                              type: string
                            hooks:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                preDrain:
                                  type: array
                                  items:
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    required:
                                    - name
                                    properties:
                                      name:
                                        type: string
                                      timeout:
                                        type: string
                                postAction:
                                  type: array
                                  items:
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    required:
                                    - name
                                    properties:
                                      name:
                                        type: string
                                      timeout:
                                        type: string
                                approval:
                                  type: boolean
                                value:
                                  type: string
                            schedule:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                windows:
                                  type: array
                                  items:
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    required:
                                    - start
                                    - end
                                    properties:
                                      days:
                                        type: array
                                        items:
                                          type: string
                                      start:
                                        type: string
                                      end:
                                        type: string
                                      timeZone:
                                        type: string
                                      weeksOfMonth:
                                        type: array
                                        items:
                                          x-kubernetes-int-or-string: true
                                      daysOfMonth:
                                        type: array
                                        items:
                                          x-kubernetes-int-or-string: true
                                      local:
                                        type: boolean
                                freezes:
                                  type: array
                                  items:
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    required:
                                    - from
                                    properties:
                                      from:
                                        type: string
                                      to:
                                        type: string
                                      timeZone:
                                        type: string
                                      reason:
                                        type: string
                                soak:
                                  type: string
                            pod:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                prepare:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    image:
                                      type: string
                                    command:
                                      type: array
                                      items:
                                        type: string
                                    args:
                                      type: array
                                      items:
                                        type: string
                                    env:
                                      type: array
                                      items:
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                        required:
                                        - name
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                          valueFrom:
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                    envFrom:
                                      type: array
                                      items:
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                    volumes:
                                      type: array
                                      items:
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                        required:
                                        - source
                                        - destination
                                        properties:
                                          source:
                                            type: string
                                          destination:
                                            type: string
                                    securityContext:
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                container:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    image:
                                      type: string
                                    command:
                                      type: array
                                      items:
                                        type: string
                                    args:
                                      type: array
                                      items:
                                        type: string
                                    env:
                                      type: array
                                      items:
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                        required:
                                        - name
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                          valueFrom:
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                    envFrom:
                                      type: array
                                      items:
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                    volumes:
                                      type: array
                                      items:
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                        required:
                                        - source
                                        - destination
                                        properties:
                                          source:
                                            type: string
                                          destination:
                                            type: string
                                    securityContext:
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                serviceAccountName:
                                  type: string
                                secrets:
                                  type: array
                                  items:
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    required:
                                    - name
                                    properties:
                                      name:
                                        type: string
                                      path:
                                        type: string
                                      ignoreUpdates:
                                        type: boolean
                                      defaultMode:
                                        type: integer
                                priorityClassName:
                                  type: string
                                labels:
                                  type: object
                                  additionalProperties:
                                    type: string
                                annotations:
                                  type: object
                                  additionalProperties:
                                    type: string
                            labels:
                              type: object
                              additionalProperties:
                                type: string
                            sucPlan:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              required:
                              - name
                              properties:
                                name:
                                  type: string
                                digest:
                                  type: string
                      revert:
                        type: boolean
                      revertAfter:
                        type: string
                      urgent:
                        type: boolean
                      stageImages:
                        type: boolean
                  versions:
                    type: array
                    items:
                      type: string
                  canary:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      name:
                        type: string
                      size:
                        x-kubernetes-int-or-string: true
                      selector:
                        x-kubernetes-preserve-unknown-fields: true
                      soak:
                        type: string
                      approval:
                        type: boolean
                  skipCanary:
                    type: boolean
                  waves:
                    type: array
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        name:
                          type: string
                        size:
                          x-kubernetes-int-or-string: true
                        selector:
                          x-kubernetes-preserve-unknown-fields: true
                        soak:
                          type: string
                        approval:
                          type: boolean
                  concurrency:
                    x-kubernetes-int-or-string: true
                  concurrencyPerLabel:
                    type: object
                    additionalProperties:
                      type: integer
                  soak:
                    type: string
                  maxFailures:
                    type: integer
                  patience:
                    type: string
                  expiresAfter:
                    type: string
              maxMinor:
                type: string
              minAge:
                type: string
              after:
                type: object
                x-kubernetes-preserve-unknown-fields: true
                required:
                - policy
                - soak
                properties:
                  policy:
                    type: string
                  soak:
                    type: string

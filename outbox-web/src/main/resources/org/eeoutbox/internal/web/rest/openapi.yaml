openapi: 3.1.0
info:
  title: EE Outbox
  version: "1"
  description: >
    Any role may read, except where a call names one. A user who is limited to tenants sees and changes only their
    events, and is refused what concerns all tenants. A body is a JSON object, and an unknown field or parameter is
    refused. Later releases may add fields to answers.
servers: [{url: .}]
security: [{basic: []}, {bearer: []}]
paths:
  /status:
    get:
      operationId: status
      summary: Health, and the unsent events in all and by topic
      responses:
        "200": {description: The status, content: {application/json: {schema: {$ref: "#/components/schemas/Status"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /traffic:
    get:
      operationId: traffic
      summary: Throughput and backlog over time, for all tenants
      parameters: [{name: range, in: query, schema: {enum: [hour, day], default: hour}}]
      responses:
        "200": {description: Oldest first, content: {application/json: {schema: {$ref: "#/components/schemas/Traffic"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /parked:
    parameters: &filter
      - {name: topic, in: query, schema: {type: string}}
      - &atConsumer {name: consumer, in: query, schema: {type: string}}
      - &atDestination {name: destination, in: query, description: "As /status names it, such as queue:orders or queue:orders@kafka", schema: {type: string}}
      - {name: type, in: query, schema: {type: string}}
      - {name: key, in: query, schema: {type: string}}
      - {name: tenant, in: query, schema: {type: string}}
      - {name: cause, in: query, schema: {type: string}}
      - {name: from, in: query, description: Parked at or after, schema: {type: string, format: date-time}}
      - {name: to, in: query, description: Parked at or before, schema: {type: string, format: date-time}}
      - {name: id, in: query, schema: {type: array, maxItems: 1000, items: {type: string, format: uuid}}}
    get:
      operationId: listParked
      summary: Parked events, in log order
      parameters: &paging
        - {name: after, in: query, description: The next of the page before, schema: {type: string}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
      responses:
        "200": {description: A page, content: {application/json: {schema: {$ref: "#/components/schemas/ParkedPage"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /parked.csv:
    parameters: *filter
    get:
      operationId: exportParked
      summary: All parked events that match
      responses: &csv
        "200": {description: A file for a spreadsheet, content: {text/csv: {}}}
        default: {$ref: "#/components/responses/Problem"}
  /parked/causes:
    parameters: *filter
    get:
      operationId: countParked
      summary: How many parked events match, in all and by cause
      responses:
        "200": {description: The counts, content: {application/json: {schema: {$ref: "#/components/schemas/Causes"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /parked/replay:
    post:
      operationId: replayMatching
      summary: Replays all that match, a thousand to a transaction. Role operator
      requestBody: &matching {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Matching"}}}}
      responses: &changed
        "200": {description: How many this call changed, content: {application/json: {schema: {$ref: "#/components/schemas/Changed"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /parked/discard:
    post:
      operationId: discardMatching
      summary: Discards all that match, which breaks their keys' order. Needs a reason. Role operator
      requestBody: *matching
      responses: *changed
  /parked/{id}/replay:
    parameters: [{name: id, in: path, required: true, schema: {type: string, format: uuid}}]
    post:
      operationId: replay
      summary: Grants a new retry budget; 409 unless it is parked. Role operator
      requestBody: &parkedAt {content: {application/json: {schema: {$ref: "#/components/schemas/ParkedAt"}}}}
      responses: &done
        "204": {description: Done and audited}
        default: {$ref: "#/components/responses/Problem"}
  /parked/{id}/replace:
    parameters: [{name: id, in: path, required: true, schema: {type: string, format: uuid}}]
    post:
      operationId: replace
      summary: Sends a correction in its place; 409 unless it is parked. Role editor
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Correction"}}}}
      responses: *done
  /parked/{id}/discard:
    parameters: [{name: id, in: path, required: true, schema: {type: string, format: uuid}}]
    post:
      operationId: discard
      summary: Gives it up, which breaks its key's order; 409 unless it is parked. Needs a reason. Role operator
      requestBody: *parkedAt
      responses: *done
  /topics/{topic}/pause:
    parameters: [{name: topic, in: path, required: true, schema: {type: string}}]
    post: {operationId: pause, summary: Stops its destinations or the named lane on all nodes. Role operator, requestBody: &onLane {content: {application/json: {schema: {$ref: "#/components/schemas/OnLane"}}}}, responses: *done}
  /topics/{topic}/resume:
    parameters: [{name: topic, in: path, required: true, schema: {type: string}}]
    post: {operationId: resume, summary: Starts them again. Role operator, requestBody: *onLane, responses: *done}
  /topics/{topic}/retry:
    parameters: [{name: topic, in: path, required: true, schema: {type: string}}]
    post: {operationId: retry, summary: Tries now; 409 unless it is stalled. Role operator, requestBody: *onLane, responses: *done}
  /topics/{topic}/waiting:
    parameters: [{name: topic, in: path, required: true, schema: {type: string}}]
    get:
      operationId: countWaiting
      parameters: &lane [*atConsumer, *atDestination]
      summary: What a discard of the topic would give up
      responses:
        "200": {description: The count, content: {application/json: {schema: {$ref: "#/components/schemas/Waiting"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /topics/{topic}/discard:
    parameters: [{name: topic, in: path, required: true, schema: {type: string}}]
    post:
      operationId: discardWaiting
      summary: Gives up the waiting events; 409 unless the topic is stalled or paused. Role operator
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/DiscardWaiting"}}}}
      responses: *changed
  /topics/{topic}/rewind:
    parameters: [{name: topic, in: path, required: true, schema: {type: string}}]
    post:
      operationId: rewind
      summary: Gives a consumer the earlier events that it has not applied; 409 for a position ahead of it. Role operator
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Rewind"}}}}
      responses: *done
  /topics/{topic}/rewind-type:
    parameters: [{name: topic, in: path, required: true, schema: {type: string}}]
    post:
      operationId: rewindType
      summary: Has a consumer apply its missed events of one type; 409 if there are none, or no running node takes the type. Role operator
      requestBody: &onType {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/OnType"}}}}
      responses: *changed
  /topics/{topic}/dismiss-type:
    parameters: [{name: topic, in: path, required: true, schema: {type: string}}]
    post:
      operationId: dismissType
      summary: Discards a consumer's missed events of one type, and has it ignore further ones; 409 if there are none. Needs a reason. Role operator
      requestBody: *onType
      responses: *changed
  /topics/{topic}/remove:
    parameters: [{name: topic, in: path, required: true, schema: {type: string}}]
    post:
      operationId: removeLane
      summary: Removes the named lane with its events; 409 unless it is removable. Needs a reason. Role operator
      requestBody: *onLane
      responses: *changed
  /search:
    parameters: &search [{name: q, in: query, required: true, description: "An event id or a key. If nothing matches it exactly, it is read as pasted text", schema: {type: string}}, {name: topic, in: query, schema: {type: string}}]
    get:
      operationId: search
      summary: Events in any state, newest first
      parameters: *paging
      responses:
        "200": {description: A page, content: {application/json: {schema: {$ref: "#/components/schemas/EventPage"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /search.csv:
    parameters: *search
    get: {operationId: exportSearch, summary: All events that match, responses: *csv}
  /scheduled:
    parameters: &scheduled
      - {name: topic, in: query, schema: {type: string}}
      - {name: type, in: query, schema: {type: string}}
      - {name: key, in: query, schema: {type: string}}
      - {name: tenant, in: query, schema: {type: string}}
    get:
      operationId: listScheduled
      summary: Events that are not due yet, soonest first
      parameters: *paging
      responses:
        "200": {description: A page, content: {application/json: {schema: {$ref: "#/components/schemas/EventPage"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /scheduled.csv:
    parameters: *scheduled
    get: {operationId: exportScheduled, summary: All scheduled events that match, responses: *csv}
  /scheduled/{id}/cancel:
    parameters: [{name: id, in: path, required: true, schema: {type: string, format: uuid}}]
    post:
      operationId: cancelScheduled
      summary: Deletes it, so that it is never sent; 409 unless it is scheduled. Needs a reason. Role operator
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Reason"}}}}
      responses: *done
  /scheduled/{id}/send:
    parameters: [{name: id, in: path, required: true, schema: {type: string, format: uuid}}]
    post:
      operationId: sendScheduled
      summary: Has it fall due now; 409 unless it is scheduled. Role operator
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Reason"}}}}
      responses: *done
  /events:
    get:
      operationId: feed
      summary: The log in order, as CloudEvents. Needs a consumer's token, or the role reader
      security: [{bearer: []}, {basic: []}]
      parameters:
        - {name: after, in: query, description: "A sequence, an event id or head. Without a cursor, from the earliest event", schema: {type: string}}
        - {name: lastEventId, in: query, description: Instead of after, schema: {type: string, format: uuid}}
        - {name: from, in: query, description: Instead of after; logged at or after, schema: {type: string, format: date-time}}
        - {name: topic, in: query, schema: &names {type: array, minItems: 1, maxItems: 200, items: {type: string}}}
        - {name: type, in: query, schema: *names}
        - {name: tenant, in: query, schema: *names}
        - {name: limit, in: query, description: More than 1000 counts as 1000, schema: {type: integer, minimum: 1, default: 500}}
        - {name: timeout, in: query, description: Milliseconds to wait for an event; up to 55000, schema: {type: integer, default: 0}}
      responses:
        "200":
          description: A page
          headers:
            Link: {description: The next page, schema: {type: string}}
            Outbox-Sequence: {description: The after of the next page, schema: {type: string}}
            Outbox-Head: {description: The log's last sequence, schema: {type: string}}
          content: {application/cloudevents-batch+json: {schema: {type: array, items: {type: object, required: [specversion, id, source, type, time, sequence, topic]}}}}
        "410": &gone {description: "Events after the cursor have been removed, or the database was restored to before it", content: {application/problem+json: {schema: {$ref: "#/components/schemas/Gone"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /consumers:
    get:
      operationId: listConsumers
      summary: The feed's consumers, and how far behind each is
      responses:
        "200": {description: All of them, content: {application/json: {schema: {$ref: "#/components/schemas/ConsumerPage"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /consumers/{name}/grant:
    parameters: &consumer [{name: name, in: path, required: true, schema: {type: string}}]
    post:
      operationId: grant
      summary: Makes a token; 409 if the consumer has one. Roles operator and reader
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Grant"}}}}
      responses:
        "200": {description: It is not shown again, content: {application/json: {schema: {type: object, properties: {token: {type: string}}}}}}
        default: {$ref: "#/components/responses/Problem"}
  /consumers/{name}/revoke:
    parameters: *consumer
    post: {operationId: revoke, summary: Ends its token at once. Role operator, requestBody: &reason {content: {application/json: {schema: {$ref: "#/components/schemas/Reason"}}}}, responses: *done}
  /history:
    get:
      operationId: history
      summary: How far the log reaches
      responses:
        "200": {description: Its extent, content: {application/json: {schema: {$ref: "#/components/schemas/History"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /topics/{topic}/resend:
    parameters: [{name: topic, in: path, required: true, schema: {type: string}}]
    post:
      operationId: resend
      summary: Starts sending a range again; 409 if none of it has been sent. Roles operator and reader
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/StartResend"}}}}
      responses:
        "200": &resend {description: The resend, content: {application/json: {schema: {$ref: "#/components/schemas/Resend"}}}}
        "410": *gone
        default: {$ref: "#/components/responses/Problem"}
  /topics/{topic}/resendable:
    parameters: [{name: topic, in: path, required: true, schema: {type: string}}]
    get:
      operationId: countResendable
      summary: What a resend would cover; 409 if it has nothing to send
      parameters:
        - {name: from, in: query, description: A position or a time, schema: {type: string}}
        - {name: to, in: query, description: A position or a time, schema: {type: string}}
      responses:
        "200": {description: The count, content: {application/json: {schema: {$ref: "#/components/schemas/Resendable"}}}}
        "410": *gone
        default: {$ref: "#/components/responses/Problem"}
  /resends:
    get:
      operationId: listResends
      summary: Resends, newest first
      parameters: *paging
      responses:
        "200": {description: A page, content: {application/json: {schema: {$ref: "#/components/schemas/ResendPage"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /resends/{number}:
    parameters: &number [{name: number, in: path, required: true, schema: {type: integer, format: int64}}]
    get: {operationId: getResend, summary: Its progress, responses: {"200": *resend, default: {$ref: "#/components/responses/Problem"}}}
  /resends/{number}/cancel:
    parameters: *number
    post: {operationId: cancelResend, summary: Stops it; 409 unless it is running. Role operator, requestBody: *reason, responses: *done}
  /erasure/count:
    post:
      operationId: countErasable
      summary: What an erasure would cover. It changes nothing. Role eraser
      requestBody: &target {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/ErasureTarget"}}}}
      responses:
        "200": {description: The counts, content: {application/json: {schema: {$ref: "#/components/schemas/Erasable"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /erasure:
    post: {operationId: erase, summary: Removes the events' content for good. Needs a reason. Role eraser, requestBody: *target, responses: *changed}
  /events/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: string, format: uuid}}]
    get:
      operationId: event
      parameters: *lane
      summary: One event, with its latest hundred attempts and actions
      responses:
        "200": {description: The event, content: {application/json: {schema: {$ref: "#/components/schemas/EventDetail"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /events/{id}/content:
    parameters: [{name: id, in: path, required: true, schema: {type: string, format: uuid}}]
    get:
      operationId: content
      parameters: *lane
      summary: Its payload and headers, or those of its latest correction. Role reader
      responses:
        "200": {description: As stored, content: {application/json: {schema: {$ref: "#/components/schemas/Content"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /events/{id}/payload:
    parameters: [{name: id, in: path, required: true, schema: {type: string, format: uuid}}]
    get:
      operationId: payload
      parameters: *lane
      summary: The same payload as a download. Role reader
      responses:
        "200": {description: Its bytes, content: {application/octet-stream: {}}}
        default: {$ref: "#/components/responses/Problem"}
  /audit:
    parameters: &audit
      - {name: operator, in: query, schema: {type: string}}
      - {name: action, in: query, schema: {type: string}}
      - {name: topic, in: query, schema: {type: string}}
      - {name: tenant, in: query, schema: {type: string}}
      - {name: event, in: query, description: An event's id, schema: {type: string, format: uuid}}
      - {name: from, in: query, description: A day or a time, schema: {type: string}}
      - {name: to, in: query, description: A day or a time; all of it is included, schema: {type: string}}
      - {name: zone, in: query, description: That of a day or a time which names none, schema: {type: string, default: UTC}}
    get:
      operationId: audit
      summary: What operators have done, newest first
      parameters: *paging
      responses:
        "200": {description: A page, content: {application/json: {schema: {$ref: "#/components/schemas/AuditPage"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /audit.csv:
    parameters: *audit
    get: {operationId: exportAudit, summary: All actions that match, responses: *csv}
  /openapi.yaml:
    get:
      operationId: describe
      summary: This document
      responses:
        "200": {description: OpenAPI 3.1, content: {application/yaml: {}}}
        default: {$ref: "#/components/responses/Problem"}

components:
  securitySchemes:
    basic: {type: http, scheme: basic}
    bearer: {type: http, scheme: bearer, description: "With outbox.login=oidc, the provider's access token. The feed also takes a consumer's token."}
  responses:
    Problem:
      description: >
        400 bad input, 401 no login, 403 no role or another site's request, 404, 409 not in the state that the action
        needs, 413, 415, 429 too many wrong passwords, 503 the database failed or the node is busy.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
  schemas:
    Problem:
      type: object
      properties: {title: {type: string}, status: {type: integer}, detail: {type: string}}
    Gone:
      type: object
      properties: {title: {type: string}, status: {type: integer}, detail: {type: string}, earliest: {description: The history is whole from this position on, type: integer, format: int64}}
    Grant:
      type: object
      required: [topics]
      properties:
        topics: {description: Or only * for all, type: array, minItems: 1, maxItems: 200, items: {type: string}}
        tenants: {description: Left out for all, type: array, minItems: 1, maxItems: 200, items: {type: string}}
        reason: {type: string, maxLength: 2000}
    ConsumerPage:
      type: object
      properties:
        next: {type: "null"}
        items:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              topics: {description: Null for all, type: [array, "null"], items: {type: string}}
              tenants: {description: Null for all, type: [array, "null"], items: {type: string}}
              createdAt: {type: string, format: date-time}
              readAt: {type: [string, "null"], format: date-time}
              position: {description: How far it has read, type: [integer, "null"], format: int64}
              behind: {description: "Its events after that or else since createdAt, counted up to 10000", type: integer, format: int64}
              more: {description: The count stopped short of the head, type: boolean}
              behindSince: {type: [string, "null"], format: date-time}
              gone: {description: Retention has removed events that it had not read, type: boolean}
    History:
      type: object
      properties:
        earliest: {description: Nothing has been removed from this position on, type: integer, format: int64}
        since: {type: [string, "null"], format: date-time}
        head: {type: integer, format: int64}
        archived: {description: The last position in an archive, type: integer, format: int64}
    StartResend:
      type: object
      required: [destination]
      properties:
        destination: {description: "queue:name or topic:name", type: string}
        from: {description: A position or a time; by default the earliest, type: [integer, string]}
        to: {description: A position or a time; never past what has been sent, type: [integer, string]}
        reason: {type: string, maxLength: 2000}
    Resendable:
      type: object
      properties:
        from: {type: integer, format: int64}
        to: {type: integer, format: int64}
        events: {description: "How many it would send, counted among the first 10000", type: integer, format: int64}
        more: {description: The count stopped short of the end, type: boolean}
    Resend:
      type: object
      properties:
        id: {type: integer, format: int64}
        topic: {type: string}
        destination: {type: string}
        from: {type: integer, format: int64}
        to: {type: integer, format: int64}
        position: {description: The last that it has dealt with, type: integer, format: int64}
        sent: {type: integer, format: int64}
        skipped: {type: integer, format: int64}
        state: {enum: [running, done, cancelled, failed]}
        error: {type: [string, "null"]}
        operator: {type: string}
        startedAt: {type: string, format: date-time}
    ResendPage:
      type: object
      properties: {next: {type: [string, "null"]}, items: {type: array, items: {$ref: "#/components/schemas/Resend"}}}
    ErasureTarget:
      description: Give id, key or tenant. An event must match each part that is given.
      type: object
      properties:
        id: {type: array, maxItems: 1000, items: {type: string, format: uuid}}
        key: {type: array, maxItems: 1000, items: {type: string}}
        tenant: {type: string}
        topic: {type: string}
        reason: {type: string, maxLength: 2000}
    Erasable:
      type: object
      properties: {events: {type: integer, format: int64}, unsent: {type: integer, format: int64}, topics: {type: array, items: {type: string}}}
    Reason:
      type: object
      properties: {reason: {type: string, maxLength: 2000}}
    ParkedAt:
      description: An event that is parked on several lanes gets 409 unless one is named.
      type: object
      properties:
        consumer: {type: string}
        destination: {type: string}
        reason: {type: string, maxLength: 2000}
    OnLane:
      description: Name at most one. Without a name, the topic's destinations are meant.
      type: object
      properties:
        consumer: {type: string}
        destination: {type: string}
        receiver: {type: string}
        reason: {type: string, maxLength: 2000}
    OnType:
      type: object
      required: [consumer, type]
      properties:
        consumer: {type: string}
        type: {description: Exactly as /status has it, type: string}
        reason: {type: string, maxLength: 2000}
    Rewind:
      type: object
      required: [consumer]
      properties:
        consumer: {description: It need not have been deployed yet, type: string}
        from: {description: A position or a time; by default the earliest, type: [integer, string]}
        reason: {type: string, maxLength: 2000}
    Matching:
      description: Give a filter or all. To act on just what was counted, set to to the asOf of /parked/causes.
      type: object
      properties:
        topic: {type: string}
        type: {type: string}
        key: {type: string}
        tenant: {type: string}
        cause: {type: string}
        from: {type: string, format: date-time}
        to: {type: string, format: date-time}
        id: {type: array, maxItems: 1000, items: {type: string, format: uuid}}
        consumer: {type: string}
        destination: {type: string}
        all: {const: true}
        reason: {type: string, maxLength: 2000}
    Correction:
      description: What is left out stays as it is.
      type: object
      required: [reason]
      properties:
        payload: {description: The payload as text, type: string}
        payloadBase64: {description: Or as bytes; needs contentType, type: string}
        contentType: {type: string}
        headers: {description: Replaces all headers, type: object}
        consumer: {type: string}
        destination: {type: string}
        reason: {type: string, maxLength: 2000}
    DiscardWaiting:
      type: object
      required: [reason]
      properties:
        through: {description: The last position to discard; by default all, type: integer, format: int64}
        consumer: {type: string}
        destination: {type: string}
        reason: {type: string, maxLength: 2000}
    Changed:
      type: object
      properties: {events: {type: integer, format: int64}}
    Waiting:
      type: object
      properties: {events: {type: integer, format: int64}, through: {type: integer, format: int64}}
    Status:
      type: object
      properties:
        health: {enum: [healthy, degraded, failing]}
        summary: {type: string}
        scheduled: {type: integer, format: int64}
        waiting: {type: integer, format: int64}
        retrying: {type: integer, format: int64}
        held: {type: integer, format: int64}
        parked: {type: integer, format: int64}
        oldestWaitingSeconds: {type: integer, format: int64}
        oldestUnsentSeconds: {type: integer, format: int64}
        scheduledExact: {description: "False with more than 10,000 scheduled events, which are counted in the background", type: boolean}
        troubles:
          description: Duties that keep failing, or whose work is overdue
          type: array
          items:
            type: object
            properties:
              duty: {enum: [dispatch, move, send, apply, receive, handler, lanes, types, nodes, resend, broker, destination, retention, statistics]}
              reason: {type: string}
              since: {type: string, format: date-time}
              node: {description: Null for work that no node has done, type: [string, "null"]}
        topics:
          description: Each with its counts over all of its lanes
          type: array
          items:
            type: object
            properties:
              topic: {type: string}
              scheduled: {type: integer, format: int64}
              waiting: {type: integer, format: int64}
              retrying: {type: integer, format: int64}
              held: {type: integer, format: int64}
              parked: {type: integer, format: int64}
              oldestWaitingSeconds: {type: integer, format: int64}
              oldestUnsentSeconds: {type: integer, format: int64}
              paused: {type: boolean}
              node: {type: [string, "null"]}
              stall: &stall
                type: [object, "null"]
                properties: {reason: {type: string}, since: {type: string, format: date-time}, nextAttempt: {type: [string, "null"], format: date-time}}
        lanes:
          description: Each has one of destination, consumer and receiver. A receiver has an item for each source that it has had
          type: array
          items:
            type: object
            properties:
              topic: {type: string}
              destination: {description: It ends in @ and its transport if an earlier lane of the topic has the same name, type: [string, "null"]}
              consumer: {type: [string, "null"]}
              receiver: {type: [string, "null"]}
              from: {description: A receiver's source, type: [string, "null"]}
              scheduled: {type: integer, format: int64}
              waiting: {type: integer, format: int64}
              retrying: {type: integer, format: int64}
              held: {type: integer, format: int64}
              parked: {type: integer, format: int64}
              oldestWaitingSeconds: {type: integer, format: int64}
              oldestUnsentSeconds: {type: integer, format: int64}
              paused: {type: boolean}
              node: {type: [string, "null"]}
              stall: *stall
              leftOver: {description: Its application runs without it, type: boolean}
              removable: {description: "No running node has it, and it is left over or has work that no node does", type: boolean}
              lagBytes: {description: How much of its log a database has beyond a capture, type: [integer, "null"], format: int64}
              queue:
                description: What its broker has told lately
                type: [object, "null"]
                properties: {messages: {type: integer, format: int64}, consumers: {type: integer}, at: {type: string, format: date-time}}
              types:
                description: Those whose events a consumer has passed over
                type: array
                items:
                  type: object
                  properties:
                    type: {description: Empty for all beyond the first thousand that it has never taken, type: string}
                    missed: {description: "Events that wait for an operator, since it used to take the type", type: integer, format: int64}
                    ignored: {description: How often it has passed one over quietly; 0 for a user who is limited to tenants, type: integer, format: int64}
    Traffic:
      type: object
      properties:
        stepSeconds: {type: integer, format: int64}
        points: {type: array, items: {type: object, properties: {at: {type: string, format: date-time}, sent: {type: integer, format: int64}, waiting: {type: integer, format: int64}, stuck: {type: integer, format: int64}}}}
    ParkedPage:
      type: object
      properties:
        next: {type: [string, "null"]}
        items:
          type: array
          items:
            type: object
            properties:
              id: {type: string, format: uuid}
              position: {type: integer, format: int64}
              topic: {type: string}
              type: {type: string}
              key: {type: [string, "null"]}
              tenant: {type: [string, "null"]}
              destination: {description: Where it is parked, type: [string, "null"]}
              consumer: {description: Or at whom, type: [string, "null"]}
              cause: {type: string}
              error: {type: string}
              attempts: {type: integer, format: int64}
              parkedAt: {type: string, format: date-time}
              held: {description: Later events of its key that wait for it, type: integer, format: int64}
              oldestHeldSeconds: {type: integer, format: int64}
    Causes:
      type: object
      properties:
        asOf: {type: string, format: date-time}
        parked: {type: integer, format: int64}
        held: {type: integer, format: int64}
        causes:
          description: The hundred largest, each with up to six of its topics and tenants.
          type: array
          items:
            type: object
            properties:
              cause: {type: string}
              parked: {type: integer, format: int64}
              topics: {type: array, items: {type: string}}
              tenants: {type: array, items: {type: string}}
              since: {type: string, format: date-time}
              held: {type: integer, format: int64}
              oldestHeldSeconds: {type: integer, format: int64}
    Event:
      type: object
      properties:
        id: {type: string, format: uuid}
        position: {type: [integer, "null"], format: int64}
        topic: {type: string}
        type: {type: string}
        key: {type: [string, "null"]}
        tenant: {type: [string, "null"]}
        state: &state {enum: [scheduled, waiting, retrying, held, parked, missed, sent, applied, logged, discarded, erased]}
        publishedAt: {type: string, format: date-time}
        dueAt: {type: [string, "null"], format: date-time}
        resolvedAt: {description: "When it was sent, applied, logged, discarded or erased", type: [string, "null"], format: date-time}
    EventPage:
      type: object
      properties: {next: {type: [string, "null"]}, items: {type: array, items: {$ref: "#/components/schemas/Event"}}}
    EventDetail:
      type: object
      properties:
        event: {$ref: "#/components/schemas/Event"}
        source: {type: string}
        payloadVersion: {type: [string, "null"]}
        traceparent: {type: [string, "null"]}
        contentType: {type: string}
        size: {type: integer, format: int64}
        behind: {description: The event that a held one waits for, type: [string, "null"], format: uuid}
        held: {type: integer, format: int64}
        receiver: {description: Null for an event of this outbox, type: [string, "null"]}
        deliveries:
          description: One for each destination and consumer
          type: array
          items:
            type: object
            properties:
              destination: {type: [string, "null"]}
              consumer: {type: [string, "null"]}
              state: *state
              dueAt: {type: [string, "null"], format: date-time}
              resolvedAt: {type: [string, "null"], format: date-time}
              error: {type: [string, "null"]}
              behind: {type: [string, "null"], format: uuid}
              held: {type: integer, format: int64}
        attempts: {type: array, items: {type: object, properties: {at: {type: string, format: date-time}, destination: {type: [string, "null"]}, consumer: {type: [string, "null"]}, node: {type: string}, error: {type: string}, stackTrace: {type: string}}}}
        audit: {type: array, items: {$ref: "#/components/schemas/AuditEntry"}}
    Content:
      type: object
      properties:
        contentType: {type: [string, "null"]}
        payload: {type: [string, "null"]}
        payloadBase64: {type: [string, "null"]}
        headers: {description: "JSON text, which may be malformed", type: [string, "null"]}
    AuditEntry:
      type: object
      properties:
        id: {type: integer, format: int64}
        at: {type: string, format: date-time}
        operator: {type: string}
        action: {enum: [replay, replace, discard, pause, resume, retry, rewind, dismiss, remove, resend, cancel, send, erase, grant, revoke, restore]}
        topic: {type: [string, "null"]}
        tenant: {type: [string, "null"]}
        detail: {description: "The lane, the resend or the token that it concerns", type: [string, "null"]}
        eventId: {type: [string, "null"], format: uuid}
        events: {type: [integer, "null"], format: int64}
        reason: {type: [string, "null"]}
    AuditPage:
      type: object
      properties: {next: {type: [string, "null"]}, items: {type: array, items: {$ref: "#/components/schemas/AuditEntry"}}}

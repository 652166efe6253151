asyncapi: 3.0.0
info:
  title: Grantline
  version: "1"
  description: >-
    The worker reads articles and publishes their grants. The version is the records' `schema_version`.
    Topic names are the defaults. Partition as Kafka's Java client does (murmur2), and consume with
    `isolation.level=read_committed`.
defaultContentType: application/json

servers:
  local:
    host: 127.0.0.1:9092
    protocol: kafka

channels:
  events:
    address: article-events
    messages:
      event: { $ref: "#/components/messages/event" }
      document: { $ref: "#/components/messages/document" }
    bindings:
      kafka:
        partitions: 12
        topicConfiguration: { cleanup.policy: [delete], retention.ms: 2592000000, max.message.bytes: 16777216 }
  records:
    address: grant-records
    description: An article's latest record is the truth. A revision that is dead-lettered leaves the old one standing.
    messages:
      record: { $ref: "#/components/messages/record" }
      tombstone: { $ref: "#/components/messages/tombstone" }
    bindings:
      kafka:
        topicConfiguration: { cleanup.policy: [delete], retention.ms: -1, max.message.bytes: 16777216 }
  triage:
    address: article-triage
    description: Records of events without content, kept apart so that they never overwrite an article's grants.
    messages:
      record: { $ref: "#/components/messages/record" }
    bindings:
      kafka:
        topicConfiguration: { cleanup.policy: [delete], retention.ms: -1, max.message.bytes: 16777216 }
  deadLetters:
    address: article-dead-letters
    messages:
      deadLetter: { $ref: "#/components/messages/deadLetter" }
    bindings:
      kafka:
        topicConfiguration: { cleanup.policy: [delete], retention.ms: -1, max.message.bytes: 17825792 }
  feedback:
    address: grant-feedback
    messages:
      feedback: { $ref: "#/components/messages/feedback" }
    bindings:
      kafka:
        topicConfiguration: { cleanup.policy: [delete], retention.ms: -1, max.message.bytes: 16777216 }
  funding:
    address: article-funding
    description: Each article's answer, which `grantline serve` makes from its standing record and the verdicts on it.
    messages:
      answer: { $ref: "#/components/messages/answer" }
      withdrawn: { $ref: "#/components/messages/withdrawn" }
    bindings:
      kafka:
        topicConfiguration: { cleanup.policy: [compact], delete.retention.ms: 31536000000, max.message.bytes: 34603008 }

operations:
  readArticles:
    action: receive
    channel: { $ref: "#/channels/events" }
  countFeedback:
    action: receive
    channel: { $ref: "#/channels/feedback" }
  publishRecords:
    action: send
    channel: { $ref: "#/channels/records" }
  publishTriage:
    action: send
    channel: { $ref: "#/channels/triage" }
  publishDeadLetters:
    action: send
    channel: { $ref: "#/channels/deadLetters" }
  publishAnswers:
    action: send
    channel: { $ref: "#/channels/funding" }

components:
  messages:
    event:
      title: Article event
      payload: { $ref: article-event.schema.json }
      bindings: { $ref: "#/components/messageBindings/keyedByArticle" }
    document:
      title: Bare document
      summary: An XML, HTML, PDF or DOCX file as it is. The key is required, and is the article's id.
      contentType: application/octet-stream
      payload: { type: string, format: binary }
      bindings: { $ref: "#/components/messageBindings/keyedByArticle" }
    record:
      title: Grant record
      headers: { $ref: record-headers.schema.json }
      payload: { $ref: grant-record.schema.json }
      bindings: { $ref: "#/components/messageBindings/keyedByArticle" }
    tombstone:
      title: Tombstone
      summary: The article was withdrawn.
      headers: { $ref: record-headers.schema.json }
      payload: { type: "null" }
      bindings: { $ref: "#/components/messageBindings/keyedByArticle" }
    deadLetter:
      title: Dead letter
      summary: An event that was refused, with its own key and bytes.
      contentType: application/octet-stream
      headers: { $ref: dead-letter-headers.schema.json }
      payload: { type: string, format: binary }
    feedback:
      title: Grant feedback
      payload: { $ref: grant-feedback.schema.json }
      bindings: { $ref: "#/components/messageBindings/keyedByArticle" }
    answer:
      title: Article answer
      payload: { $ref: article-answer.schema.json }
      bindings: { $ref: "#/components/messageBindings/keyedByArticle" }
    withdrawn:
      title: Withdrawn article
      summary: As on every answer, the header grantline-version has its version.
      payload: { type: "null" }
      bindings: { $ref: "#/components/messageBindings/keyedByArticle" }
  messageBindings:
    keyedByArticle:
      kafka:
        key: { type: string, description: "The article_id, as UTF-8." }

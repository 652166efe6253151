"""The access rights that docs/worker.md lists."""

from kafka.admin import ACL, ACLOperation, ACLPermissionType, ACLResourcePatternType, ResourcePattern, ResourceType

from grantline.stream.kafka.connection import Connection


def allow(operation, kind, name, match=ACLResourcePatternType.LITERAL):
    return ACL("User:guest", "*", operation, ACLPermissionType.ALLOW, ResourcePattern(kind, name, match))


def as_guest(broker, deployment, to_repair=False):
    """Gives the user "guest" a worker's rights, and returns its connection."""
    topics = deployment.topics
    outputs = (topics.output, topics.dead_letters, topics.triage)
    rights = [
        *(allow(ACLOperation.READ, ResourceType.TOPIC, name) for name in (topics.input, topics.feedback)),
        *(allow(ACLOperation.WRITE, ResourceType.TOPIC, name) for name in outputs),
        allow(ACLOperation.READ, ResourceType.GROUP, deployment.group),
        allow(ACLOperation.WRITE, ResourceType.TRANSACTIONAL_ID, deployment.group, ACLResourcePatternType.PREFIXED),
    ]
    if to_repair:
        rights += [allow(ACLOperation.READ, ResourceType.TOPIC, name) for name in (*outputs, "__consumer_offsets")]
        rights.append(allow(ACLOperation.ALTER, ResourceType.CLUSTER, "kafka-cluster"))
    with deployment.cluster.admin() as admin:
        admin.create_acls(rights)
    login = {"sasl_mechanism": "PLAIN", "sasl_username": "guest", "sasl_password": broker.password}
    return Connection(broker.addresses["LOGIN"], "SASL_PLAINTEXT", **login)

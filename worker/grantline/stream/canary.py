"""An article known to be good. If it fails, the fault is the worker's or the model's, and not the input's."""

from grantline.events import Event, encode_event
from grantline.stream.kafka.messages import Message, Partition

CANARY = Event(
    "canary",
    content="""<article>
<front><article-meta>
<title-group><article-title>Song learning in canaries</article-title></title-group>
<abstract><p>Adult canaries learn new songs every spring.</p></abstract>
</article-meta></front>
<body><p>We recorded 12 birds for 30 days.</p></body>
<back><ack><p>This work was supported by NIH grant R01GM123456.</p></ack></back>
</article>""",
)
CANARY_MESSAGE = Message(Partition("canary", 0), 0, 0, b"canary", encode_event(CANARY))
# It is refused, but only after the content root has been listed.
CONTENT_ROOT_PROBE = CANARY_MESSAGE._replace(value=encode_event(Event("canary", content_path=".")))

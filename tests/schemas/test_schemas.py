import json
from pathlib import Path

import orjson
import pytest
import yaml
from jsonschema import Draft202012Validator
from referencing import Registry, Resource

from grantline import records
from grantline.answers.answer import Answer, answer_of, apply_verdicts
from grantline.article import Zone
from grantline.errors import Reason, Refusal
from grantline.events import Event, encode_event, parse_event
from grantline.feedback.message import encode_feedback, parse_feedback
from grantline.stream.kafka import headers
from grantline.stream.kafka.topics import Topics
from tests.answers.examples import label, verdict
from tests.stream.articles import event
from tests.stream.rig import Rig
from tests.triage.tiny import tiny_triage_model

FOLDER = Path(__file__).parents[2] / "schemas"
SCHEMAS = {path.name: json.loads(path.read_text()) for path in FOLDER.glob("*.schema.json")}
EXAMPLES = {path.stem: json.loads(path.read_text()) for path in (FOLDER / "examples").iterdir()}
REGISTRY = Registry().with_resources((name, Resource.from_contents(schema)) for name, schema in SCHEMAS.items())
RECORD = SCHEMAS["grant-record.schema.json"]


def validator(name):
    return Draft202012Validator(SCHEMAS[f"{name}.schema.json"], registry=REGISTRY)


@pytest.mark.parametrize("name", EXAMPLES)
def test_examples_validate(name):
    validator(name.partition(".")[0]).validate(EXAMPLES[name])


@pytest.mark.parametrize("file", SCHEMAS)
def test_each_schema_is_sound_has_an_example_and_can_fail(file):
    name = file.partition(".")[0]
    Draft202012Validator.check_schema(SCHEMAS[file])
    for field in SCHEMAS[file]["required"]:
        assert not validator(name).is_valid({key: value for key, value in EXAMPLES[name].items() if key != field})


@pytest.mark.parametrize(
    ("schema", "typed"),
    [
        (RECORD, records.Record),
        (RECORD["$defs"]["grant"], records.Grant),
        (RECORD["$defs"]["nih"], records.NihParts),
        (RECORD["$defs"]["funder"], records.Funder),
        (RECORD["$defs"]["organization"], records.Organization),
        (RECORD["$defs"]["credit"], records.Credit),
        (RECORD["$defs"]["recipient"], records.Recipient),
        (RECORD["$defs"]["statement"], records.Statement),
        (RECORD["$defs"]["evidence"], records.Evidence),
        (RECORD["$defs"]["databank"], records.Databank),
        (RECORD["$defs"]["triage_decision"], records.TriageDecision),
    ],
)
def test_the_record_schema_has_the_fields_of_the_code(schema, typed):
    layers = [schema]
    while base := layers[-1].get("$ref"):
        layers.append(RECORD["$defs"][base.rpartition("/")[2]])
    assert {name for layer in layers for name in layer["properties"]} == set(typed.__annotations__)
    assert {name for layer in layers for name in layer["required"]} == typed.__required_keys__


def test_reasons_zones_and_headers_are_those_of_the_code():
    letter = SCHEMAS["dead-letter-headers.schema.json"]["properties"]
    assert set(letter["grantline-reason"]["enum"]) == set(Reason)
    assert set(RECORD["$defs"]["evidence"]["properties"]["zone"]["enum"]) == set(Zone)
    written = {value for name, value in vars(headers).items() if name.isupper() and str(value).startswith("grantline-")}
    assert {*letter, *SCHEMAS["record-headers.schema.json"]["properties"]} == written - {
        headers.PREFIX,
        headers.VERSION,
    }


@pytest.mark.parametrize("article_id", ["a", 7, "", None, True])
@pytest.mark.parametrize(
    "fields",
    [
        *({}, {"content": "x"}, {"content": ""}, {"content": 1}, {"content": "", "content_path": "a"}),
        *({"content": "x", "content_path": "a"}, {"content_base64": "eA=="}, {"title": "x"}, {"mesh": []}),
        *({"title": "x", "content": ""}, {"mesh": ["x"]}, {"mesh": [1]}, {"deleted": True}, {"deleted": False}),
        *({"content": "x", "revision": 1.5}, {"content": "x", "unknown": 1}, {"content": "x", "format": None}),
    ],
)
def test_the_event_schema_accepts_what_the_worker_accepts(article_id, fields):
    message = {"article_id": article_id, **fields}
    try:
        accepted = bool(parse_event(orjson.dumps(message)))
    except Refusal:
        accepted = False
    assert validator("article-event").is_valid(message) == accepted


def test_what_submit_and_feedback_send_validates():
    validator("article-event").validate(orjson.loads(encode_event(Event("a", b"%PDF-", publisher="P", revision=0))))
    feedback = parse_feedback(orjson.dumps(EXAMPLES["grant-feedback"]))
    validator("grant-feedback").validate(orjson.loads(encode_feedback(feedback)))


def test_a_corrected_answer_validates():
    published = EXAMPLES["grant-record"]
    parts = {"co_funders": [{"name": "Harbour Fund"}], "programme": False, "recipients": ["Lind"]}
    fields = {
        "funders": ["Quay Trust"],
        "databanks": [{"name": "GEO", "accession": "GSE1"}],
        "categories": [],
        "by": "ida",
    }
    given = verdict(published, label(**parts), label("AB-2", None), **fields)
    validator("grant-feedback").validate(orjson.loads(encode_feedback(given)))
    answer = orjson.loads(orjson.dumps(answer_of(published, apply_verdicts(published, [given]), None)))
    validator("article-answer").validate(answer)
    assert SCHEMAS["article-answer.schema.json"]["properties"].keys() == Answer.__annotations__.keys()


def test_what_the_worker_writes_validates(tmp_path):
    (tmp_path / "triage").write_bytes(tiny_triage_model(Allele=["knockout"]))
    rig = Rig(triage_model=tmp_path / "triage")
    tagged = "<article><front><article-meta><funding-group><award-group><award-id>AB-12345</award-id></award-group>"
    rig.send(*((b"k", orjson.dumps(message)) for name, message in EXAMPLES.items() if name.startswith("article-event")))
    rig.send(event("tags", f"{tagged}</funding-group></article-meta></front></article>"), event("empty", ""))
    rig.run()

    written = [*rig.output, *rig.cluster.read(rig.topics.triage)]
    values = [orjson.loads(message.value) for message in written if message.value]
    assert (len(written), len(values), len(rig.letters)) == (4, 3, 1)
    assert all(any(value[part] for value in values) for part in ("grants", "databanks", "triage", "warnings"))
    for value in values:
        validator("grant-record").validate(value)
    for schema, messages in (("record-headers", written), ("dead-letter-headers", rig.letters)):
        for message in messages:
            validator(schema).validate({name: value.decode() for name, value in message.headers})


def test_asyncapi_describes_the_topics_as_they_are_created():
    api = yaml.safe_load((FOLDER / "asyncapi.yaml").read_text())
    described = {
        channel["address"]: {
            name: value[0] if isinstance(value, list) else str(value)
            for name, value in channel["bindings"]["kafka"]["topicConfiguration"].items()
        }
        for channel in api["channels"].values()
    }
    assert described == Topics().configs()
    messages = api["components"]["messages"].values()
    used = {message.get(part, {}).get("$ref") for message in messages for part in ("headers", "payload")}
    assert used - {None} == set(SCHEMAS)

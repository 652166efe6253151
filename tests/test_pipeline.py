import hashlib
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from grantline import local
from grantline.errors import Unavailable
from grantline.events import Event
from grantline.loading import load_pipeline
from grantline.pipeline import Outcome, Settings
from grantline.sources import read_paths

SAMPLES = Path(local.__file__).with_name("samples")
EVENT = Event("a", "This work was supported by NIH grant R01GM144712.")


@pytest.fixture(scope="module")
def pipeline():
    return load_pipeline(None, None, Settings())


def test_two_processes_write_the_same_bytes():
    def extract(hash_seed):
        command = [sys.executable, "-m", "grantline", "extract", str(SAMPLES)]
        return subprocess.run(
            command, env=os.environ | {"PYTHONHASHSEED": hash_seed}, capture_output=True, check=True
        ).stdout

    assert extract("1") == extract("2") != b""


def test_an_event_ends_as_a_record_a_withdrawal_or_a_refusal(pipeline):
    stored = Event("a", content_path="a.txt")
    assert pipeline.process(stored, {"a.txt": EVENT.content.encode()}.get) == pipeline.process(EVENT) != Outcome()
    assert pipeline.process(replace(stored, deleted=True)) == Outcome()
    assert pipeline.process(stored).refusal.reason == "bad_content_path"
    fault = pipeline.process(stored, {}.__getitem__)
    assert (fault.refusal.reason, "KeyError" in fault.stack) == ("internal_error", True)


def test_what_is_unavailable_is_raised_unless_there_is_no_trying_again(pipeline):
    def away(path):
        raise Unavailable("the mount is away")

    stored = Event("a", content_path="a.txt")
    with pytest.raises(Unavailable):
        pipeline.process(stored, away)
    (_, refused), *others = pipeline.process_all(enumerate([stored, None, EVENT]), away)
    assert str(refused.refusal) == "bad_content_path: the mount is away"
    assert others == [(1, None), (2, pipeline.process(EVENT))]


def test_articles_that_go_through_the_stages_together_end_as_each_would_alone(pipeline):
    numbers = ", ".join(f"GM{100000 + serial}" for serial in range(25_000))
    too_many = replace(EVENT, content=f"Funding\n\nThis work was funded by NIH grants {numbers}.", format="text")
    events = [event for _, event in read_paths([SAMPLES])] * 5
    events[3:3] = [too_many, Event("gone", deleted=True)]
    together = [outcome for _, outcome in pipeline.process_all(enumerate(events))]
    assert together[3].refusal.reason == "over_limit"
    assert [outcome.record for outcome in together] == [pipeline.process(event).record for event in events]


def test_skipping_changes_no_record(pipeline):
    events = [event for _, event in read_paths([SAMPLES])]
    skipped = [pipeline.process(event).record for event in events]
    assert skipped == [replace(pipeline, skipping=False).process(event).record for event in events]
    assert any(record["grants"] for record in skipped)


def test_the_record_id_follows_all_that_shapes_the_record(pipeline):
    events = [EVENT, replace(EVENT, article_id="b"), replace(EVENT, content="Nothing."), replace(EVENT, revision=2)]
    records = [
        *map(pipeline.process, events),
        replace(pipeline, settings=Settings(accept_threshold=0.5)).process(EVENT),
    ]
    assert len({outcome.record["record_id"] for outcome in records}) == len(records)


@pytest.mark.parametrize("start", ["\ufeff", "é ", "\ud800 "])
def test_the_checksum_is_of_the_text_as_it_came(pipeline, start):
    content = start + EVENT.content
    record = pipeline.process(Event("a", content)).record
    assert record["content_sha256"] == hashlib.sha256(content.encode(errors="surrogatepass")).hexdigest()
    assert record["grants"] == pipeline.process(Event("a", content.encode(errors="replace"))).record["grants"] != []


def test_an_event_without_content_is_marked_so(pipeline):
    record = pipeline.process(
        Event("a", title="Supported by NIH grant R01GM144712", publisher="P", revision="r1")
    ).record
    assert (record["coverage"], record["content_sha256"], record["grants"]) == ("metadata", None, [])
    assert (record["publisher"], record["revision"]) == ("P", "r1")


@pytest.mark.parametrize(("share", "least", "most"), [(0, 0, 0), (0.1, 70, 130), (1, 1000, 1000)])
def test_the_audit_share_is_kept(pipeline, share, least, most):
    audited = replace(pipeline, settings=Settings(audit_share=share))
    records = [audited.process(Event(str(index), title="t")).record for index in range(1000)]
    assert least <= sum(record["audit"] for record in records) <= most


def test_serving_imports_no_training_code():
    code = "import sys, grantline.cli.commands.run; grantline.extract('Funded by grant 44712.'); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True, text=True).stdout.split()
    assert "grantline.pipeline" in modules
    assert not {"sklearn", "scipy", "grantline.training"} & set(modules)

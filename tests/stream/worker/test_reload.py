import os
from concurrent.futures import ThreadPoolExecutor

import orjson
import pytest

from grantline.errors import ModelError
from grantline.evaluation.labelled_set import read_labelled_set
from grantline.grants.model import DEFAULT_MODEL
from grantline.model.file import pack, read_model_file
from grantline.model.publish import write_atomically
from grantline.model.reload import Reloader
from grantline.pipeline import Pipeline
from grantline.stream.canary import CANARY_MESSAGE
from tests.stream.articles import FUNDED, event, other_model, records
from tests.stream.rig import Rig, before_processing
from tests.triage.tiny import tiny_triage_model


@pytest.fixture
def path(tmp_path):
    """Laid out as Kubernetes mounts a volume: a link into a folder that is itself a link."""
    (tmp_path / "v1").mkdir()
    (tmp_path / "v1/model").write_bytes(b"old")
    (tmp_path / "..data").symlink_to("v1")
    (tmp_path / "model").symlink_to("..data/model")
    return tmp_path / "model"


def rename(path):
    write_atomically(b"new", path)


def overwrite_keeping_size_and_time(path):
    before = path.stat()
    while path.stat().st_ctime_ns == before.st_ctime_ns:
        path.write_bytes(b"new")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def swap_folder(path):
    (path.parent / "v2").mkdir()
    (path.parent / "v2/model").write_bytes(b"new")
    (path.parent / "..next").symlink_to("v2")
    (path.parent / "..next").replace(path.parent / "..data")


def looks(reloader, count):
    for _ in range(count):
        reloader.look()
    return list(reloader.results())


@pytest.mark.parametrize("change", [rename, overwrite_keeping_size_and_time, swap_folder])
def test_a_change_is_loaded_once_when_the_file_has_come_to_rest(path, change):
    reloader = Reloader(path, lambda path: path.read_bytes())
    assert looks(reloader, 3) == []
    change(path)
    assert looks(reloader, 1) == []
    assert looks(reloader, 1) == [b"new"]
    assert looks(reloader, 3) == []
    reloader.force()
    assert looks(reloader, 3) == [b"new"]


def served_by(rig):
    rig.send(event("a"))
    rig.run()
    return records(rig.output)[-1]["model"]


DEFAULT = read_model_file(DEFAULT_MODEL)
SPOILERS = {
    "truncated": lambda path: path.write_bytes(path.read_bytes()[:-50]),
    "empty": lambda path: path.write_bytes(b""),
    "of 2 GB": lambda path: os.truncate(path, 2 << 30),
    "removed": lambda path: path.unlink(),
    "another kind": lambda path: path.write_bytes(tiny_triage_model(Tumor=["tumor"])),
    "another version": lambda path: path.write_bytes(pack("grants", 999, DEFAULT.parts, {}, {})),
    "without its parts": lambda path: path.write_bytes(pack("grants", DEFAULT.feature_version, {}, {}, {})),
}


@pytest.mark.parametrize("spoil", SPOILERS.values(), ids=SPOILERS)
def test_a_bad_file_leaves_the_old_model_serving_until_a_good_one_comes(path, spoil):
    path.write_bytes(DEFAULT_MODEL.read_bytes())
    rig = Rig(model=path)
    spoil(path)
    rig.reload()
    assert served_by(rig) == DEFAULT.version
    assert rig.metric("model_reloads_total", role="grants", result="refused") == 1
    assert rig.metric("model_reload_failed", role="grants") == 1
    with pytest.raises(ModelError):
        Rig(model=path)

    packed, version = other_model("second")
    path.write_bytes(packed)
    rig.reload()
    assert served_by(rig) == version
    assert rig.metric("model_reload_failed", role="grants") == 0
    assert rig.metric("model_info", role="grants", model=version) == 1
    assert rig.metric("model_info", role="grants", model=DEFAULT.version) is None


def test_a_model_never_changes_within_a_batch(path, monkeypatch):
    path.write_bytes(DEFAULT_MODEL.read_bytes())
    rig = Rig(model=path)
    packed, version = other_model("second")
    path.write_bytes(packed)
    before_processing(monkeypatch, lambda event: event.article_id != "canary" and rig.models.reloaders["grants"].look())
    rig.send(*map(event, "abcd"))
    rig.run()
    assert {record["model"] for record in records(rig.output)} == {DEFAULT.version}
    assert served_by(rig) == version


def test_checking_a_model_on_another_thread_disturbs_no_record():
    rig = Rig()
    _, value = event("a", f"<article><body>{'<p>Birds sing.</p>' * 5000}<ack><p>{FUNDED}</p></ack></body></article>")
    message = CANARY_MESSAGE._replace(value=value)
    alone = rig.models.processor(message).encoded
    with ThreadPoolExecutor(2) as threads:
        assert {outcome.encoded for outcome in threads.map(rig.models.processor, [message] * 20)} == {alone}
    assert b"R01GM123456" in alone


def tamper(monkeypatch, version, change):
    """Makes one model behave differently from the default, whose weights it shares."""
    finding = Pipeline._finding

    def patched(pipeline, record, article):
        outcome = yield from finding(pipeline, record, article)
        if pipeline.model.version == version:
            change(outcome.record)
        return outcome

    monkeypatch.setattr(Pipeline, "_finding", patched)


def test_a_model_that_loads_but_cannot_read_is_refused(path, monkeypatch):
    path.write_bytes(DEFAULT_MODEL.read_bytes())
    rig = Rig(model=path)
    packed, version = other_model("broken")
    tamper(monkeypatch, version, lambda _: 1 / 0)
    path.write_bytes(packed)
    rig.reload()
    assert (served_by(rig), rig.metric("model_reload_failed", role="grants")) == (DEFAULT.version, 1)


def test_a_model_below_the_floor_is_refused_like_a_corrupt_one(path, tmp_path, monkeypatch):
    labelled = {"article_id": "x", "content": FUNDED, "grants": [{"number": "R01GM123456"}, {"number": "UNSAID-1"}]}
    (tmp_path / "set.jsonl").write_bytes(orjson.dumps(labelled))
    path.write_bytes(DEFAULT_MODEL.read_bytes())
    rig = Rig(model=path, labelled_set=read_labelled_set(tmp_path / "set.jsonl"), score_floor=0.6)
    assert rig.metric("labelled_set_score", model=DEFAULT.version, measure="recall") == 0.5

    packed, blind = other_model("blind")
    tamper(monkeypatch, blind, lambda record: record["grants"].clear())
    path.write_bytes(packed)
    rig.reload()
    assert (served_by(rig), rig.metric("model_reload_failed", role="grants")) == (DEFAULT.version, 1)

    packed, good = other_model("good")
    path.write_bytes(packed)
    rig.reload()
    assert rig.metric("labelled_set_score", model=good, measure="precision") == 1
    assert rig.metric("labelled_set_score", model=DEFAULT.version, measure="precision") is None


def test_a_huge_file_is_refused_by_its_size(path):
    os.truncate(path, 2 << 30)
    with pytest.raises(ModelError, match="has 2,147,483,648 bytes, and a model file has at most"):
        Rig(model=path)


@pytest.fixture
def twelve_labelled(tmp_path):
    rows = [{"article_id": str(n), "content": FUNDED, "grants": [{"number": "R01GM123456"}]} for n in range(12)]
    (tmp_path / "set.jsonl").write_bytes(b"\n".join(map(orjson.dumps, rows)))
    return read_labelled_set(tmp_path / "set.jsonl")


def missing(monkeypatch, count):
    """A model that misses the grants of so many of the twelve."""
    packed, version = other_model(f"misses {count}")
    blind_to = set(map(str, range(count)))
    tamper(monkeypatch, version, lambda record: record["article_id"] in blind_to and record["grants"].clear())
    return packed, version


@pytest.mark.parametrize(
    ("misses", "floor", "serves"), [(12, None, False), (3, None, False), (1, None, True), (12, 0, True)]
)
def test_a_clearly_worse_model_takes_over_only_if_a_floor_lets_it(
    path, monkeypatch, twelve_labelled, misses, floor, serves
):
    path.write_bytes(DEFAULT_MODEL.read_bytes())
    rig = Rig(model=path, labelled_set=twelve_labelled, score_floor=floor)
    packed, version = missing(monkeypatch, misses)
    path.write_bytes(packed)
    rig.reload()
    assert served_by(rig) == (version if serves else DEFAULT.version)


def test_a_new_replica_does_not_start_on_a_useless_model(path, monkeypatch, twelve_labelled):
    path.write_bytes(missing(monkeypatch, 11)[0])
    with pytest.raises(
        ModelError, match=r"has F1 0.1538 on the labelled set, clearly below the 1.0000 .*--score-floor"
    ):
        Rig(model=path, labelled_set=twelve_labelled)


def test_a_shadow_model_is_compared_and_publishes_nothing(path, monkeypatch):
    packed, shadow = other_model("shadow")
    path.write_bytes(packed)
    changes = {"drops": lambda record: record["grants"].clear(), "fails": lambda _: 1 / 0}
    tamper(monkeypatch, shadow, lambda record: changes.get(record["article_id"], id)(record))
    rig = Rig(shadow_model=path, shadow_share=1.0)
    rig.send(event("same"), event("drops"), event("fails"))
    rig.run()

    assert [(record["model"], len(record["grants"])) for record in records(rig.output)] == [(DEFAULT.version, 1)] * 3
    for result in ("same", "different", "failed"):
        assert rig.metric("shadow_articles_total", model=shadow, result=result) == 1
    assert rig.metric("shadow_grants_total", model=shadow, result="dropped") == 1


def test_a_shadow_model_reads_only_its_share():
    rig = Rig(shadow_model=DEFAULT_MODEL, shadow_share=0.25)
    rig.send(*(event(str(number)) for number in range(200)))
    rig.run()
    assert 30 <= rig.metric("shadow_articles_total", model=DEFAULT.version, result="same") <= 70

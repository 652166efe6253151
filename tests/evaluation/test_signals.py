"""The signals that need no indexer: publishers' tags, the shadow model and the labelled set."""

import lzma

import orjson
import pytest

from grantline.errors import ModelError, UsageError
from grantline.evaluation.labelled_set import read_labelled_set, vet_model
from grantline.evaluation.shadow import compare_records, in_shadow_share
from grantline.evaluation.tags import tag_agreement
from grantline.grants.model import DEFAULT_MODEL, GrantModel
from grantline.model.file import read_model_file
from grantline.pipeline import Pipeline
from tests.feedback.examples import NSF, grant, record


def test_only_articles_with_tags_count_for_agreement():
    untagged = [grant("A-1"), grant("B-2")]
    assert tag_agreement(record(*untagged)) == {}
    tagged = [grant("C-3", found_in="both"), grant("D-4", found_in="tags")]
    assert tag_agreement(record(*untagged, *tagged)) == {"text": 2, "both": 1, "tags": 1}


def test_the_shadow_share_is_near_its_size_and_grows_by_adding():
    ids = [f"10.5555/{count}" for count in range(5000)]
    none, small, large, every = ({one for one in ids if in_shadow_share(one, share)} for share in (0, 0.1, 0.5, 1))
    assert 430 < len(small) < 570
    assert set() == none < small < large < every == set(ids)


def test_a_shadow_record_is_compared_grant_by_grant():
    served = record(grant("A-1", NSF), grant("B-2", NSF), grant("C-3", NSF), grant("D-4"))
    shadow = record(
        grant("A-1", NSF) | {"confidence": 0.5}, grant("B-2", "Wellcome"), grant("C-3", NSF, "review"), grant("E-5")
    )
    differences = {"other_funder": ["B-2"], "other_status": ["C-3"], "dropped": ["D-4"], "added": ["E-5"]}
    assert compare_records(served, shadow).numbers == {"same": ["A-1"], **differences}
    assert compare_records(served, shadow).differences == differences
    assert not compare_records(served, served).differences


def row(found, *right, **others):
    content = f"This work was supported by NIH grant {found}."
    return {"article_id": found, "content": content, "grants": [{"number": number} for number in right]} | others


def write_set(folder, *rows):
    path = folder / "set.jsonl.xz"
    path.write_bytes(lzma.compress(b"\n".join(map(orjson.dumps, rows))))
    return path


def test_a_model_is_scored_and_refused_below_the_floor(tmp_path):
    path = write_set(
        tmp_path,
        row("R01GM111111", "R01 GM111111"),
        row("R01GM222222", "R01GM222222", "X-99"),
        row("R01GM333333"),
        row("R01GM444444", ignore=["R01GM444444"]),
        row("R01GM555555", partial=True),
        row("R01GM666666", "R01GM666666", content="%PDF-1.7 and nothing more", format="pdf"),
    )
    pipeline, articles = Pipeline(GrantModel(read_model_file(DEFAULT_MODEL))), read_labelled_set(path)
    assert vet_model(pipeline, articles, floor=0.57) == pytest.approx((2 / 3, 2 / 4, 4 / 7))
    with pytest.raises(ModelError, match=r"F1 0\.5714 .* below the floor of 0\.58"):
        vet_model(pipeline, articles, floor=0.58)


@pytest.mark.parametrize(
    ("bad", "complaint"),
    [
        (row("A-1"), "no labelled grant"),
        (row("A-1", grants=None), ":1: .*missing required field `grants`"),
        (row("A-1", "A-1", content=None, title="Only a title"), ":1: a labelled article needs content"),
    ],
)
def test_a_set_that_cannot_score_is_an_error(tmp_path, bad, complaint):
    with pytest.raises(UsageError, match=complaint):
        read_labelled_set(write_set(tmp_path, bad))

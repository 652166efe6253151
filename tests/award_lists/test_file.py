"""The packed file, from `awards build` to a worker that reloads it."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from grantline.award_lists import file, packing
from grantline.award_lists.listing import Listing
from grantline.award_lists.opening import open_awards
from grantline.cli.main import main
from grantline.errors import ModelError
from tests.award_lists.lists import CORDIS, EXPORTER, folder_of_lists
from tests.stream.articles import event, records
from tests.stream.rig import Rig
from tests.support.commands import grantline

SAMPLE = Path(__file__).parents[1] / "samples/v2/lists.awards"
FUNDED = "This work was supported by NIH grant P01GM123456."


def run(*arguments, **options):
    return CliRunner().invoke(main, list(map(str, arguments)), **options)


def test_a_list_gives_the_same_record_packed_or_as_downloaded(tmp_path):
    folder, out, paper = folder_of_lists(tmp_path / "lists"), tmp_path / "all.awards", tmp_path / "paper.txt"
    built = run("awards", "build", folder, "--out", out)
    assert "nih.csv: read 7 rows of NIH RePORTER; left out nothing" in built.output
    assert "Wrote 8 awards" in built.output
    paper.write_text(FUNDED)
    packed, downloaded = (json.loads(run("extract", paper, "--awards", path).stdout) for path in (out, folder))
    assert packed == downloaded
    assert packed["grants"][0]["award"]["number"] == "P01 GM123456"
    assert packed["pipeline"].endswith(f".awards.{open_awards(out, print).version}")


def test_a_build_that_fails_leaves_the_old_file(tmp_path):
    folder, out = folder_of_lists(tmp_path / "lists"), tmp_path / "all.awards"
    (folder / "unknown.csv").write_text("a,b\n1,2\n")
    out.write_bytes(b"old")
    built = run("awards", "build", folder, "--out", out)
    assert (built.exit_code, out.read_bytes()) == (2, b"old")
    assert "unknown.csv: no header of a known list" in built.output


def test_without_the_option_nothing_of_the_lists_is_imported():
    done = grantline("extract", "-", input=FUNDED, env={"PYTHONPROFILEIMPORTTIME": 1})
    assert "grantline.pipeline" in done.stderr
    assert "award_lists" not in done.stderr + done.stdout


def test_every_award_of_many_blocks_is_found(tmp_path):
    listings = [
        Listing("Fund", f"A{n}", f"A{n}", "", "list", "A\ttitle\n" * 9, (("Ida", "Voss"),)) for n in range(4000)
    ]
    with (tmp_path / "packed").open("wb") as out:
        assert packing.pack(listings, out) == len(listings)
    opened = open_awards(tmp_path / "packed", print)
    assert [each for listing in listings for each in opened.with_stem(listing.stem)] == listings
    assert len(opened.held_by("voss ida")) == len(listings)
    assert opened.with_stem("A") == []


def test_a_stored_file_opens():
    assert [each.title for each in open_awards(SAMPLE, print).with_stem("612345")] == ["Tides; and more"]


@pytest.mark.parametrize("spoil", [lambda data: data[:-1], lambda data: data[:20], lambda data: data[:40] + data[41:]])
def test_a_damaged_file_is_refused(tmp_path, spoil):
    (tmp_path / "packed").write_bytes(spoil(SAMPLE.read_bytes()))
    with pytest.raises(ModelError, match="cut short or damaged"):
        open_awards(tmp_path / "packed", print)


def test_a_later_format_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(packing, "FORMAT_VERSION", 2)
    with (tmp_path / "packed").open("wb") as out:
        packing.pack([], out)
    with pytest.raises(ModelError, match="has format 2"):
        open_awards(tmp_path / "packed", print)


def test_a_worker_takes_a_new_list_and_outlives_a_bad_one(tmp_path):
    other, path = tmp_path / "other", tmp_path / "awards"
    other.write_text(CORDIS)
    path.write_bytes(SAMPLE.read_bytes())
    rig = Rig(awards=[other, path])

    def served():
        rig.reload()
        rig.send(event("a", FUNDED))
        rig.run()
        record = records(rig.output)[-1]
        return record["grants"][0]["award"]["title"], record["pipeline"]

    first = served()
    path.write_bytes(SAMPLE.read_bytes()[:100])
    assert served() == first
    assert rig.metric("model_reload_failed", role="awards-2") == 1
    path.write_text(EXPORTER.replace("Gène <b>repair</b>", "Renamed"))
    title, pipeline = served()
    assert title == "Renamed"
    assert pipeline != first[1]


def test_overwriting_a_large_file_pauses_a_worker_and_costs_no_article(tmp_path, monkeypatch):
    monkeypatch.setattr(file, "MOST_BYTES_COPIED", 0)
    path = tmp_path / "awards"
    path.write_bytes(SAMPLE.read_bytes())
    rig = Rig(awards=[path])
    path.write_bytes(SAMPLE.read_bytes()[:100])
    rig.send(event("a", FUNDED))
    rig.run()
    assert (rig.output, rig.letters) == ([], [])
    path.write_bytes(SAMPLE.read_bytes())
    rig.reload()
    rig.run(200)
    assert records(rig.output)[0]["grants"][0]["award"]["number"] == "P01 GM123456"

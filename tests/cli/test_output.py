from click.testing import CliRunner
from lxml import etree

from grantline.cli.display.output import RecordWriter
from grantline.cli.main import main
from tests.exports.records import GROWN, UNFUNDED, funder
from tests.tagging.packages import ARTICLE


def test_the_table_shows_the_grown_record(capsys):
    with RecordWriter("table") as writer:
        writer.write(GROWN | {"funders": [funder("Doubtful Fund") | {"status": "review", "reason": "unsure"}]})
        writer.write(UNFUNDED)
    text = " ".join(capsys.readouterr().out.split())
    shown = ["with: Example Council", "programme: Starting Grant", "to: Ada Lindqvist", "Doubtful Fund review: unsure"]
    shown += ["ClinicalTrials.gov (databank) accepted", "says that it had no funding"]
    assert [each for each in shown if each not in text] == []


def test_a_crossref_deposit_needs_its_depositor_before_anything_is_written():
    arguments = ["extract", "-", "--to", "crossref-deposit", "--depositor-name", "Example Press"]
    refused = CliRunner().invoke(main, arguments, input=ARTICLE)
    assert (refused.exit_code, refused.stdout) == (2, "")
    written = CliRunner().invoke(main, [*arguments, "--depositor-email", "press@example.org"], input=ARTICLE)
    assert etree.fromstring(written.stdout_bytes).findtext(".//{*}fundref_data/{*}doi") == "10.5555/tagged"

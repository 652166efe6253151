import orjson

from tests.feedback.examples import grant, message, record
from tests.support.commands import grantline


def test_good_lines_go_out_and_bad_ones_are_named():
    published = record(grant("A-1"))
    lines = [message("1", published, "A-1"), b"{oops", message("2", published, supersedes="1")]
    done = grantline("feedback", "--dry-run", "-", input=b"\n".join(lines).decode())
    assert done.returncode == 1
    assert [orjson.loads(line)["feedback_id"] for line in done.stdout.splitlines()] == ["1", "2"]
    assert "standard input:2: this is not JSON" in done.stderr
    assert "2 records: 1 confirmed, 1 corrected, 0 not checked, 1 refused" in done.stderr

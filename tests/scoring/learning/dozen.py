"""Learns from a dozen corrections for an unregistered funder, and counts the unseen statements that are accepted.

python -m tests.scoring.learning.dozen OUT.model
"""

import sys
from pathlib import Path

from grantline.feedback.message import parse_feedback
from grantline.grants.model import DEFAULT_MODEL
from grantline.learning.learner import learn
from grantline.model.file import read_model_file
from tests.learning.site import TAUGHT, UNSEEN, corrections, count_accepted, pipeline_of, statements

if __name__ == "__main__":
    out, shipped, unseen = Path(sys.argv[1]), pipeline_of(), statements(UNSEEN, 10)
    feedback = map(parse_feedback, corrections(shipped, statements(TAUGHT, 12)))
    out.write_bytes(learn(read_model_file(DEFAULT_MODEL), feedback, []).packed)
    print(
        f"Of 10, accepted before: {count_accepted(shipped, unseen)}; after: {count_accepted(pipeline_of(out), unseen)}"
    )

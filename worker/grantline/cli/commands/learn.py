from pathlib import Path

import click

from grantline.cli.display.progress import notice
from grantline.cli.options.pipeline import FILE
from grantline.feedback.history import read_standing_feedback
from grantline.grants.model import DEFAULT_MODEL
from grantline.learning.comparison import Comparison, Finding, shares_of
from grantline.learning.learner import learn
from grantline.model.file import read_model_bytes, read_model_file, unpack
from grantline.model.publish import write_atomically

_FINDINGS = {
    Finding.BETTER: "The new model is better.",
    Finding.WORSE: "The new model is worse.",
    Finding.UNCLEAR: "There are too few verdicts to tell whether the new model is better or worse.",
}


@click.command()
@click.argument("feedback", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, allow_dash=True))
@click.option("--out", required=True, type=FILE, help="Where to write the model. It appears whole or not at all.")
@click.option("--model", type=FILE, help="The grant model to start from, in place of the one that ships.")
def command(feedback: tuple[str, ...], out: Path, model: Path | None) -> None:
    """Improve a grant model with indexers' verdicts.

    FEEDBACK is what `grantline feedback --export` prints; "-" reads it from standard input. A model that does worse on
    held-out verdicts is not written, and the exit status is 1.
    """
    if not out.parent.is_dir():
        raise click.BadParameter(f"the folder {out.parent} does not exist", param_hint="--out")
    parent = read_model_file(model or DEFAULT_MODEL)
    learned = learn(parent, read_standing_feedback(*feedback), [Path(path).name for path in feedback])
    if learned is None:
        write_atomically(read_model_bytes(model or DEFAULT_MODEL), out)
        notice(f"Model {parent.version} has learned all of these verdicts already. Wrote it unchanged to {out}.")
        return
    _print(learned.comparison)
    if learned.comparison.finding is Finding.WORSE:
        raise click.ClickException(f"nothing was written to {out}; look for verdicts that contradict each other")
    write_atomically(learned.packed, out)
    if (threshold := learned.comparison.threshold) > parent.training.get("accept_threshold", threshold):
        notice(f"Too many accepted grants of audited articles were wrong, so the threshold rose to {threshold}.")
    notice(f"Wrote model {unpack(learned.packed).version} to {out}. Its parent is {parent.version}.")


def _print(comparison: Comparison) -> None:
    before, after = shares_of(comparison.before), shares_of(comparison.after)
    click.echo(f"Verdicts: {len(comparison.after):,}, each held out in turn. Intervals are of 95%.")
    rows = [("", "before", "after"), *((name, str(before[name]), str(after[name])) for name in before)]
    for name, old, new in rows:
        click.echo(f"{name:<33}{old:<28}{new}")
    click.echo(_FINDINGS[comparison.finding])

"""`grantline triage`: make and measure the models that choose articles for curators."""

import dataclasses
from pathlib import Path

import click

from grantline.cli.display import triage_report as report
from grantline.cli.display.progress import notice, progress
from grantline.cli.options.triage import recipe_options
from grantline.errors import UsageError
from grantline.feedback.history import read_standing_feedback
from grantline.model.file import read_model_file, unpack
from grantline.model.publish import write_atomically
from grantline.training.extra import needs_train_extra
from grantline.training.triage.assembly import build_from_profile
from grantline.training.triage.examples import Example, read_examples
from grantline.training.triage.recipe import Recipe
from grantline.training.triage.results import measure_model
from grantline.training.triage.verdicts import Verdict, feed_share, verdicts_in
from grantline.triage.features import Method
from grantline.triage.model import TriageModel

_FILE = click.Path(dir_okay=False, path_type=Path)
_METHODS = click.Choice([method.value for method in Method])
_DRIFT_CONCEPTS = 100
_out_option = click.option("--out", type=_FILE, required=True, help="Where to write the model.")


@click.group(name="triage")
def command() -> None:
    """Make and measure models that choose articles for curators."""


@command.command()
@click.argument("labelled_set", metavar="SET", type=_FILE)
@_out_option
@click.option("--method", type=_METHODS, default=Method.JOINT.value, help="joint weighs words, concepts and rules.")
@click.option(
    "--feedback",
    type=_FILE,
    multiple=True,
    help="Curators' verdicts, from `grantline feedback --export`. They join SET, and set the threshold.",
)
@recipe_options()
def train(labelled_set: Path, out: Path, method: str, feedback: tuple[Path, ...], recipe: Recipe) -> None:
    """Fit a model to SET: article events in JSON Lines, each with its list of "categories"."""
    if feedback and recipe.full_text:
        raise UsageError("verdicts hold no article's body, so --feedback cannot go with --full-text")
    with needs_train_extra():
        from grantline.training.triage.fitting import Trainer
    labelled = _read(labelled_set, recipe.full_text)
    verdicts = verdicts_in(read_standing_feedback(*feedback), labelled, notice) if feedback else []
    if verdicts:
        audited = sum(each.audit for each in verdicts)
        notice(f"Verdicts: {len(verdicts):,}, with {audited:,} from the audit sample")
    trainer = Trainer(labelled, recipe, verdicts)
    trained = trainer.fit(Method(method))
    for name, outcome in trained.confusions.items():
        utility = trained.classifier.categories[name].utility
        notice(
            f"{name}: {outcome.positives} positive of {sum(outcome)}, u = {utility:.3g}; in cross-validation, "
            f"precision {outcome.precision:.2f}, recall {outcome.recall:.2f}, utility {outcome.utility(utility):.2f}"
        )
        if verdicts:
            notice(f"  {_feed_note(verdicts, name, trained.notes[name].get('threshold'))}")
        for role, concepts in trained.notes[name].get("proposed", {}).items():
            notice(f"  {role}: {'; '.join(concepts) or 'none'}")
    _write(trainer.pack(trained), out)


@command.command()
@_out_option
@recipe_options("profile", "dictionary", "category", "utility", "require", "full_text")
def build(out: Path, recipe: Recipe) -> None:
    """Make a rules model from a profile and ontology files, with no labels."""
    if not recipe.profile:
        raise UsageError("name the categories with --profile mgi, or with --profile FILE")
    _write(build_from_profile(recipe), out)


@command.command()
@click.argument("labelled_set", metavar="SET", type=_FILE)
@click.argument("test_set", metavar="[TEST]", type=_FILE, required=False)
@click.option("--method", "methods", type=_METHODS, multiple=True, help="Only these methods.  [default: all]")
@click.option("--model", type=_FILE, help="Train nothing, and measure this model on SET.")
@report.json_option
@recipe_options()
def evaluate(
    labelled_set: Path,
    test_set: Path | None,
    methods: tuple[str, ...],
    model: Path | None,
    as_json: bool,
    recipe: Recipe,
) -> None:
    """Train each method on SET and measure it on TEST, or without TEST by five-fold cross-validation."""
    if model:
        trains = recipe.profile or recipe.dictionaries or recipe.required or recipe.chi_square or recipe.full_text
        if test_set or methods or trains:
            raise UsageError("--model is measured as it is, on one SET; only --category and --utility go with it")
        classifier = TriageModel(read_model_file(model)).classifier
        rows = measure_model(classifier, _read(labelled_set, classifier.reads_full_text), recipe)
    else:
        with needs_train_extra():
            from grantline.training.triage import evaluation
        known = _read(labelled_set, recipe.full_text)
        unseen = _read(test_set, recipe.full_text) if test_set else None
        chosen = [method for method in Method if not methods or method in methods]
        rows = evaluation.evaluate(known, unseen, recipe, chosen, lambda each: progress(each, "Fitting methods"))
    report.print_rows(rows, report.EVALUATION, as_json)


@command.command()
@click.argument("earlier", type=_FILE)
@click.argument("later", type=_FILE)
@report.json_option
@recipe_options("dictionary", "chi_square", "full_text")
def drift(earlier: Path, later: Path, as_json: bool, recipe: Recipe) -> None:
    """Compare two periods' features: all of them and, if there are labels, each category's 100 strongest."""
    with needs_train_extra():
        from grantline.training.triage.drift import measure_drift
    first, second = (_read(path, recipe.full_text, labelled=False) for path in (earlier, later))
    rows = measure_drift(first, second, dataclasses.replace(recipe, chi_square=recipe.chi_square or _DRIFT_CONCEPTS))
    report.print_rows(rows, report.DRIFT, as_json)


def _read(path: Path, full_text: bool, *, labelled: bool = True) -> list[Example]:
    return list(progress(read_examples(path, full_text, labelled=labelled), "Reading articles"))


def _feed_note(verdicts: list[Verdict], category: str, threshold: float | None) -> str:
    share = feed_share(verdicts, category)
    if share is None:
        feed = "no audit verdict is on an article that was passed over, so the feed's share of positives is unknown"
    else:
        feed = f"about {share:.1%} of the feed is positive"
    return feed if threshold is None else f"{feed}; the verdicts move the threshold by {threshold:+.2f}"


def _write(packed: bytes, out: Path) -> None:
    model = TriageModel(unpack(packed))
    write_atomically(packed, out)
    notice(f"Wrote the triage model {model.version} ({', '.join(model.categories)}) to {out}")

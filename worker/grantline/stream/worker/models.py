"""The models that serve. A new one is checked on its reloader's thread, and takes over between two batches."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from grantline.errors import ModelError
from grantline.evaluation.labelled_set import LabelledArticle, Score, vet_model
from grantline.grants.model import DEFAULT_MODEL, GrantModel
from grantline.model.file import read_model_file
from grantline.model.reload import Reloader
from grantline.pipeline import Pipeline, Settings
from grantline.stream.monitoring.logs import log
from grantline.stream.processor import Processor
from grantline.stream.worker.tally import Tally
from grantline.triage.model import TriageModel

if TYPE_CHECKING:
    from grantline.award_lists.file import AwardFile

Role = str  # grants, triage, shadow, or for each file of award lists awards-1, awards-2 and so on
CLEARLY_WORSE_F1 = 0.05  # below the model that serves
USELESS_SHARE = 0.5  # of the packaged model's F1, while none serves yet


@dataclass(frozen=True)
class ModelSettings:
    """Names the model files, and what a model must pass before it serves."""

    model: Path
    triage_model: Path | None = None
    awards: Sequence[Path] = ()
    shadow_model: Path | None = None
    shadow_share: float = 0.1
    labelled_set: Sequence[LabelledArticle] = ()
    score_floor: float | None = None  # None refuses a model that is clearly worse than the one serving
    content_root: Path | None = None
    pipeline: Settings = dataclasses.field(default_factory=Settings)


class _Checked(NamedTuple):
    """A model that has passed, with its score on the labelled set."""

    model: "GrantModel | TriageModel | AwardFile"
    score: Score | None = None


class Models:
    """Holds the active model of each role, and the processor made of them."""

    processor: Processor

    def __init__(self, settings: ModelSettings, tally: Tally) -> None:
        """Raises ModelError: at the start there is no older model to fall back on."""
        self._settings, self._tally, self._metrics = settings, tally, tally.metrics
        self._active: dict[Role, _Checked] = {}
        self.reloaders: dict[Role, Reloader[_Checked]] = {
            "grants": Reloader(settings.model, partial(self._check_grants, floor=settings.score_floor))
        }
        if settings.triage_model:
            self.reloaders["triage"] = Reloader(settings.triage_model, self._check_triage)
        if settings.shadow_model:  # it publishes nothing, so no floor holds for it
            self.reloaders["shadow"] = Reloader(settings.shadow_model, partial(self._check_grants, floor=0.0))
        for count, path in enumerate(settings.awards, 1):
            self.reloaders[f"awards-{count}"] = Reloader(path, self._check_awards)
        for role, reloader in self.reloaders.items():
            self._activate(role, reloader.load())
            self._metrics.reload_failed.labels(role)
            for result in ("loaded", "refused"):
                self._metrics.reloads.labels(role, result)

    def force_reload(self) -> None:
        for reloader in self.reloaders.values():
            reloader.force()

    def swap(self) -> None:
        for role, reloader in self.reloaders.items():
            for result in reloader.results():
                serving = self._active[role].model.version
                self._metrics.reload_failed.labels(role).set(isinstance(result, ModelError))
                if isinstance(result, ModelError):
                    self._metrics.reloads.labels(role, "refused").inc()
                    log.error("model refused; the old one goes on serving", role=role, model=serving, cause=str(result))
                elif result.model.version == serving:
                    if role.startswith("awards"):  # it is read on disk, where the old one may have been overwritten
                        self._activate(role, result)
                    log.info("model unchanged", role=role, model=serving)
                else:
                    self._metrics.model.remove(role, serving)
                    self._activate(role, result)
                    self._metrics.reloads.labels(role, "loaded").inc()

    def _check_grants(self, path: Path, floor: float | None) -> _Checked:
        pipeline = Pipeline(GrantModel(read_model_file(path)), None, self._settings.pipeline)
        Processor(pipeline).check()
        labelled = self._settings.labelled_set
        if not labelled:
            return _Checked(pipeline.model)
        score = vet_model(pipeline, labelled, floor or 0.0)
        if floor is None:
            self._refuse_if_clearly_worse(pipeline, score)
        return _Checked(pipeline.model, score)

    def _refuse_if_clearly_worse(self, pipeline: Pipeline, score: Score) -> None:
        if (serving := self._active.get("grants")) and serving.score:
            rival, f1, least = serving.model, serving.score.f1, serving.score.f1 - CLEARLY_WORSE_F1
        elif score.f1 < USELESS_SHARE:
            # A replica that starts must not serve the useless file that the running ones have refused.
            rival = GrantModel(read_model_file(DEFAULT_MODEL))
            f1 = vet_model(dataclasses.replace(pipeline, model=rival), self._settings.labelled_set).f1
            least = f1 * USELESS_SHARE
        else:
            return
        if score.f1 < least:
            raise ModelError(
                f"model {pipeline.model.version} has F1 {score.f1:.4f} on the labelled set, clearly below the "
                f"{f1:.4f} of model {rival.version}; to serve it all the same, give a --score-floor that it passes"
            )

    def _check_triage(self, path: Path) -> _Checked:
        model = TriageModel(read_model_file(path))
        Processor(dataclasses.replace(self.processor.pipeline, triage_model=model)).check()
        return _Checked(model)

    def _check_awards(self, path: Path) -> _Checked:
        from grantline.award_lists.opening import open_awards

        return _Checked(open_awards(path, lambda note: log.warning("award list not read whole", note=note)))

    def _activate(self, role: Role, checked: _Checked) -> None:
        self._active[role] = checked
        model = checked.model
        if isinstance(model, TriageModel):
            self._tally.expect_categories(model.categories)
        elif role == "shadow":
            self._tally.expect_shadow(model.version)
        elif role == "grants":
            self._tally.expect_model(model.version)
        self.processor = self._assemble()
        self._metrics.model.labels(role, model.version).set(1)
        self._metrics.labelled_score.clear()
        for active in self._active.values():
            for measure, value in active.score._asdict().items() if active.score else ():
                self._metrics.labelled_score.labels(active.model.version, measure).set(value)
        score = checked.score._asdict() if checked.score else {}
        log.info("model loaded", role=role, model=model.version, path=str(self.reloaders[role].path), **score)

    def _assemble(self) -> Processor:
        settings = self._settings
        models: dict[Role, Any] = {role: checked.model for role, checked in self._active.items()}
        shaping = settings.pipeline
        if files := [file for role, file in models.items() if role.startswith("awards")]:
            from grantline.award_lists.matching import AwardLists

            shaping = dataclasses.replace(shaping, award_lists=AwardLists(files))
        pipeline = Pipeline(models["grants"], models.get("triage"), shaping)
        shadow = Pipeline(models["shadow"], None, shaping) if "shadow" in models else None
        return Processor(pipeline, settings.content_root, shadow, settings.shadow_share)

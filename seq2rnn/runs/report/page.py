"""Fills the templates, which escape every value that is not marked as markup."""

from collections.abc import Sequence
from datetime import timedelta
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader

from seq2rnn.corpus.pair_file import spread
from seq2rnn.evaluation.scores import read_scores
from seq2rnn.files.atomic import write_text
from seq2rnn.inference.pieces import attention_map
from seq2rnn.inference.predictor import Predictor
from seq2rnn.inference.results import Translation
from seq2rnn.inference.translator import Translator
from seq2rnn.storage.run_folder import Run, Splits
from seq2rnn.tasks.registry import TASKS
from seq2rnn.text.profile import TextProfile


def write_report(run: Run, predictor: Predictor | None) -> None:
    """Before a run has a model, its report has only the curves. The model runs on TensorFlow."""
    from seq2rnn.runs.report.charts import training_charts

    records = run.records()
    values: dict[str, Any] = {
        "name": run.folder.resolve().name.encode(errors="replace").decode(),
        "figures": _figures(records),
        "charts": list(training_charts(records)),
        "config": run.config.read_text(encoding="utf-8", errors="replace"),
    }
    if predictor:
        metadata = predictor.spec.metadata
        values["figures"]["Parameters"] = f"{predictor.model.count_params():,}"
        values |= {"metadata": metadata, "kind": TASKS[metadata.task].model_name}
        splits = run.splits(metadata.directions)
        with predictor.backend.device.scope(single_threaded=False):
            values["sections"] = [
                _section(predictor, profile, splits[profile.direction], run.dev_sample_size())
                for profile in metadata.profiles
            ]
    write_text(run.report, _templates().get_template("report.html").render(values))


def _section(
    predictor: Any, profile: TextProfile, splits: Splits, max_pairs: int
) -> dict[str, Any]:
    """The part of the page that is about one direction."""
    from seq2rnn.runs.report.findings import findings

    dev = splits.dev.read()
    if predictor.spec.metadata.task == "translate":
        predictor = predictor.direction(*profile.direction)
        dev = list(spread(dev, max_pairs))
    scores = {title: read_scores(split.scores) for title, split in splits.scored.items()}
    return {"profile": profile, "scores": scores, **(findings(predictor, dev) if dev else {})}


def attention_page(
    translator: Translator, results: Sequence[tuple[str, Translation]], cut_short: bool
) -> str:
    lines = [(line, result.text, attention_map(result)) for line, result in results]
    template = _templates().get_template("attention.html")
    return template.render(profile=translator.profile, lines=lines, cut_short=cut_short)


def _figures(records: Sequence[dict[str, Any]]) -> dict[str, str]:
    figures = {}
    for key, name, best, form in (
        ("dev_bleu", "Best dev BLEU", max, "{:.1f}"),
        ("dev_accuracy", "Best dev accuracy", max, "{:.1f}%"),
        ("dev_loss", "Best dev loss", min, "{:.3f}"),
    ):
        if values := [record[key] for record in records if key in record]:
            figures[name] = form.format(best(values))
    if records:
        last = records[-1]
        figures["Steps"], figures["Epochs"] = f"{last['step']:,}", f"{last['epochs']:,.1f}"
        figures["Time"] = str(timedelta(seconds=round(last["seconds"])))
    return figures


@cache
def _templates() -> Environment:
    loader = PackageLoader("seq2rnn.runs.report", "templates")
    return Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)

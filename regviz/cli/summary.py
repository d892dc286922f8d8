"""What `regviz fit` reports, as values and as text."""

from typing import Any

import numpy as np

from regviz import text
from regviz.analysis import Analysis
from regviz.arrays import Floats
from regviz.cli.printing import print_rows
from regviz.data import naming
from regviz.data.new_rows import inputs_for
from regviz.errors import InputError
from regviz.expressions.tree import Call
from regviz.scene.document import Document

DIGITS = 7


def summary(analysis: Analysis, at: Floats) -> dict[str, Any]:
    document, fit, score = analysis.scene.document, analysis.fit, analysis.validation
    predictions, notes = analysis.predict_values(at), list(analysis.notes)
    equation = fit.equation(document.data.input_names, document.data.output.name, DIGITS)
    if equation and equation.note:
        notes.append(f"{equation.note} {equation.text}")
    if np.isnan(predictions).any():
        unknown = np.isnan(inputs_for(document.points.usage, document.data, at)).any()
        why = "an input has no value there, or no point has its level" if unknown else fit.model.why_undefined
        notes.append(f"A prediction is undefined, as {why}.")
    return {
        "model": document.model.describe(),
        **counts(analysis),
        "terms": None if fit.coefficients is None else analysis.terms,
        "coefficients": fit.coefficients,
        "standard_errors": fit.standard_errors,
        "predictions": predictions,
        "original_predictions": analysis.predict_values(at, original_units=True) if analysis.log_base else None,
        "train_mse": fit.train_mse,
        "r2": fit.r2,
        "cv": {"mse": score.mse, "se": score.se, "fold_mse": score.fold_mse},
        "notes": notes,
        "groups": {name: _of_group(name, own, at) for name, own in analysis.groups.items()} or None,
    }


def counts(analysis: Analysis) -> dict[str, int]:
    return {"n": analysis.n, "skipped": analysis.skipped, "excluded": analysis.excluded}


def _of_group(name: str, analysis: Analysis, at: Floats) -> dict[str, Any]:
    try:
        return summary(analysis, at)
    except InputError as error:
        raise InputError(f"In the group '{name}': {error}") from None


def print_summary(result: dict[str, Any], analysis: Analysis, places: list[str], title: str | None = None) -> None:
    def shown(value: float) -> str:
        return text.number(value, DIGITS)

    document = analysis.scene.document
    print_heading(document, title)
    if result["coefficients"] is not None and len(result["coefficients"]):
        columns = [["Term", *result["terms"]], ["Coefficient", *map(shown, result["coefficients"])]]
        if result["standard_errors"] is not None:
            columns.append(["Standard error", *map(shown, result["standard_errors"])])
        print_rows(list(zip(*columns, strict=True)))
        print()
    cv = result["cv"]
    spread = "" if np.isnan(cv["se"]) else f" ± {text.number(cv['se'])} (standard error)"
    rows = [
        ("Training MSE", shown(result["train_mse"])),
        ("R²", shown(result["r2"])),
        (f"{document.scheme.describe(result['n'])} MSE", shown(cv["mse"]) + spread),
    ]
    if 1 < len(cv["fold_mse"]) <= 10:
        rows.append(("Fold MSEs", ", ".join(map(text.number, cv["fold_mse"]))))
    for index, at in enumerate(places):
        original = ""
        if analysis.log_base and isinstance(output := document.points.roles.output, Call):
            name = naming.title(document.points.frame.names, output.arguments[0])
            original = f", so {name} = {shown(result['original_predictions'][index])}"
        rows.append((f"f({at})", shown(result["predictions"][index]) + original))
    print_rows(rows)
    for note in result["notes"]:
        print(f"\nNote: {note}")
    if groups := document.data.groups:
        for name, own in analysis.groups.items():
            print()
            print_summary(result["groups"][name], own, places, f"Group: {groups.name} = {name}")


def print_heading(document: Document, title: str | None = None) -> None:
    data, skipped, terms = document.data, document.skipped, document.points.input_titles
    rows = (
        text.counted(data.n, "point"),
        document.points.remark,
        skipped and f"{text.counted(skipped, 'row')} skipped",
    )
    print(title or document.model.describe())
    print(f"{data.output.name} on {', '.join(terms)}: {', '.join(part for part in rows if part)}\n")

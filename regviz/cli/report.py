"""What `regviz fit --json` reports."""

from typing import Any

import numpy as np

from regviz.analysis import Analysis
from regviz.findings import Questions, in_group
from regviz.models.inference.nesting import FTest
from regviz.models.inference.predictions import Bands, Predictions
from regviz.models.traits import Capability


def report(analysis: Analysis, asked: Questions) -> dict[str, Any]:
    fit, score, tests = analysis.fit, analysis.validation, analysis.fit.inference
    findings = analysis.findings(asked)
    return {
        "model": analysis.scene.document.model.describe(),
        **counts(analysis),
        "terms": None if fit.coefficients is None else analysis.terms,
        "coefficients": fit.coefficients,
        "standard_errors": fit.standard_errors,
        **{key: getattr(tests, key) for key in ("t", "p", "intervals")},
        "standardised": fit.standardised_coefficients,
        "date_slopes": [vars(slope) for slope in fit.date_slopes],
        "train_mse": fit.train_mse,
        "train_score": fit.train_score(score.scorer),
        "reduced_chi2": fit.reduced_chi_squared,
        "chosen": dict(fit.chosen),
        "r2": fit.r2,
        "log_evidence": fit.log_evidence,
        **{
            key: getattr(tests, key)
            for key in ("sigma", "residual_df", "adjusted_r2", "f", "f_df", "f_p", "aic", "bic")
        },
        "cv": {"mse": score.mse, "se": score.se, "fold_mse": score.fold_mse}
        | {"score": score.score, "score_se": score.score_se, "fold_scores": score.fold_scores}
        | {"score_name": score.scorer.key},
        **_predictions(analysis, findings.predictions),
        "calibrations": list(map(vars, findings.calibrations)),
        "f_test": findings.f_test and _f_test(findings.f_test),
        "notes": findings.notes,
        "groups": {name: _of_group(name, own, asked) for name, own in analysis.groups.items()} or None,
    }


def counts(analysis: Analysis) -> dict[str, int]:
    return {"n": analysis.n, "skipped": analysis.skipped, "excluded": analysis.excluded}


def _predictions(analysis: Analysis, found: Predictions | None) -> dict[str, Any]:
    empty = np.empty(0) if analysis.fit.model.traits.offers(Capability.INTERVALS) else None
    bands = found or Bands(np.empty(0), empty, empty, "")
    original = bands.unlogged(analysis.log_base) if analysis.log_base else None
    keys = {"predictions": "values", "confidence": "confidence", "prediction": "prediction"}
    return {
        **{key: getattr(bands, name) for key, name in keys.items()},
        "extrapolated": [] if found is None else found.extrapolated,
        **{f"original_{key}": original and getattr(original, name) for key, name in keys.items()},
    }


def _f_test(test: FTest) -> dict[str, Any]:
    return {key: getattr(test, key) for key in ("f", "df", "residual_df", "p")} | {"why_not": test.why_not or None}


def _of_group(name: str, analysis: Analysis, asked: Questions) -> dict[str, Any]:
    with in_group(name):
        return report(analysis, asked)

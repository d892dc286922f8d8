"""The settings that a Gaussian process is fitted with."""

from typing import NamedTuple

from regviz.models.process.evidence import Evidence
from regviz.models.process.limits import USUAL_NOISE, USUAL_SIGNAL
from regviz.models.process.search import Found, search
from regviz.text import number


class Tuning(NamedTuple):
    settings: dict[str, float]  # in the data's units
    found: Found | None = None
    notes: tuple[str, ...] = ()


def tuned(evidence: Evidence) -> Tuning:
    """With no more points than unknowns, the evidence has no peak to speak of, and usual values stand in."""
    places = evidence.places
    if places.points <= evidence.unknowns or not places.varies or not evidence.unknowns:
        signal = evidence.signal or (USUAL_SIGNAL if places.varies else 1.0)
        settings = evidence.in_units(evidence.usual, signal, evidence.noise or USUAL_NOISE * signal)
        few = f"Tuning needs {evidence.unknowns + 1} points. Until then, usual settings stand in."
        return Tuning(settings, None, (few,) if places.points <= evidence.unknowns else ())
    found = search(evidence)
    notes = []
    if not found.gain:
        notes.append("This kernel cannot tell these points from noise, so the curve is flat. Set the signal to insist.")
    if found.cut_short:
        least = number(evidence.solver.least_length * (places.extent if evidence.kernel.measures_length else 1), 3)
        notes.append(f"A length below {least} might suit better, but so many points cannot be fitted with one.")
    return Tuning(evidence.settings_at(found.summits[0].point), found, tuple(notes))

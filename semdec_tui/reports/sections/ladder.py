"""Each model's breaking points, and the two curves that they come from."""

from typing import Any

from semdec_tui.experiment.session import Session
from semdec_tui.stats.ladder import BreakingPoints, ladders


def rows(session: Session) -> list[dict[str, Any]]:
    """Of `ladder --json`: one for each model, whether or not it answered."""
    assert session.ladder
    found = {each.series.model_key: each.points for each in ladders(session.trials, least=1)}
    operation = session.ladder.prompts[0].stimulus.calculation.operation
    return [row(model.name, operation, found.get(model.key)) for model in session.ladder.models]


def row(model: str, operation: str, points: BreakingPoints | None) -> dict[str, Any]:
    ratio, low, high = (points and points.ratio) or (None, None, None)
    return {
        "model": model,
        "operation": str(operation),
        "nonsense_length": points and points.nonsense_length,
        "sentence_length": points and points.sentence_length,
        "ratio": ratio,
        "low": low,
        "high": high,
        "note": points.note if points else "It has given no answer yet.",
    }

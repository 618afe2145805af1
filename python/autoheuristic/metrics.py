"""How good a model's answers are: regret, and the columns of PyTorch's tables."""

from collections.abc import Sequence

import numpy as np

from .data import NONE, Dataset
from .model import Predictions
from .native import Array, Verdict

Figures = dict[str, float]

DEFAULT_TOP_K = 5


def _geomean(ratios: Array) -> float:
    return float(np.exp(np.log(ratios).mean())) if len(ratios) else 0


def _largest(ratios: Array) -> float:
    return float(ratios.max(initial=0))


def _regret(prefix: str, ratios: Array) -> Figures:
    return {
        f"{prefix}regret_geomean": _geomean(ratios) - 1,
        f"{prefix}regret_p99": float(np.quantile(ratios, 0.99)) - 1,
        f"{prefix}regret_worst": _largest(ratios) - 1,
    }


def baselines(data: Dataset, inputs: Array) -> dict[str, Array]:
    """The slowdowns of never asking a model."""
    return {
        name: data.slowdown_at(inputs[has], slots[has])
        for name, slots in (("analytic", data.analytic[inputs]), ("default", data.default[inputs]))
        if (has := slots != NONE).any()
    }


def baseline_figures(data: Dataset, inputs: Array) -> Figures:
    figures: Figures = {}
    for name, ratios in baselines(data, inputs).items():
        figures |= _regret(f"{name}_", ratios)
    return figures


def _against_default(predictions: Predictions) -> Figures:
    data, inputs, sure = predictions.data, predictions.inputs, predictions.sure
    default = data.default[inputs]
    known = np.isfinite(data.time_at(inputs, default))
    if not known.any():
        return {}
    ratios = data.slowdown_at(inputs, default) / predictions.slowdown
    return {
        "max_speedup_over_default": _largest(ratios[known]),
        "gmean_speedup_over_default": _geomean(ratios[known]),
        "max_slowdown_default": _largest(1 / ratios[known]),
        "non_default_predictions": int((sure & (predictions.first != default)).sum()),
        "default_better": int((sure & known & (ratios < 1)).sum()),
    }


def _top_k(predictions: Predictions, k: int) -> Figures:
    """Timing the first `k` and the default; or the fallback and the default, with no ranking."""
    data, inputs = predictions.data, predictions.inputs
    slots = np.arange(data.time.shape[1])
    listed = (predictions.rank != NONE) & (predictions.rank < k)
    listed[predictions.verdict == Verdict.UNSAFE] = False
    ranked = listed.any(axis=1)
    listed |= slots == data.default[inputs, None]
    listed |= (slots == data.fallback[inputs, None]) & ~ranked[:, None]
    ratios = data.slowdown(inputs, np.where(listed, data.time[inputs], np.inf).min(axis=1))
    hit = listed[np.arange(len(inputs)), data.winner[inputs]]
    return {
        "top_k": k,
        **_regret("top_k_", ratios),
        "top_k_correct": int((ranked & hit).sum()),
        "top_k_wrong": int((ranked & ~hit).sum()),
        "top_k_unsure": int((~ranked).sum()),
        "wrong_max_speedup_k": _largest(ratios[ranked & ~hit]),
        "wrong_gmean_speedup_k": _geomean(ratios[ranked & ~hit]),
    }


def figures_of(predictions: Predictions, k: int | None = None) -> Figures:
    data, inputs = predictions.data, predictions.inputs
    sure, wrong = predictions.sure, predictions.wrong
    time = data.time_at(inputs, predictions.taken)
    ratios = predictions.slowdown
    return {
        **_regret("", ratios),
        "correct": int((sure & ~wrong).sum()),
        "wrong": int(wrong.sum()),
        "unsure": int((~sure).sum()),
        "total": len(inputs),
        "out_of_range": int((predictions.verdict == Verdict.OUT_OF_RANGE).sum()),
        "failed_picks": int((sure & np.isinf(time)).sum()),
        "wrong_max_speedup": _largest(ratios[wrong]),
        "wrong_gmean_speedup": _geomean(ratios[wrong]),
        **_against_default(predictions),
        **_top_k(predictions, k or DEFAULT_TOP_K),
        **baseline_figures(data, inputs),
    }


def pooled(parts: Sequence[Predictions]) -> Predictions:
    fields = ("inputs", "verdict", "confidence", "rank")
    return Predictions(
        parts[0].data, *(np.concatenate([getattr(p, name) for p in parts]) for name in fields)
    )


def format_figure(name: str, value: object) -> str:
    if isinstance(value, float):
        return f"{value:.2%}" if "regret" in name else f"{value:.6g}"
    return "-" if value is None else str(value)

"""Result rows and their Markdown. `Row` mirrors `IRow` in browser/rows.ts."""

import inspect
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import median

# A target gets no verdict from fewer runs.
MIN_RUNS = 5


@dataclass
class Series:
    label: str
    # Empty if the baseline failed.
    samples: list[float]


@dataclass
class Row:
    label: str
    unit: str
    samples: list[float]
    baseline: Series | None = None
    # Empty, or one of "atMost" and "ratioAtMost".
    target: dict[str, float] = field(default_factory=dict)


def format_section(method: str | None, *blocks: str) -> str:
    """`method` is a docstring whose first line is the heading."""
    heading, _, text = inspect.cleandoc(method or "").partition("\n")
    return "\n\n".join([f"## {heading.rstrip('.')}", text.strip(), *blocks])


def format_table(header: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(line)} |" for line in [header, ["---"] * len(header), *lines])


def format_results(rows: Iterable[Row]) -> str:
    """Shows a measurement that several rows share only in the first of them."""
    lines = []
    previous = ["", ""]
    baselines: set[str] = set()
    for what, ours, against, *rest in map(_format_cells, rows):
        shown = ["", ""] if [what, ours] == previous else [what, ours]
        is_repeat = against in baselines and "n=" in against
        lines.append(
            [*shown, f"{against.rpartition(':')[0]}: as above" if is_repeat else against, *rest]
        )
        previous = [what, ours]
        baselines.add(against)
    return format_table(["what", "ours", "against", "ratio", "target"], lines)


def _format_cells(row: Row) -> list[str]:
    baseline_series = row.baseline
    baseline = (
        f"{baseline_series.label}: {_format_samples(baseline_series.samples, row.unit)}"
        if baseline_series
        else ""
    )
    ratio = None
    baseline_samples = baseline_series.samples if baseline_series else []
    if baseline_samples and median(baseline_samples) > 0 and not _is_noise(row):
        ratio = median(row.samples) / median(baseline_samples)
    return [
        row.label,
        _format_samples(row.samples, row.unit),
        baseline,
        _format_ratio(ratio),
        _format_target(row, ratio),
    ]


def _is_noise(row: Row) -> bool:
    """A cost is a difference of two runs if it can be negative, and then noise exceeds it."""
    return min(row.samples, default=0) < 0


def _format_samples(samples: list[float], unit: str) -> str:
    if not samples:
        return "fails"
    spread = f"{_format_number(min(samples))} to {_format_number(max(samples))}, n={len(samples)}"
    return f"{_format_number(median(samples))} {unit} ({spread if len(samples) > 1 else 'n=1'})"


def _format_ratio(ratio: float | None) -> str:
    if ratio is None:
        return ""
    return f"1/{_format_number(1 / ratio)}" if 0 < ratio < 0.5 else f"{ratio:.2f}"


def _format_target(row: Row, ratio: float | None) -> str:
    if "atMost" in row.target:
        limit = row.target["atMost"]
        goal, met = f"≤ {limit:g} {row.unit}", median(row.samples) <= limit
    elif "ratioAtMost" in row.target:
        limit = row.target["ratioAtMost"]
        goal = f"≤ 1/{1 / limit:g}" if limit < 1 else f"≤ {limit:g}"
        if ratio is None and not _is_noise(row):
            return f"{goal}: no ratio"
        met = ratio is not None and ratio <= limit
    else:
        return ""
    if _is_noise(row):
        return f"{goal}: within noise"
    if len(row.samples) < MIN_RUNS or (row.baseline and len(row.baseline.samples) < MIN_RUNS):
        return f"{goal}: too few runs"
    return f"{goal}: {'met' if met else '**missed**'}"


def _format_number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"

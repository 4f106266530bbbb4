"""The plot at the top of the benchmark page."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import median

STYLES = {
    "loop": {"color": "#d55e00", "marker": "o"},
    "rewritten": {"color": "#0072b2", "marker": "s"},
    "hand-written": {"color": "#555555", "linestyle": ":"},
}


def plot_times(
    sizes: Sequence[int], panels: Mapping[str, Mapping[str, list[list[float]]]], path: Path
) -> None:
    """A panel maps each curve's name to its samples at each size, in milliseconds."""
    # Imported late, since a command's peak memory starts from that of this process.
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 3.6), layout="constrained")
    all_axes = figure.subplots(1, len(panels), sharex=True, sharey=True)
    for axes, (title, curves) in zip(all_axes, panels.items(), strict=True):
        for name, style in STYLES.items():
            samples = dict(zip(sizes, curves[name], strict=True))
            seconds = {size: median(ms) / 1000 for size, ms in samples.items() if ms}
            axes.plot(list(seconds), list(seconds.values()), label=name, **style)
            for size in samples.keys() - seconds.keys():
                axes.annotate(
                    f"{name} fails",
                    (size, 0.9),
                    xycoords=("data", "axes fraction"),
                    ha="right",
                    color=style["color"],
                )
        axes.set(title=title, xlabel="columns", xticks=sizes, yscale="log")
        axes.yaxis.set_major_formatter("{x:g} s")
        axes.grid(alpha=0.25)
        axes.spines[["top", "right"]].set_visible(False)
    all_axes[0].legend(frameon=False, loc="upper left")
    figure.savefig(path, dpi=110)

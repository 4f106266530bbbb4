"""Ten times the input

The core parses a notebook from nothing and works out every finding and rewrite, in a warm Node
process. Memory is the JavaScript heap that the analysed notebook holds on to; syntax trees leave
the WASM memory as soon as they are copied. The lines, the chain and the loops are each in one cell.
"""

from pathlib import Path

from ..rows import Row, Series, format_results, format_section
from ..tools import run_node

# A compilation in the background would keep garbage alive while the heap is measured.
NODE_FLAGS = ("--expose-gc", "--no-concurrent-recompilation")


def run(directory: Path) -> str:
    rows = [
        Row(
            f"{shape['baseCount'] * shape['factor']:,} {shape['label']}: {label}",
            unit,
            [item["large"][key] for item in shape["rounds"]],
            Series(str(shape["baseCount"]), [item["small"][key] for item in shape["rounds"]]),
            {"ratioAtMost": 12},
        )
        for shape in run_node("scaling.ts", directory, *NODE_FLAGS)
        for label, unit, key in (("time", "ms", "ms"), ("memory", "kB", "kilobytes"))
    ]
    return format_section(__doc__, format_results(rows))

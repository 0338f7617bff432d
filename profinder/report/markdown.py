"""Tables of results, as Markdown."""

from collections.abc import Iterable, Sequence


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Fractional numbers get one decimal, and whole ones their commas."""

    def line(cells: Iterable[object]) -> str:
        shown = (f"{c:.1f}" if isinstance(c, float) else f"{c:,}" if isinstance(c, int) else c for c in cells)
        return "| " + " | ".join(map(str, shown)) + " |\n"

    return "".join(map(line, [header, ["---"] * len(header), *rows]))

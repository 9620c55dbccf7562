"""Systems' scores as a table for the terminal."""

from textseg_core.cards import Scores

_WIDTH = 100


def rounded(table: dict[str, Scores]) -> dict[str, Scores]:
    return {
        system: {measure: round(value, _decimals(measure)) for measure, value in row.items()}
        for system, row in table.items()
    }


def as_text(table: dict[str, Scores]) -> str:
    """Columns that do not fit in one block go on in another below it."""
    margin = max(map(len, table))
    names = [name.ljust(margin) for name in ("", *table)]
    blocks = [names]
    for measure in dict.fromkeys(measure for row in table.values() for measure in row):
        cells = [measure]
        cells += [
            f"{row[measure]:.{_decimals(measure)}f}" if measure in row else "-"
            for row in table.values()
        ]
        width = 2 + max(map(len, cells))
        if blocks[-1] is not names and len(blocks[-1][0]) + width > _WIDTH:
            blocks.append(names)
        blocks[-1] = [row + cell.rjust(width) for row, cell in zip(blocks[-1], cells, strict=True)]
    return "\n\n".join(map("\n".join, blocks))


def _decimals(measure: str) -> int:
    return 6 if measure.startswith("sentence_bleu") else 2  # from 0 to 1, not a percentage

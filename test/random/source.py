"""Java source with a mark on each part that a program can do without, so that a failing one can shrink."""
from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

OPEN, MIDDLE, CLOSE = "\x01", "\x02", "\x03"


def optional(text: str, substitute: str = "") -> str:
    """Mark text in whose place the substitute also compiles."""
    return text if text == substitute else f"{OPEN}{substitute}{MIDDLE}{text}{CLOSE}"


def declaration(text: str, name: str) -> str:
    """Mark text that can go once nothing else uses the name."""
    return optional(text, f"?{name}")


@dataclass(eq=False)
class Part:
    substitute: str
    pieces: list[str | Part] = field(default_factory=list)

    def text(self, omitted: set[Part]) -> str:
        if self in omitted:
            return "" if self.declares() else self.substitute
        return "".join(piece if isinstance(piece, str) else piece.text(omitted) for piece in self.pieces)

    def declares(self) -> str:
        return self.substitute[1:] if self.substitute.startswith("?") else ""

    def descendants(self, omitted: set[Part]) -> Iterator[Part]:
        for piece in self.pieces:
            if isinstance(piece, Part) and piece not in omitted:
                yield piece
                yield from piece.descendants(omitted)


def parse(marked: str) -> Part:
    open_parts = [Part("")]
    for piece in re.split(f"({OPEN}[^{MIDDLE}]*{MIDDLE}|{CLOSE})", marked):
        if piece == CLOSE:
            open_parts.pop()
        elif piece.startswith(OPEN):
            open_parts.append(Part(piece[1:-1]))
            open_parts[-2].pieces.append(open_parts[-1])
        else:
            open_parts[-1].pieces.append(piece)
    return open_parts[0]


def indented(text: str) -> str:
    lines, depth = [], 0
    for line in filter(None, text.splitlines()):
        depth -= line.startswith("}")
        lines.append("    " * depth + line + "\n")
        depth += line.endswith("{")
    return "".join(lines)

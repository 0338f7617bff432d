"""Lays out the text of a formatted file: plain paragraphs, with an empty line between them."""

import re

# Readers put these control characters around raised and lowered text, and `resolve_scripts` removes them.
RAISED, LOWERED = ("\x0e", "\x0f"), ("\x11", "\x12")
_FRACTION = re.compile("\x0e(\\d+)\x0f[/\u2044]\x11(\\d+)\x12")
_SCRIPT = re.compile("([\x0e\x11])([^\x0e\x0f\x11\x12]*)[\x0f\x12]")
_LENGTH_UNIT = re.compile(r"(?:(?<![^\W\d])(?:[cdkm]?m|ft|yd|mi)|\d ?in|/s)$")


def join_paragraphs(text: str) -> str:
    """The text with single spaces, no soft hyphens, and one empty line wherever it has any."""
    lines = (" ".join(line.split()) for line in resolve_scripts(text).replace("\u00ad", "").split("\n"))
    return re.sub(r"\n\n\n+", "\n\n", "\n".join(lines)).strip()


def resolve_scripts(text: str) -> str:
    """The text with its superscripts and subscripts spelled so that none joins a number or a word."""
    if RAISED[0] not in text and LOWERED[0] not in text:
        return text
    text = _FRACTION.sub(r" \1/\2", text.replace("\x0f\x0e", "").replace("\x12\x11", ""))
    return re.sub("[\x0e\x0f\x11\x12]", " ", _SCRIPT.sub(_spell_script, text))


def _spell_script(match: re.Match[str]) -> str:
    before, script = match.string[max(match.start() - 8, 0) : match.start()], match[2].strip()
    if match[1] == LOWERED[0]:
        is_attached = not (before[-1:].isdigit() and script[:1].isdigit())  # As in CO2.
    else:
        is_attached = script.lower() in ("st", "nd", "rd", "th") or not any(map(str.isalnum, script))
    after = " " if match[2][-1:].isspace() else ""
    if is_attached:
        return match[2]
    if script in ("2", "3") and _LENGTH_UNIT.search(before):
        return {"2": "\u00b2", "3": "\u00b3"}[script] + after
    if re.search(r"(?<![\d.,])10$", before) and re.fullmatch(r"[-\u2212]?\d+", script):
        return f"^{script}{after}"
    return f" [{script.strip('[]()')}]{after}"  # Most often the mark of a note.

"""Enough CSS to tell whether text can be seen."""

import re
from dataclasses import dataclass, replace

Style = dict[str, str]
Colour = tuple[int, ...]

LENGTH = re.compile(r"(-?\d{0,9}\.?\d{1,9})([a-z%]*)")
PIXELS = {"": 1, "px": 1, "pt": 4 / 3, "rem": 16, "in": 96, "cm": 38, "mm": 3.8, "vw": 8, "vh": 8}
SMALLEST_FONT = 3
FAR_AWAY = -500
LEAST_CONTRAST = 24  # Summed over red, green and blue.
OFFSETS = ("left", "top", "right", "text-indent", "margin-left", "margin-top")
CLEAR = ("transparent", "none", "inherit", "initial", "unset")
MATTERS = {"display", "visibility", "opacity", "font", "font-size", "color", "background", "clip"}
MATTERS |= {"overflow", "height", "max-height", "width", "max-width", "transform", *OFFSETS}
MATTERS |= {"white-space", "clip-path"}
SYNONYMS = {"background-color": "background", "overflow-y": "overflow", "overflow-x": "overflow"}
SYNONYMS |= {"background-image": "background"}


@dataclass(frozen=True)
class Look:
    """What an element hands down, and a child may take back."""

    font_size: float = 16
    is_visible: bool = True
    colour: Colour | None = (0, 0, 0)  # None when it cannot be told.
    ground: Colour | None = (255, 255, 255)
    is_clear: bool = False
    white_space: str = "normal"

    @property
    def is_legible(self) -> bool:
        if self.colour and self.ground:
            contrast = sum(abs(a - b) for a, b in zip(self.colour, self.ground, strict=True))
            if contrast < LEAST_CONTRAST:
                return False
        return self.is_visible and not self.is_clear and self.font_size >= SMALLEST_FONT

    def within(self, style: Style) -> "Look | None":
        """None if nothing inside an element of this style can be seen."""
        if not style:
            return self
        if _hides_all(style):
            return None
        look = replace(self, white_space=style.get("white-space", self.white_space))
        shorthand = re.search(r"(?<!\S)(0|[\d.]+[a-z%]+)(?![^\s/])", style.get("font", ""))
        if size := style.get("font-size") or (shorthand and shorthand[1]):
            pixels = _pixels(size, self.font_size)
            look = replace(look, font_size=16 if pixels is None else pixels)
        if visibility := style.get("visibility"):
            look = replace(look, is_visible=visibility not in ("hidden", "collapse"))
        if (colour := style.get("color", "inherit")) != "inherit":
            look = replace(look, colour=_colour(colour), is_clear=_is_clear(colour))
        if (ground := style.get("background", "none")) not in CLEAR and not _is_clear(ground):
            look = replace(look, ground=_colour(ground))
        return look


def declarations(css: str) -> Style:
    style = {}
    for declaration in _uncommented(css).lower().split(";"):
        name, _, value = (part.strip() for part in declaration.partition(":"))
        if (name := SYNONYMS.get(name, name)) in MATTERS:
            style[name] = value.partition("!")[0].strip()[:200]
    return style


def rules(css: str) -> list[tuple[str, Style]]:
    """Those under @media are left out: they hide a twin of what another screen shows."""
    found, selectors = [], []
    pieces = re.split(r"([{}])", _uncommented(css).replace("<!--", ""))
    for text, brace in zip(pieces[::2], pieces[1::2], strict=False):
        if brace == "{":
            selectors.append(text.rpartition(";")[2].strip())
        elif selectors:
            selector = selectors.pop()
            applies = all(re.fullmatch(r"@media (all|(only )?screen)", it) for it in selectors)
            if applies and ":has(" not in selector and (style := declarations(text)):
                found.append((selector[:1_000], style))
    return found


def _uncommented(css: str) -> str:
    return re.sub(r"/\*.*?(\*/|\Z)", "", css, flags=re.S)


def _hides_all(style: Style) -> bool:
    def is_under(limit: float, *names: str) -> bool:
        lengths = (_pixels(style.get(name, ""), 16) for name in names)
        return any(length is not None and length < limit for length in lengths)

    is_cropped = style.get("overflow") in ("hidden", "clip")
    return (
        style.get("display") == "none"
        or is_under(0.05, "opacity")
        or is_under(FAR_AWAY, *OFFSETS)
        or (is_cropped and is_under(2, "height", "max-height", "width", "max-width"))
        or bool(re.match(r"rect\(([01](px)?[ ,]*){4}\)", style.get("clip", "")))
        or bool(re.match(r"inset\((50|100)%\)", style.get("clip-path", "")))
        or bool(re.search(r"scale[xy]?\(0\)", style.get("transform", "")))
    )


def _pixels(value: str, font_size: float) -> float | None:
    if not (length := LENGTH.fullmatch(value)):
        return None
    unit = {**PIXELS, "em": font_size, "%": font_size / 100}.get(length[2])
    return None if unit is None else float(length[1]) * unit


def _is_clear(value: str) -> bool:
    no_alpha = r"(rgb|hsl)a?\(([^,]+,[^,]+,[^,]+,|[^/]+/)\s*0*\.?0+%?\s*\)|#\w{6}00|#\w{3}0"
    return value == "transparent" or bool(re.fullmatch(no_alpha, value))


def _colour(value: str) -> Colour | None:
    from PIL.ImageColor import getrgb

    try:
        return getrgb(value)[:3]
    except ValueError:
        return None

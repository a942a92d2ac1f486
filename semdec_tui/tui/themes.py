"""The four themes, and the style that each role in a drawn line has under them."""

from functools import cache

from rich.style import Style
from textual.color import Color
from textual.theme import Theme

from semdec_tui.terminal.look import LOOKS

# fmt: off
_NAMES =           ("semdec-dark", "semdec-light", "stage-dark", "stage-light")
_COLOURS = {
    "background":  ("#12151c",     "#fafaf7",      "#000000",    "#ffffff"),
    "surface":     ("#1b202b",     "#eeeee8",      "#141414",    "#f0f0f0"),
    "panel":       ("#252c3b",     "#e0e1da",      "#262626",    "#dedede"),
    "text":        ("#dfe3ec",     "#1f2430",      "#ffffff",    "#000000"),
    "dim":         ("#929bb0",     "#5d6475",      "#c8c8c8",    "#3a3a3a"),
    "rule":        ("#3d465c",     "#bcc0c8",      "#8a8a8a",    "#767676"),
    "accent":      ("#7cc4e8",     "#15658f",      "#6fdcff",    "#004f8f"),
    "warning":     ("#e6c05a",     "#825f00",      "#ffe14d",    "#6e4f00"),
    "error":       ("#f2727f",     "#b82638",      "#ff7d88",    "#b00020"),
    "recording":   ("#c3a0f5",     "#6b3fb5",      "#e0b8ff",    "#5a1fb0"),
    "CRtC":        ("",            "#127a55",      "#4dffb0",    "#00663f"),
    "RtC":         ("",            "#2563a8",      "#7dbcff",    "#0b4fa8"),
    "NA":          ("",            "#62676e",      "#d0d0d0",    "#474747"),
    "RtS":         ("",            "#b4500c",      "#ffa04d",    "#a83c00"),
}
# fmt: on
_REPORT_ROLES = {
    "title": "bold recording",
    "heading": "bold accent",
    "strong": "bold",
    "notice": "warning",
    "estimate": "accent",
}
_AS_IN_REPORTS = {verdict.value: look.colour for verdict, look in LOOKS.items()}
_PALETTES = {
    name: {role: colours[i] or _AS_IN_REPORTS[role] for role, colours in _COLOURS.items()}
    for i, name in enumerate(_NAMES)
}


def theme_name(stage: bool, light: bool) -> str:
    return f"{'stage' if stage else 'semdec'}-{'light' if light else 'dark'}"


def themes() -> list[Theme]:
    return [
        Theme(
            name,
            primary=colours["accent"],
            accent=colours["accent"],
            secondary=colours["recording"],
            warning=colours["warning"],
            error=colours["error"],
            success=colours["CRtC"],
            foreground=colours["text"],
            background=colours["background"],
            surface=colours["surface"],
            panel=colours["panel"],
            dark=name.endswith("dark"),
            variables={
                "border-blurred": colours["rule"],
                "foreground-muted": colours["dim"],
                "block-cursor-foreground": colours["background"],
                "block-cursor-blurred-background": colours["panel"],
                "button-focus-text-style": "bold",
                "scrollbar": colours["rule"],
                "scrollbar-background": colours["background"],
            },
        )
        for name, colours in _PALETTES.items()
    ]


@cache
def ink(theme: str, role: str) -> Style:
    """A role is words: colours, `on-COLOUR` for a badge, `tint-COLOUR`, or "bold" and the like."""
    colours = _PALETTES.get(theme, _PALETTES[_NAMES[0]])
    style = Style()
    for word in _REPORT_ROLES.get(role, role).split():
        kind, _, colour = word.rpartition("-")
        if kind == "on":
            style += Style(color=colours["background"], bgcolor=colours[colour], bold=True)
        elif kind == "tint":
            tint = Color.parse(colours["background"]).blend(Color.parse(colours[colour]), 0.3)
            style += Style(color=colours["text"], bgcolor=tint.hex)
        else:
            style += Style.parse(colours.get(word, word))
    return style

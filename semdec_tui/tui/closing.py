"""Screens that close once. Textual's `dismiss` pops the top screen, whichever that has become."""

from typing import Any, TypeVar

from textual.await_complete import AwaitComplete
from textual.command import CommandPalette
from textual.screen import Screen

T = TypeVar("T")


class ClosesOnce(Screen[T]):
    """Name it last among a screen's bases, because Textual takes styles from the first."""

    def dismiss(self, result: T | None = None) -> AwaitComplete:
        return super().dismiss(result) if self.on_top else AwaitComplete()

    @property
    def on_top(self) -> bool:
        return self.app.screen_stack[-1:] == [self]


class Palette(CommandPalette, ClosesOnce[None]):
    def _select_or_command(self, event: Any = None) -> None:
        """Or a second enter would run the command again."""
        if self.on_top:
            super()._select_or_command(event)

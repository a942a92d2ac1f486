"""The frame of every dialog, and the plain kinds: read, confirm, choose and type."""

from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.await_complete import AwaitComplete
from textual.binding import Binding
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.geometry import Offset
from textual.screen import ModalScreen, Screen
from textual.widget import Widget
from textual.widgets import Button, OptionList, Static
from textual.widgets.option_list import Option

from semdec_tui.errors import SemdecError
from semdec_tui.text import printable
from semdec_tui.tui.widgets.fields import Field, plain

T = TypeVar("T")


class ClosesOnce(Screen[T]):
    """Textual's `dismiss` pops the top screen, whichever that has become.

    Name it last among a screen's bases, because Textual takes styles from the first.
    """

    def dismiss(self, result: T | None = None) -> AwaitComplete:
        return super().dismiss(result) if self.on_top else AwaitComplete()

    def get_widget_and_offset_at(self, x: int, y: int) -> tuple[Widget | None, Offset | None]:
        """Textual 8.2.8 crashes on selecting in a widget, such as a notice, that has just gone."""
        widget, offset = super().get_widget_and_offset_at(x, y)
        return (widget, offset) if widget and widget.is_attached else (None, None)

    @property
    def on_top(self) -> bool:
        return self.app.screen_stack[-1:] == [self]


class Dialog(ModalScreen[T | None], ClosesOnce[T | None]):
    BINDINGS = [Binding("escape", "close", show=False), Binding("ctrl+r", "app.run", show=False)]
    HINT = "esc closes"

    def __init__(self, heading: str, classes: str = "") -> None:
        super().__init__(classes=classes)
        self._heading = heading
        self._problem = Static(classes="problem")

    def body(self) -> Iterable[Widget]:
        raise NotImplementedError

    def buttons(self) -> Iterable[Button]:
        return ()

    def compose(self) -> ComposeResult:
        with Vertical(id="dialog") as frame:
            frame.border_title, frame.border_subtitle = plain(self._heading), self.HINT
            yield from self.body()
            yield self._problem
            if buttons := list(self.buttons()):
                yield Horizontal(*buttons, id="buttons")

    def explain(self, problem: object) -> None:
        self._problem.update(plain(f"! {problem}"))
        self._problem.display = bool(problem)

    def finish(self, result: T | None = None) -> None:
        """Close, and return nothing: Textual would await what a handler returns."""
        self.dismiss(result)

    def action_close(self) -> None:
        self.finish()

    def close_for_run(self) -> bool:
        """The user pressed ctrl+r. True if the dialog has closed, so that the run can start."""
        return False


def prose(text: str | Text, classes: str = "") -> Static:
    return Static(Text(printable(text)) if isinstance(text, str) else text, classes=classes)


def button(label: str, action: str, primary: bool = False) -> Button:
    return Button(
        label, "primary" if primary else "default", action=f"screen.{action}", compact=True
    )


class Read(Dialog[None]):
    BINDINGS = [Binding("c", "copy", show=False)]
    HINT = "c copies · esc closes"

    def __init__(self, heading: str, text: str | Text) -> None:
        super().__init__(heading)
        self._text = text

    def body(self) -> Iterable[Widget]:
        yield VerticalScroll(prose(self._text))

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(str(self._text))
        self.notify("It is on the clipboard.", timeout=2)

    def close_for_run(self) -> bool:
        self.finish()
        return True


class Confirm(Dialog[bool]):
    AUTO_FOCUS = "Button"
    BINDINGS = [Binding("y", "agree", show=False), Binding("n", "close", show=False)]
    HINT = "enter agrees · esc cancels"

    def __init__(self, heading: str, text: str, agreement: str) -> None:
        super().__init__(heading)
        self._text, self._agreement = text, agreement

    def body(self) -> Iterable[Widget]:
        yield VerticalScroll(prose(self._text))

    def buttons(self) -> Iterable[Button]:
        return button(self._agreement, "agree", primary=True), button("Cancel", "close")

    def action_agree(self) -> None:
        self.finish(True)


class Menu(Dialog[str]):
    """Gives the key of the choice. Each choice has a title, and a line about it."""

    HINT = "enter chooses · esc looks around"

    def __init__(
        self, heading: str, text: str, choices: Mapping[str, tuple[str, str]], classes: str = ""
    ) -> None:
        super().__init__(heading, classes)
        self._text, self._choices = text, choices

    def body(self) -> Iterable[Widget]:
        if self._text:
            yield prose(self._text, "about")
        yield OptionList(
            *(
                Option(Text.assemble((f" {title}\n", "bold"), f"   {about}"), id=key)
                for key, (title, about) in self._choices.items()
            )
        )

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.finish(event.option_id)


class Form(Dialog[T]):
    """Stays open, with what was typed and the cause, while `make` refuses it."""

    BINDINGS = [Binding("enter", "accept", show=False)]
    HINT = "tab moves on · enter accepts · esc cancels"

    def __init__(self, heading: str, text: str, make: Callable[[], T], *fields: Widget) -> None:
        super().__init__(heading)
        self._text, self._make, self._fields = text, make, fields

    def body(self) -> Iterable[Widget]:
        return prose(self._text, "about"), *self._fields

    def action_accept(self) -> None:
        try:
            if self.on_top:
                self.finish(self._make())
        except SemdecError as error:
            self.explain(error)

    on_input_submitted = action_accept


class Ask(Form[None]):
    HINT = "enter accepts · esc cancels"

    def __init__(self, heading: str, text: str, value: str, accept: Callable[[str], None]) -> None:
        field = Field(value)
        super().__init__(heading, text, lambda: accept(field.value.strip()), field)

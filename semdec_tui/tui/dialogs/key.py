"""Type a key for one server. It is masked here, and held in memory alone."""

import sys
from collections.abc import Iterable

from textual.binding import Binding
from textual.widget import Widget

from semdec_tui import paths
from semdec_tui.errors import SemdecError
from semdec_tui.providers.gateway import Gateway
from semdec_tui.providers.keys import key_in
from semdec_tui.providers.routes import Route
from semdec_tui.tui.dialogs.dialog import Dialog, prose
from semdec_tui.tui.widgets.fields import Field, form


class KeyHidingField(Field):
    """Masks itself while it holds what looks like a key, before that is ever drawn."""

    def validate_value(self, value: str) -> str:
        is_being_deleted = self.password and bool(value) and value in self.value
        self.password = is_being_deleted or bool(key_in(value))
        return super().validate_value(value)


class KeyDialog(Dialog[bool]):
    """Gives True once the key is taken."""

    BINDINGS = [Binding("pagedown,pageup", "close", show=False)]  # a clicker can get past it
    HINT = "enter goes on · esc skips it"
    DEFAULT_CSS = "KeyDialog .for-good { margin-bottom: 1; color: $foreground-muted; }"

    def __init__(self, gateway: Gateway, route: Route) -> None:
        # A session or an alias can put any URL under a provider's name.
        self._server = route.public_url if route.model.url else route.provider.title
        super().__init__(f"A key for {self._server}")
        self._gateway, self._route = gateway, route
        self._field = Field("", "paste the key here")
        self._field.password = True

    def body(self) -> Iterable[Widget]:
        route = self._route
        yield prose(
            f"{self._cause()} What you paste goes to {route.public_url} alone. "
            "It is never shown or saved, and is forgotten when the app ends.",
            "about",
        )
        yield form({"key": self._field})
        yield prose(_for_good(route), "for-good")

    def on_mount(self) -> None:
        self.set_focus(self._field)

    def on_input_submitted(self) -> None:
        pasted, self._field.value = self._field.value, ""
        try:
            self._gateway.take_key(self._route, pasted)
        except SemdecError as error:
            self.explain(error)
        else:
            self.finish(True)

    def _cause(self) -> str:
        route = self._route
        if not route.key:
            return "This server needs a key." if route.model.url else f"{self._server} needs a key."
        if route.problem:
            return f"{route.problem}."
        return f"The server refused {route.key_source}."


def _for_good(route: Route) -> str:
    if not (variable := route.key_variable):
        return (
            "To set it for good, put it in an environment variable, and give the model an alias "
            f"with that key_variable in {paths.config_file()}."
        )
    if sys.platform == "win32":
        return f"To set it for good, run this once:\n  setx {variable} your-key"
    return f"To set it for good, add this to your shell's profile:\n  export {variable}=your-key"

"""The models that are ticked in the picker."""

from collections.abc import Sequence

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.model import ModelSpec
from semdec_tui.experiment.settings import Settings, read_settings, split_list
from semdec_tui.experiment.trial import MAX_PANES
from semdec_tui.providers.routes import Route, told_apart
from semdec_tui.runs import lineup
from semdec_tui.store.config import Config


class ModelChoice:
    def __init__(self, routes: Sequence[Route], config: Config, shared: Settings) -> None:
        self.config, self.shared = config, shared
        self.ticked = {route.spec.label: route for route in routes}
        # Every model that has been ticked, so that one that was typed stays listed.
        self.met = dict(self.ticked)

    @property
    def routes(self) -> list[Route]:
        return told_apart(self.ticked.values())

    def resolve(self, name: str) -> list[Route]:
        """One model, or the members of a line-up."""
        if name in self.met:
            return [self.met[name]]
        return lineup.choose([name], self.config, self.shared)

    def spec(self, name: str) -> ModelSpec:
        if name in self.met:
            return self.met[name].spec
        return ModelSpec.parse(name, {*self.config.aliases, *self.config.lineups})

    def toggle(self, name: str) -> list[Route]:
        """Gives the models that this ticked."""
        if self.ticked.pop(name, None):
            return []
        return self._tick(self.resolve(name), self.ticked)

    def tick_with(self, name: str, typed_settings: str) -> list[Route]:
        """Tick a model with these settings, in place of the way that it was."""
        spec = ModelSpec(self.spec(name).name, read_settings(split_list(typed_settings)))
        others = {label: route for label, route in self.ticked.items() if label != name}
        return self._tick(self.resolve(spec.label), others)

    def _tick(self, routes: list[Route], others: dict[str, Route]) -> list[Route]:
        ticked = others | {route.spec.label: route for route in routes}
        if len(ticked) > MAX_PANES:
            raise SemdecError(f"the app shows up to {MAX_PANES} models: untick one first")
        self.ticked = ticked
        self.met |= ticked
        return routes

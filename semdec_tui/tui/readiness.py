"""From no model to one that can answer: the offer, the picker, keys and downloads."""

import gc
from collections.abc import Sequence

from textual.app import App

from semdec_tui.providers.routes import Route
from semdec_tui.runs import lineup
from semdec_tui.runs.offers import Offers, server_route
from semdec_tui.state.model_choice import ModelChoice
from semdec_tui.state.workspace import Workspace
from semdec_tui.store.remembered import remember_models
from semdec_tui.tui.dialogs.saving import begin, tell


class Readiness:
    """Dialogs are imported when they are first needed, which keeps the launch quick."""

    def __init__(self, app: App[None], workspace: Workspace) -> None:
        self._app, self._workspace, self._live = app, workspace, workspace.live
        self._offers = Offers(self._live.gateway)

    def use(self, routes: list[Route]) -> None:
        if routes != self._live.routes:
            self._live.use(routes)
            remember_models(route.spec.label for route in routes)
        self.warm()

    def warm(self) -> None:
        async def load() -> None:
            await self._live.warm()
            gc.freeze()  # or every full collection would walk the SDK, in mid-stream

        begin(self._app, load())

    async def welcome(self) -> None:
        """A first launch, which ends on the tour or on the field for a sentence."""
        if await self._offer(first_launch=True):
            await self._app.run_action("new_sentence")

    async def choose_models(self, start: str = "") -> bool:
        """Whether to go on. After ctrl+r in the picker, the run that it starts does that."""
        from semdec_tui.tui.dialogs.models import ModelsDialog

        choice = ModelChoice(self._live.routes, self._workspace.config, self._live.design.settings)
        picker = ModelsDialog(choice, self._offers, self.use, start)
        ran = await self._app.push_screen_wait(picker)
        return bool(self._live.routes) and not ran

    async def ready(self) -> bool:
        """Whether there are models to run, after any choice, key and download that this takes."""
        if not self._live.routes and not await self._offer(first_launch=False):
            return False
        await self.ask_for_keys(self._live.routes)
        if all(route.lacks_key for route in self._live.routes):
            return False
        if lineup.to_download(self._live.routes):
            if not (routes := await self.downloaded(self._live.routes, may_swap=True)):
                return False
            self.use(routes)
        return True

    async def ask_for_keys(self, routes: Sequence[Route]) -> list[Route]:
        """Once for each server that wants one. Gives the routes that now have a new key."""
        from semdec_tui.tui.dialogs.key import KeyDialog

        gateway = self._live.gateway
        wanting = [route for route in routes if gateway.wants_key(route)]
        for route in {route.key_place: route for route in wanting}.values():
            await self._app.push_screen_wait(KeyDialog(gateway, route))
        return [route for route in wanting if not gateway.wants_key(route)]

    async def downloaded(self, routes: list[Route], may_swap: bool) -> list[Route] | None:
        from semdec_tui.tui.dialogs.download import DownloadDialog

        if not lineup.to_download(routes):
            return routes
        return await self._app.push_screen_wait(DownloadDialog(self._workspace, routes, may_swap))

    async def _offer(self, first_launch: bool) -> bool:
        """Whether it ended on models. Backing out of a step returns to the offer."""
        from semdec_tui.tui.dialogs.welcome import EMBEDDED_WAYS, Way, WelcomeDialog

        while way := await self._app.push_screen_wait(WelcomeDialog(self._offers, first_launch)):
            if way is Way.TOUR:
                await self._app.run_action("tour")
                return False
            goes_on = True
            if way in EMBEDDED_WAYS:
                await self._use_embedded(EMBEDDED_WAYS[way].name)
            elif way is Way.KEYS_SET:
                goes_on = await self.choose_models(Offers.with_keys()[0])
            elif way is Way.RUNNING:
                goes_on = await self.choose_models(Offers.looked_for()[0])
            elif way is Way.OTHER:
                goes_on = await self.choose_models()
            elif provider := await self._provider_with_key():
                goes_on = await self.choose_models(provider)
            if self._live.routes:
                return goes_on
        return False

    async def _use_embedded(self, name: str) -> None:
        routes = lineup.choose([name], self._workspace.config, self._live.design.settings)
        if ready := await self.downloaded(routes, may_swap=True):
            self.use(ready)

    async def _provider_with_key(self) -> str:
        """A hosted provider that the user chose, unless they gave it no key that it takes."""
        from semdec_tui.tui.dialogs.welcome import ProviderDialog

        if not (name := await self._app.push_screen_wait(ProviderDialog())):
            return ""
        route = server_route(name, {})
        while not self._live.gateway.wants_key(route) or await self.ask_for_keys([route]):
            tell(self._app, f"Asking {route.provider.title} for its models…", seconds=2)
            await self._offers.ask(name)
            if not self._live.gateway.wants_key(route):
                return name
        return ""

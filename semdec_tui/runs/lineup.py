"""The models of a job, from their names or from a session that is being resumed."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.model import Model, ModelSpec
from semdec_tui.experiment.settings import Settings, clash
from semdec_tui.providers.catalog import PAPER_LINEUP
from semdec_tui.providers.embedded import EmbeddedModel
from semdec_tui.providers.embedded.catalog import QUICK, SMOLLM2
from semdec_tui.providers.routes import (
    Route,
    resolve,
    resolve_stored,
    stand_for,
    told_apart,
)
from semdec_tui.store.config import Config


def choose(
    names: Iterable[str],
    config: Config,
    settings: Settings | None = None,
    variations: Sequence[Settings] = ({},),
) -> list[Route]:
    """The models as typed, each under each of the variations. A line-up stands for its members."""
    lineups, routes = {"paper": PAPER_LINEUP, **config.lineups}, []
    for typed in (ModelSpec.parse(name, {*lineups, *config.aliases}) for name in names):
        members = [ModelSpec.parse(name, config.aliases) for name in lineups.get(typed.name, ())]
        for spec in [member.under(typed.params) for member in members] or [typed]:
            routes += _arms(spec, variations, config, settings or {})
    return told_apart(routes)


def _arms(
    spec: ModelSpec, variations: Sequence[Settings], config: Config, shared: Settings
) -> list[Route]:
    arms: dict[str, Route] = {}
    for variation in variations:
        if twice := clash(spec.params, variation):
            raise SemdecError(f"“{twice}” is varied, so it cannot be set again")
        route = resolve(spec.under(variation), config.aliases, shared)
        if same := arms.get(route.model.key):
            raise SemdecError(
                f"{same.model.name} and {route.model.name} would be sent the same request: "
                "drop one of the two values"
            )
        arms[route.model.key] = route
    return list(arms.values())


def choose_one(name: str, config: Config, settings: Settings | None = None) -> Route:
    route, *others = choose([name], config, settings)
    if others:
        raise SemdecError(f"{name} is a line-up, and this takes one model")
    return route


def choose_stored(
    models: Iterable[Model], config: Config, names: Iterable[str] = ()
) -> list[Route]:
    """The stored models. A name given now says how to reach the stored model of that name."""
    stored = {model.id: model for model in models}.values()
    given = choose(names, config)

    def reaches(route: Route, model: Model) -> bool:
        return route.model.name in (model.name, model.base) or route.model.key == model.key

    for route in given:
        if not any(reaches(route, model) for model in stored):
            held = ", ".join(model.name for model in stored)
            raise SemdecError(f"the session has no model {route.model.name}: it has {held}")

    def route_to(model: Model) -> Route:
        own = [route for route in given if reaches(route, model)]
        own.sort(key=lambda route: route.model.name != model.name)
        return stand_for(own[0], model) if own else resolve_stored(model, config.aliases)

    return [route_to(model) for model in stored]


def with_smollm2_for(
    refused: EmbeddedModel, routes: Sequence[Route], settings: Settings
) -> list[Route]:
    """The same routes, with the quick SmolLM2 in place of a model that the hub refused."""
    if any(model.weights == refused.weights for model in SMOLLM2):
        return list(routes)
    kept = [r for r in routes if not r.local or r.local.weights != refused.weights]
    settings = {key: value for key, value in settings.items() if key != "thinking"}
    return told_apart([*kept, choose_one(QUICK.name, Config(), settings)])


def with_higher_limit(route: Route, limit: int | None) -> Route:
    """For a resumed run. The model stays what it was, and each trial says that it had more."""
    if limit and limit < (route.token_limit or 0):
        raise SemdecError(f"--max-tokens can only raise the session's limit of {route.token_limit}")
    return route if limit in (None, route.token_limit) else replace(route, higher_limit=limit)


def require_keys(routes: Iterable[Route]) -> None:
    if problems := [f"{route.model.name}: {route.problem}" for route in routes if route.problem]:
        raise SemdecError("; ".join(problems))


def to_download(routes: Sequence[Route]) -> list[EmbeddedModel]:
    missing = (route.local for route in routes if route.local and not route.local.ready)
    return list({model.weights: model for model in missing}.values())


def obstacles(routes: Sequence[Route]) -> list[str]:
    """A sentence for each model that cannot run at once."""
    return [
        f"{route.model.name} cannot run yet: {route.problem or 'it is not downloaded'}."
        for route in routes
        if not route.can_run
    ]


def size_in_words(size: int) -> str:
    return f"{round(size / 1e9, 2):g} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"


def download_size(model: EmbeddedModel) -> str:
    """With the memory that it will need."""
    if (size := model.download_bytes) is None:
        return "size unknown"
    return f"{size_in_words(size)}, and {size_in_words(model.memory_bytes or size)} of memory"


def whereabouts(route: Route) -> str:
    """Where a model's requests go, and which key goes with them."""
    if route.local:
        return "on this computer"
    return f"at {route.public_url} with {route.key_source}" if route.url else route.problem


def download_state(model: EmbeddedModel) -> str:
    return "downloaded" if model.ready else f"to download: {download_size(model)}"

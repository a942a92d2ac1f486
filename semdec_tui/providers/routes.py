"""From a model's name to where its requests go."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from urllib.parse import parse_qsl, unquote, urlsplit

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.model import Alias, Model
from semdec_tui.experiment.settings import (
    Settings,
    clash,
    flat,
    is_about_thinking,
    join_name,
    merged,
    split_name,
)
from semdec_tui.providers import thinking
from semdec_tui.providers.catalog import (
    ANY_SERVER,
    EMBEDDED,
    PAPER_LINEUP,
    PROVIDERS,
    SPELLINGS,
    Provider,
    base_url,
)
from semdec_tui.providers.embedded import EmbeddedModel, find
from semdec_tui.providers.embedded.catalog import with_thinking
from semdec_tui.text import one_line

_AT_URL = re.compile(r"(.*?)@([a-z]+://.*)", re.IGNORECASE | re.DOTALL)
_NAMES_A_SECRET = re.compile(r"auth|key|token|secret|cookie|passw|sig|cred|^code$", re.IGNORECASE)
_RANDOM = re.compile(r"sk-\S+|(?=.*[A-Za-z0-9]{12})(?=.*\d)[\w+/=.~-]{16,}")
# Ours to set: with any of these changed, a reply would not be one answer to the stored prompt.
_RESERVED = ("model", "messages", "input", "instructions", "n")


@dataclass(frozen=True)
class Route:
    """A model, with the secrets that reach it. Only `model` may be stored or shown."""

    model: Model
    provider: Provider
    url: str = field(default="", repr=False)
    key_variable: str = ""
    key_required: bool = False
    responses_api: bool = False
    headers: Mapping[str, str] = field(default_factory=dict, repr=False, hash=False)
    local: EmbeddedModel | None = None
    # A name that resolves to this route again. It holds no credential.
    typed_name: str = ""
    notice: str = ""  # a setting that the model cannot take
    price: tuple[float, float] | None = None
    higher_limit: int | None = None  # in place of the model's own max_tokens

    @property
    def embedded(self) -> EmbeddedModel | None:
        """With the user's token limit as its cap, which sizes the server's context."""
        limit = self.higher_limit or self.model.params.get("max_tokens")
        if self.local and isinstance(limit, int) and limit > 0:
            return replace(self.local, token_cap=limit)
        if self.local and (budget := thinking.fixed_budget(self.model.params)):
            return replace(self.local, token_cap=budget + thinking.ANSWER_TOKENS)
        return self.local

    @property
    def public_url(self) -> str:
        return public_url(self.url)

    @property
    def key(self) -> str:
        return os.environ.get(self.key_variable, "").strip() if self.key_variable else ""

    @property
    def problem(self) -> str:
        """Why no request can be sent, if none can."""
        if self.local and not find_spec("xllamacpp"):
            return "embedded models need xllamacpp, which has no build for this system"
        if not self.url and not self.local:
            return f"{self.provider.url_variable} is not set"
        if self.key_required and not self.key:
            return f"{self.key_variable} is not set"
        if not re.fullmatch(r"[!-~]*", self.key):
            return f"{self.key_variable} holds a space or a character that no key has"
        return ""

    @property
    def secrets(self) -> list[str]:
        url = urlsplit(self.url)
        credential = url.password or url.username or ""
        named = [
            word
            for name, value in (*parse_qsl(url.query), *self.headers.items())
            for word in value.split()[-1:]
            if _NAMES_A_SECRET.search(name) or _RANDOM.fullmatch(word)
        ]
        return [s for s in (self.key, credential, unquote(credential), *named) if s]


def expand(names: Iterable[str], lineups: Mapping[str, Iterable[str]]) -> list[str]:
    """Put each line-up's models in place of its name."""
    known = {"paper": PAPER_LINEUP, **lineups}
    models = []
    for typed in map(str.strip, names):
        name, own = (typed, {}) if typed in known else split_name(typed)
        for member, settings in map(split_name, known.get(name, ())):
            models.append(join_name(member, merged(settings, own)))
        models += [] if name in known else [typed]
    return list(dict.fromkeys(models))


def resolve_all(
    names: Iterable[str], aliases: Mapping[str, Alias], settings: Settings | None = None
) -> list[Route]:
    routes = (resolve(name, aliases, settings or {}) for name in names)
    # Two names are one model where all that set them apart could not be sent.
    return told_apart({(route.model.id, route.url): route for route in routes}.values())


def told_apart(routes: Iterable[Route]) -> list[Route]:
    """One name at two URLs may be two models, so the second is numbered."""
    named: dict[str, Route] = {}
    for route in routes:
        name, number = route.model.name, 1
        while name in named:
            number += 1
            name = f"{route.model.name} ({number})"
        named[name] = replace(route, model=replace(route.model, name=name))
    return list(named.values())


def resolve(typed: str, aliases: Mapping[str, Alias], settings: Settings) -> Route:
    """`settings` are those of the whole run. The model's own, in brackets, count over them."""
    name, own = (typed, {}) if typed in aliases else split_name(typed)
    route, settings = _plain_route(name, aliases), merged(settings, own)
    notice = ""
    if word := thinking.asked_for(settings):
        rivals = {**route.model.params, **settings}
        if route.local:  # whose own switch is ours, and not the user's
            rivals = {**(aliases[name].params if name in aliases else {}), **settings}
        if rival := next(
            (k for k in flat(rivals) if k != "thinking" and is_about_thinking(k)), None
        ):
            raise SemdecError(f"{route.model.name}: thinking and “{rival}” are both set: drop one")
        twin = with_thinking(f"local/{route.model.requested}", word != "off")
        if not _can_think(route, word):
            notice = f"{route.model.name} cannot have thinking={word}, so nothing is sent for it"
        elif route.local and twin and word not in ("on", "off"):
            params = {k: v for k, v in route.model.params.items() if k not in route.local.params}
            route = replace(route, model=replace(route.model, params=params), local=find(twin))
        elif route.local and twin:
            alias = replace(aliases.get(name, Alias("", "local")), model=twin.partition("/")[2])
            route = _plain_route(name, {name: alias}) if name in aliases else _plain_route(twin, {})
        if notice or (route.local and twin and word in ("on", "off")):
            del settings["thinking"]
            if notice or name not in aliases:
                own.pop("thinking", None)
    if route.local and (switch := clash(route.local.params, settings)):
        raise SemdecError(f"{route.model.name} sets “{switch}” itself: use thinking=on or off")
    params = merged(route.model.params, settings)
    model = replace(route.model, name=join_name(route.model.name, own), params=params)
    _check_params(model)
    if route.provider.name in ("llamacpp", EMBEDDED.name):
        thinking.check_room(model.name, params)
    return replace(route, model=model, typed_name=join_name(route.typed_name, own), notice=notice)


def _can_think(route: Route, word: str) -> bool:
    spelling = thinking.spelled(route.provider.name, route.model.requested, word)
    return spelling is not None and (route.local is None or route.local.thinks)


def _plain_route(name: str, aliases: Mapping[str, Alias]) -> Route:
    if name in aliases:
        try:
            return route_for(name, aliases[name])
        except SemdecError as error:
            raise SemdecError(f"the alias “{name}” in the config: {error}") from error
    if at_url := _AT_URL.fullmatch(name):
        route = route_for(at_url[1], Alias(at_url[1], url=at_url[2]))
        return replace(route, typed_name=f"{at_url[1]}@{route.model.url}")
    provider, slash, model = name.partition("/")
    if "@" in provider or "://" in name:
        raise SemdecError("a model on a server is written NAME@http://HOST:PORT/v1")
    if not slash:
        known = f" ({', '.join(aliases)})" if aliases else ""
        raise SemdecError(
            f"unknown model “{one_line(name, 60)}”: write local/smollm2-360m, PROVIDER/NAME, "
            f"NAME@http://HOST:PORT/v1 or an alias from the config{known}"
        )
    return route_for(name, Alias(model, provider))


def resolve_stored(model: Model, aliases: Mapping[str, Alias]) -> Route:
    """The route for a model from a session file, which never decides where a key goes."""
    name = model.name if model.name in aliases else model.name.partition(" (")[0]
    if name in aliases and aliases[name].provider != EMBEDDED.name:
        return stand_for(_plain_route(name, aliases), model)
    route = route_for(name, Alias(model.requested, model.provider, model.url))
    if model.url:
        route = replace(route, key_variable="", key_required=False)
    typed = f"{model.requested}@{model.url}" if model.url and not model.provider else name
    return stand_for(replace(route, typed_name=typed + model.name[len(name) :]), model)


def stand_for(route: Route, stored: Model) -> Route:
    """The user's route, sending the stored parameters so that new trials join the same cells."""
    if route.model.requested != stored.requested:
        raise SemdecError(
            f"{stored.name} now names the model “{route.model.requested}”, "
            f"but the session ran “{stored.requested}”"
        )
    _check_params(stored)
    return replace(route, model=stored)


def find_provider(name: str) -> Provider:
    name = SPELLINGS.get(name.lower(), name.lower())
    if name not in PROVIDERS:
        raise SemdecError(
            f"unknown provider “{one_line(name, 40)}”: the providers are local, "
            f"{', '.join(PROVIDERS)}"
        )
    return PROVIDERS[name]


def route_for(name: str, alias: Alias) -> Route:
    if not alias.model:
        raise SemdecError("the model's name is missing, as in PROVIDER/NAME or NAME@URL")
    params = dict(alias.params)
    for spelling in ("max_completion_tokens", "max_output_tokens"):
        if spelling in params and alias.provider:
            params["max_tokens"] = params.pop(spelling)
    if alias.provider.lower() == EMBEDDED.name:
        local = find(f"local/{alias.model}")
        model = Model(name, alias.model, EMBEDDED.name, params={**local.params, **params})
        _check_params(model)
        return Route(model, EMBEDDED, local=local, typed_name=name)
    provider = find_provider(alias.provider) if alias.provider else ANY_SERVER
    url = base_url(provider, alias.url)
    public = public_url(url) if url or not provider.url_variable else ""
    model = Model(name, alias.model, provider.name, public if alias.url else "", params)
    _check_params(model)
    summarises = bool(provider.responses_for and re.match(provider.responses_for, alias.model))
    return Route(
        model,
        provider,
        url,
        key_variable=alias.key_variable or provider.key_variable,
        key_required=provider.hosted or bool(alias.key_variable),
        responses_api=alias.api == "responses" if alias.api else summarises,
        headers=alias.headers,
        price=alias.price,
        typed_name=name,
    )


def public_url(url: str) -> str:
    """The URL without its credentials and query."""
    # The message leaves the URL out, because a malformed one may hold a password anywhere.
    malformed = SemdecError("a server's URL is written http://HOST:PORT/v1 or https://HOST/v1")
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        raise malformed from None
    if not valid or "@" in parts.path or re.search(r"\s", url):
        raise malformed
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"


def _check_params(model: Model) -> None:
    extra = model.params.get("extra_body", {})
    if not isinstance(extra, Mapping):
        raise SemdecError("extra_body must be a table")
    for key in _RESERVED:
        if key in model.params or key in extra:
            raise SemdecError(f"“{key}” cannot be set as a parameter")

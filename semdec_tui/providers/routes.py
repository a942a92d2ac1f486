"""From a model's name to where its requests go."""

import base64
import json
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.model import Alias, Model, ModelSpec
from semdec_tui.experiment.settings import LIMITS, Settings, clash, flat, is_about_thinking, merged
from semdec_tui.providers import thinking
from semdec_tui.providers.catalog import (
    ANY_SERVER,
    EMBEDDED,
    PROVIDERS,
    SPELLINGS,
    Provider,
    base_url,
)
from semdec_tui.providers.embedded import EmbeddedModel, find
from semdec_tui.providers.embedded.catalog import twin_of
from semdec_tui.providers.faults import SHORTEST_SECRET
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
    spec: ModelSpec  # resolves to this route again, and holds no credential
    url: str = field(default="", repr=False)
    key_variable: str = ""
    key_required: bool = False
    responses_api: bool = False
    headers: Mapping[str, str] = field(default_factory=dict, repr=False, hash=False)
    local: EmbeddedModel | None = None
    notice: str = ""  # a setting that the model cannot take
    price: tuple[float, float] | None = None
    higher_limit: int | None = None  # in place of the model's own max_tokens

    @property
    def params(self) -> dict[str, Any]:
        """The model's, with `thinking` in the provider's spelling and the limit now in force."""
        params = {k: v for k, v in self.model.params.items() if k != "extra_body"}
        if word := thinking.asked_for(params):
            del params["thinking"]
            params = merged(params, self.spelling(word) or {})
        if self.higher_limit:
            params = {k: v for k, v in params.items() if k not in LIMITS}
            params["max_tokens"] = self.higher_limit
        return params

    def spelling(self, word: str) -> Settings | None:
        """What sets its thinking to this. None where nothing can."""
        if self.local and not self.local.thinks:
            return None
        return thinking.spelled(self.provider.thinking, self.model.requested, word)

    @property
    def thinks(self) -> bool:
        """Whether it is likely to reason before it answers."""
        if self.model.thinking:
            return self.model.thinking != "off"
        return self.local.thinks if self.local else thinking.thinks_unasked(self.model.requested)

    @property
    def token_limit(self) -> int | None:
        params = self.params
        if limit := next((n for key in LIMITS if type(n := params.get(key)) is int and n > 0), 0):
            return limit
        if self.local and (budget := thinking.budget_in(params)):
            return budget + thinking.ANSWER_TOKENS
        return self.local.token_cap if self.local else None

    @property
    def embedded(self) -> EmbeddedModel | None:
        """With the token limit as its cap, which sizes the server's context."""
        return self.local and replace(self.local, token_cap=self.token_limit or 0)

    @property
    def believes_zero_cost(self) -> bool:
        """Whether a cost of 0 is true. A proxy at a bare URL says 0 for a price that it lacks."""
        if self.price:
            return self.price == (0, 0)
        is_named_and_local = bool(self.provider.name) and not self.provider.hosted
        return is_named_and_local or self.provider.gives_true_cost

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
        # A server that repeats the request's headers shows the login in this form.
        login = f"{unquote(url.username or '')}:{unquote(url.password or '')}"
        basic = base64.b64encode(login.encode()).decode().rstrip("=") if credential else ""
        return [s for s in (self.key, basic, credential, unquote(credential), *named) if s]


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


def resolve(spec: ModelSpec, aliases: Mapping[str, Alias], shared: Settings) -> Route:
    """`shared` are the settings of the whole run. The model's own count over them."""
    route, settings = _plain_route(spec.name, aliases), merged(shared, spec.params)
    if word := thinking.asked_for(settings):
        own = aliases[spec.name].params if spec.name in aliases else {}
        if rivals := [
            k for k in flat({**own, **settings}) if is_about_thinking(k) and k != "thinking"
        ]:
            raise SemdecError(
                f"{route.spec.name}: thinking and “{rivals[0]}” are both set: drop one"
            )
        route, needed = _thinking(route, word, spec.name in aliases)
        if not needed:
            del settings["thinking"]
    if route.local and (switch := clash(route.local.params, settings)):
        raise SemdecError(f"{route.model.name} sets “{switch}” itself: use thinking=on or off")
    spec = ModelSpec(route.spec.name, {k: v for k, v in spec.params.items() if k in settings})
    label = replace(spec, name=route.model.name).label
    model = replace(route.model, name=label, params=merged(route.model.params, settings))
    route = replace(route, model=model, spec=spec)
    _check_params(model)
    _refuse_keys(route, aliases)
    thinking.check_room(model.name, route.params)
    return route


def _thinking(route: Route, word: str, aliased: bool) -> tuple[Route, bool]:
    """The route that takes this setting, and whether the setting must still go with it."""
    if route.spelling(word) is None:
        notice = f"{route.model.name} cannot have thinking={word}, so nothing is sent for it"
        return replace(route, notice=notice), False
    if not (route.local and (twin := twin_of(route.local, word != "off"))):
        return route, True
    if word in ("on", "off") and not aliased:
        return _plain_route(twin.name, {}), False
    params = {k: v for k, v in route.model.params.items() if k not in route.local.params}
    return replace(route, model=replace(route.model, params=params), local=twin), True


def _refuse_keys(route: Route, aliases: Mapping[str, Alias]) -> None:
    """Settings are saved and shown, and go to every model of a run."""
    variables = [each.key_variable for each in PROVIDERS.values()]
    variables += [each.key_variable for each in aliases.values()]
    keys = [*route.secrets, *(os.environ.get(name, "").strip() for name in variables)]
    held = json.dumps(route.model.params, default=str)
    if any(len(key) >= SHORTEST_SECRET and json.dumps(key)[1:-1] in held for key in keys):
        raise SemdecError("settings are saved in the session, so a key cannot be one")


def _plain_route(name: str, aliases: Mapping[str, Alias]) -> Route:
    if name in aliases:
        try:
            return route_for(name, aliases[name])
        except SemdecError as error:
            raise SemdecError(f"the alias “{name}” in the config: {error}") from error
    if at_url := _AT_URL.fullmatch(name):
        route = route_for(at_url[1], Alias(at_url[1], url=at_url[2]))
        return replace(route, spec=ModelSpec(f"{at_url[1]}@{route.model.url}"))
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
    name = model.name if model.name in aliases else model.base
    if name in aliases and aliases[name].provider != EMBEDDED.name:
        return stand_for(_plain_route(name, aliases), model)
    route = route_for(name, Alias(model.requested, model.provider, model.url))
    if model.url:
        route = replace(route, key_variable="", key_required=False)
    if route.local:
        route = replace(route, spec=ModelSpec(route.local.name))
    elif not model.provider:
        route = replace(route, spec=ModelSpec(f"{model.requested}@{model.url}"))
    return stand_for(route, model)


def stand_for(route: Route, stored: Model) -> Route:
    """The user's route, sending the stored parameters so that new trials join the same cells."""
    if route.model.requested != stored.requested:
        raise SemdecError(
            f"{stored.name} now names the model “{route.model.requested}”, "
            f"but the session ran “{stored.requested}”"
        )
    _check_params(stored)
    own = {k: v for k, v in stored.params.items() if route.model.params.get(k) != v}
    local = route.local and (twin_of(route.local, stored.thinking != "off") or route.local)
    return replace(route, model=stored, spec=route.spec.under(own), local=local)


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
        plain = twin_of(local, False) if name.lower() == local.name else None
        base = plain.name if plain else name
        model = Model(name, alias.model, EMBEDDED.name, "", {**local.params, **params}, base)
        _check_params(model)
        return Route(model, EMBEDDED, ModelSpec(name), local=local)
    provider = find_provider(alias.provider) if alias.provider else ANY_SERVER
    url = base_url(provider, alias.url)
    public = public_url(url) if url or not provider.url_variable else ""
    model = Model(name, alias.model, provider.name, public if alias.url else "", params)
    _check_params(model)
    summarises = bool(provider.responses_for and re.match(provider.responses_for, alias.model))
    return Route(
        model,
        provider,
        ModelSpec(name),
        url,
        key_variable=alias.key_variable or provider.key_variable,
        key_required=provider.hosted or bool(alias.key_variable),
        responses_api=alias.api == "responses" if alias.api else summarises,
        headers=alias.headers,
        price=alias.price,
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

"""From a model's name to where its requests go."""

import base64
import json
import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.digest import digest
from semdec_tui.experiment.model import Alias, Model, ModelSpec
from semdec_tui.experiment.model_names import model_names
from semdec_tui.experiment.settings import (
    LIMITS,
    THINKING,
    Settings,
    clash,
    flat,
    is_about_thinking,
    merged,
    thinking_in,
)
from semdec_tui.experiment.spellings import asked_for, budget_in
from semdec_tui.providers import keys, thinking
from semdec_tui.providers.catalog import (
    ANY_SERVER,
    EMBEDDED,
    PROVIDERS,
    SPELLINGS,
    Provider,
)
from semdec_tui.providers.embedded import EmbeddedModel, find
from semdec_tui.providers.embedded.catalog import PREFIX, missing_build, without_thinking_suffix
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
    price: tuple[float, float] | None = None
    higher_limit: int | None = None  # in place of the model's own max_tokens

    @property
    def params(self) -> dict[str, Any]:
        """The model's, with `thinking` in the provider's spelling and the limit now in force."""
        params = self.model.spelled_params
        if self.higher_limit:
            params = {k: v for k, v in params.items() if k not in LIMITS}
            params["max_tokens"] = self.higher_limit
        return params

    @property
    def thinks(self) -> bool:
        """Whether it is likely to reason before it answers."""
        if self.model.thinking:
            return self.model.thinking != "off"
        if self.local:
            return self.local.thinks
        return thinking.LIKELY_TO_THINK.search(self.model.requested) is not None

    @property
    def never_thinks(self) -> bool:
        if self.local:
            return not self.local.thinks
        return thinking.PREDATES_THINKING.match(self.model.requested) is not None

    @property
    def token_limit(self) -> int | None:
        params = self.params
        if limit := next((n for key in LIMITS if type(n := params.get(key)) is int and n > 0), 0):
            return limit
        if self.local and (budget := budget_in(params)):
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
    def key_place(self) -> keys.KeyPlace:
        return keys.KeyPlace(self.url and self.public_url, self.key_variable)

    @property
    def key(self) -> str:
        """One that was typed counts over the variable's, which the server may have refused."""
        in_variable = os.environ.get(self.key_variable, "").strip() if self.key_variable else ""
        return keys.typed_key(self.key_place) or in_variable

    @property
    def key_source(self) -> str:
        if keys.typed_key(self.key_place):
            return "the key that you typed"
        return self.key_variable if self.key else "no key"

    @property
    def has_login(self) -> bool:
        return bool(urlsplit(self.url).username)

    @property
    def lacks_key(self) -> bool:
        """Whether a key is all that keeps a request from being sent."""
        is_missing = self.key_required and not self.key
        return bool(self.url) and (is_missing or not keys.is_sendable(self.key))

    @property
    def problem(self) -> str:
        """Why no request can be sent, if none can."""
        if self.local:
            return missing_build()
        if not self.url:
            return f"{self.provider.url_variable} is not set"
        if self.lacks_key and self.key:
            return f"{self.key_variable} holds a space or a character that no key has"
        return f"{self.key_variable} is not set" if self.lacks_key else ""

    @property
    def can_run(self) -> bool:
        """At once: with no key to give, and nothing to download."""
        return not self.problem and (not self.local or self.local.ready)

    @property
    def secrets(self) -> list[str]:
        url = urlsplit(self.url)
        credential = url.password or url.username or ""
        pairs = (*parse_qsl(url.query), *self.headers.items())
        named = [_secret_in(name, value) for name, value in pairs]
        # A server that repeats the request's headers shows the login in this form.
        login = f"{unquote(url.username or '')}:{unquote(url.password or '')}"
        basic = base64.b64encode(login.encode()).decode().rstrip("=") if credential else ""
        return [s for s in (self.key, basic, credential, unquote(credential), *named) if s]


def told_apart(routes: Iterable[Route]) -> list[Route]:
    """Each model once. Where two have one name, it gains what tells them apart."""
    first: dict[str, Route] = {}
    for route in routes:
        first.setdefault(route.model.key, route)
    uses = Counter(route.model.name for route in first.values())
    names = model_names(route.model for route in first.values() if uses[route.model.name] > 1)
    return [
        replace(route, model=replace(route.model, name=names.get(key, route.model.name)))
        for key, route in first.items()
    ]


def resolve(spec: ModelSpec, aliases: Mapping[str, Alias], shared: Settings) -> Route:
    """`shared` are the settings of the whole run. The model's own count over them."""
    if spec.name not in aliases and (plain := without_thinking_suffix(spec.name)):
        is_set = thinking_in(merged(shared, spec.params))
        spec = ModelSpec(plain, spec.params if is_set else {"thinking": "on", **spec.params})
    route, own = _plain_route(spec.name, aliases), dict(spec.params)
    params = merged(route.model.params, merged(shared, own))
    if route.never_thinks and asked_for(params) == "off":
        # There is nothing to switch, so nothing is sent and the name claims nothing.
        del params["thinking"]
        own.pop("thinking", None)
    if route.local and route.local.has_switch and not thinking_in(params):
        params = merged(route.model.spellings["off"], params)
    name = ModelSpec(route.model.name, own).label
    route = _sending(route, replace(route.model, name=name, params=params))
    _refuse_keys(route, aliases)
    thinking.check_room(name, route.params)
    return replace(route, spec=ModelSpec(route.spec.name, own))


def _sending(route: Route, model: Model) -> Route:
    """The route for this model, if all of its settings can be sent."""
    _check_params(model)
    if word := asked_for(model.params):
        _check_thinking(route, model, word)
    local = route.local
    if local and model.thinking != "off":
        local = local.switched_on()
    return replace(route, model=model, local=local)


def _check_thinking(route: Route, model: Model, word: str) -> None:
    others = {key: value for key, value in model.params.items() if key != "thinking"}
    if rivals := [key for key in flat(others) if is_about_thinking(key)]:
        raise SemdecError(f"{model.base}: thinking and “{rivals[0]}” are both set: drop one")
    if route.never_thinks:
        raise SemdecError(f"{model.base} does not think, so it cannot have thinking={word}")
    if word not in model.spellings:
        possible = ", ".join(each for each in THINKING if each in model.spellings)
        instead = f"it takes only {possible}" if possible else "its server has no such setting"
        raise SemdecError(f"{model.base} cannot have thinking={word}: {instead}")
    if twice := clash(others, model.spellings[word]):
        raise SemdecError(f"{model.base}: thinking={word} sets “{twice}” itself: use thinking=on")


def _refuse_keys(route: Route, aliases: Mapping[str, Alias]) -> None:
    """Settings are saved and shown, and go to every model of a run."""
    variables = [each.key_variable for each in PROVIDERS.values()]
    variables += [each.key_variable for each in aliases.values()]
    known = [
        *route.secrets,
        *keys.typed_keys(),
        *(os.environ.get(name, "").strip() for name in variables),
    ]
    held = json.dumps(route.model.params, default=str)
    if any(len(key) >= SHORTEST_SECRET and json.dumps(key)[1:-1] in held for key in known):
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
    route = route_for(name, Alias(model.served, model.provider, model.url))
    if model.url:
        route = replace(route, key_variable="", key_required=False)
    if route.local:
        route = replace(route, spec=ModelSpec(route.local.name))
    elif not model.provider:
        route = replace(route, spec=ModelSpec(f"{model.requested}@{model.url}"))
    return stand_for(route, model)


def stand_for(route: Route, stored: Model) -> Route:
    """The user's route, sending the stored parameters so that new trials join the same cells."""
    same = stored.served in (route.model.served, route.local and route.local.weights)
    if not same:
        raise SemdecError(
            f"{stored.name} now names the model “{route.model.requested}”, "
            f"but the session ran “{stored.requested}”"
        )
    own = {k: v for k, v in stored.params.items() if route.model.params.get(k) != v}
    if route.local:  # in its plain state, whatever the name that was given for it now
        route = replace(route, local=find(route.local.name))
    spec = route.spec if route.model.key == stored.key else route.spec.under(own)
    return replace(_sending(route, stored), spec=spec)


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
        return _embedded_route(name, PREFIX + alias.model, params)
    provider = find_provider(alias.provider) if alias.provider else ANY_SERVER
    url = provider.base_url(alias.url)
    public = public_url(url) if url or not provider.url_variable else ""
    summarises = bool(provider.responses_for and re.match(provider.responses_for, alias.model))
    usual_api = "responses" if summarises else "chat"
    model = Model(
        name,
        alias.model,
        provider.name,
        public if alias.url and public != provider.url else "",
        params,
        routing=_routing(alias, usual_api),
        reasoning=provider.reasoning,
        seed_name=provider.seed,
    )
    _check_params(model)
    return Route(
        model,
        provider,
        ModelSpec(name),
        url,
        key_variable=alias.key_variable or provider.key_variable,
        key_required=provider.hosted or bool(alias.key_variable),
        responses_api=(alias.api or usual_api) == "responses",
        headers=alias.headers,
        price=alias.price,
    )


def _embedded_route(name: str, typed: str, params: dict[str, Any]) -> Route:
    if plain := without_thinking_suffix(typed):
        typed, params = plain, params if thinking_in(params) else {"thinking": "on", **params}
    local = find(typed)
    requested = local.name[len(PREFIX) :]
    model = Model(name, requested, EMBEDDED.name, "", params, reasoning=EMBEDDED.reasoning)
    _check_params(model)
    return Route(model, EMBEDDED, ModelSpec(name), local=local)


def _routing(alias: Alias, usual_api: str) -> str:
    """A header or a query may choose the model behind a URL. A secret one only gives access."""
    pairs = (*parse_qsl(urlsplit(alias.url).query), *alias.headers.items())
    chosen = sorted((name.lower(), value) for name, value in pairs if not _secret_in(name, value))
    if alias.api not in ("", usual_api):
        chosen.append(("api", alias.api))
    return digest(chosen) if chosen else ""


def _secret_in(name: str, value: str) -> str:
    """The credential in a header or a query parameter, if it looks like one."""
    last_word = "".join(value.split()[-1:])
    return last_word if _NAMES_A_SECRET.search(name) or _RANDOM.fullmatch(last_word) else ""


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

"""The user's config: aliases for models, and line-ups of them. No message repeats a value."""

import json
import os
import re
from dataclasses import dataclass, field
from typing import Any

from semdec_tui import paths
from semdec_tui.errors import SemdecError
from semdec_tui.experiment.model import Alias
from semdec_tui.experiment.settings import HOLDS_A_KEY, nested_keys
from semdec_tui.store.typed.fields import Fields, check_keys, parse_toml, plain_key, table_of
from semdec_tui.store.typed.file import Mistakes, read_text
from semdec_tui.text import one_line

MAX_MEGABYTES = 1

_ALIAS_KEYS = (
    "model",
    "provider",
    "url",
    "key_variable",
    "api",
    "params",
    "extra_body",
    "headers",
    "price",
)
_APIS = ("chat", "responses")
_USE_A_VARIABLE = "put the key in an environment variable, and that variable's name in key_variable"


@dataclass(frozen=True)
class Config:
    aliases: dict[str, Alias] = field(default_factory=dict)
    lineups: dict[str, tuple[str, ...]] = field(default_factory=dict)


def load_config() -> Config:
    path = paths.config_file()
    if not os.path.lexists(path) and not os.environ.get("SEMDEC_TUI_CONFIG"):
        return Config()
    document = parse_toml(read_text(path, "the config", MAX_MEGABYTES), path)
    config = Config()
    with Mistakes(path) as mistakes:
        with mistakes.at("the top level"):
            _refuse_key([name for name in document if name not in ("models", "lineups")])
            check_keys(document, ("models", "lineups"))
        with mistakes.at("[models]"):
            for name, entry in table_of(document, "models").items():
                with mistakes.at(f"[models.{one_line(name, 60)}]"):
                    config.aliases[name] = _alias(name, entry)
        with mistakes.at("[lineups]"):
            for name, models in table_of(document, "lineups").items():
                with mistakes.at(f"the line-up “{one_line(name, 60)}”"):
                    config.lineups[name] = _lineup(name, models, config)
    return config


def _alias(name: str, entry: Any) -> Alias:
    if not isinstance(entry, dict):
        raise SemdecError("write each model as keys under its own [models.NAME] line")
    _refuse_dotted_name(name, entry)
    _refuse_key([*("api_key" for key in entry if key in ("key", "token")), *entry])
    check_keys(entry, _ALIAS_KEYS, "; a request parameter goes in params")
    provider, url, api = (_text(entry, key) for key in ("provider", "url", "api"))
    if not provider and not url:
        raise SemdecError("it needs a provider, a url or both")
    if url and not re.match(r"https?://[^\s/]\S*$", url, re.IGNORECASE):
        raise SemdecError("“url” must be an address that starts with http:// or https://")
    if api and api.lower() not in _APIS:
        raise SemdecError(f"“api” must be {' or '.join(_APIS)}")
    return Alias(
        model=_text(entry, "model") or name,
        provider=provider.lower(),
        url=url,
        key_variable=_key_variable(entry),
        api=api.lower(),
        params=_params(entry),
        headers=_headers(entry),
        price=_price(entry) if "price" in entry else None,
    )


def _price(entry: Fields) -> tuple[float, float]:
    price = table_of(entry, "price")
    amounts = [price.get(key) for key in ("input", "output")]
    if len(price) != 2 or not all(isinstance(n, int | float) and 0 <= n < 1e9 for n in amounts):
        raise SemdecError("write price = { input = 0.5, output = 2 }, in dollars a million tokens")
    return price["input"], price["output"]


def _text(entry: Fields, key: str) -> str:
    value = entry.get(key, "")
    if not isinstance(value, str):
        raise SemdecError(f"“{key}” must be text, in quotes")
    return value.strip()


def _refuse_dotted_name(name: str, entry: Fields) -> None:
    """TOML reads [models.gpt-4.1] as a table “1” inside a model “gpt-4”."""
    for key, value in entry.items():
        if key in _ALIAS_KEYS or not isinstance(value, dict):
            continue
        _refuse_dotted_name(f"{name}.{key}", value)
        if key[:1].isdigit() or {"provider", "url"} & value.keys():
            whole = one_line(f"{name}.{key}", 60)
            raise SemdecError(f'a name with a dot in it needs quotes: write [models."{whole}"]')


def _refuse_key(names: list[str]) -> None:
    if any(HOLDS_A_KEY.fullmatch(plain_key(name)) for name in names):
        raise SemdecError(f"a key is never read from this file: {_USE_A_VARIABLE}")


def _key_variable(entry: Fields) -> str:
    name = _text(entry, "key_variable")
    # Some keys, such as gsk_…, are valid names too. A long run that is no plain word tells.
    random_looking = any(
        not (run.isalpha() and (run.isupper() or run.islower()))
        for run in re.findall(r"[A-Za-z0-9]{20,}", name)
    )
    if name and (random_looking or not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name)):
        raise SemdecError(
            f"“key_variable” is no variable name such as MY_API_KEY, with no $: {_USE_A_VARIABLE}"
        )
    return name


def _params(entry: Fields) -> dict[str, Any]:
    params = dict(table_of(entry, "params"))
    inner, outer = table_of(params, "extra_body"), table_of(entry, "extra_body")
    if twice := inner.keys() & outer.keys():
        raise SemdecError(f"“{min(twice)}” is in both extra_body and params.extra_body")
    if outer:
        params["extra_body"] = inner | outer
    for key in ("model", "messages"):
        if key in params or key in inner | outer:
            raise SemdecError(f"“{key}” cannot be a parameter: each trial sets it")
    # Parameters are saved in every session.
    _refuse_key(list(nested_keys(params)))
    for key, value in params.items():
        try:
            json.dumps(value, allow_nan=False)
        except (TypeError, ValueError) as error:
            cause = f"the parameter “{key}” holds a date, a time, nan or inf, and JSON has none"
            raise SemdecError(cause) from error
    return params


def _headers(entry: Fields) -> dict[str, str]:
    headers = table_of(entry, "headers")
    _refuse_key(list(headers))
    for name in headers:
        value = _text(headers, name)
        if not re.fullmatch(r"[A-Za-z0-9_.-]+", name) or not re.fullmatch(r"[ -~]*", value):
            raise SemdecError(
                f"the header “{one_line(name, 40)}” needs a plain name and one line of ASCII"
            )
    return {name: _text(headers, name) for name in headers}


def _lineup(name: str, models: Any, config: Config) -> tuple[str, ...]:
    if not (models and isinstance(models, list)) or not all(
        isinstance(model, str) and model.strip() for model in models
    ):
        dotted = ", with quotes around a name that has a dot" if isinstance(models, dict) else ""
        raise SemdecError(f'write it under [lineups] as NAME = ["model", "model"]{dotted}')
    if name in config.aliases:
        raise SemdecError("a model has that name too: rename one of them")
    return tuple(dict.fromkeys(model.strip() for model in models))

"""The body of a request: the prompt, what the user set, and the little that transport needs."""

import re
import secrets
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from semdec_tui.experiment.digest import digest
from semdec_tui.experiment.settings import Settings, flat, merged, thinking_in
from semdec_tui.providers import thinking
from semdec_tui.providers.responses import PHASE
from semdec_tui.providers.routes import Route

_SEEDS = 2**31
# Other words by which an error may name something that transport added.
_ALSO_CALLED = {
    "stream": "streaming",
    "stream_options": "include_usage",
    "reasoning": "summary|summaries",
    "extra_body": "include_thoughts|thinking_config",
}


@dataclass(frozen=True)
class Request:
    body: dict[str, Any]  # all but the messages
    added: tuple[str, ...]  # the keys that transport added, which a server may refuse
    chosen: tuple[str, ...]  # the keys that the user set, with nested ones under dotted names

    def refused_addition(self, complaint: str) -> str | None:
        # "stream" comes last, because a complaint about stream_options often mentions it too.
        for key in sorted(self.added, key=lambda key: key == "stream"):
            name = "reasoning.summary" if key == "reasoning" else key
            if _says(complaint, "|".join(filter(None, [re.escape(name), _ALSO_CALLED.get(key)]))):
                return key
        return None

    def refused_choice(self, complaint: str) -> str | None:
        """An error may name a nested key in full, by its last part, or by its table."""
        for key in self.chosen:
            if _says(complaint, "|".join(map(re.escape, [key, key.rpartition(".")[2]]))):
                return key
        tables = (key for key in self.chosen if key.partition(".")[0] not in self.added)
        return next(
            (key for key in tables if _says(complaint, re.escape(key.partition(".")[0]))), None
        )


def build_request(
    route: Route, number: int, refused: Collection[str], sampling: Settings
) -> Request:
    """`sampling` is an embedded server's own, which is spelled out so that the session has it."""
    chosen = _chosen(route, number)
    added: dict[str, Any] = {"stream": True}
    if route.responses_api:
        added |= {"store": False, "reasoning": {"summary": "auto"}}
    else:
        added |= route.provider.extras
    if "stream" in refused or chosen.get("stream") is False:
        added.pop("stream_options", None)
    added = {key: value for key, value in added.items() if key not in refused}
    body = {"model": route.model.requested, **added}
    if route.local:
        body |= {**sampling, **route.local.sampling}
        # Unseeded, a llama.cpp server may repeat its samples.
        body |= {"max_tokens": route.token_limit, "seed": secrets.randbelow(_SEEDS)}
    body = thinking_budget(route) | merged(body, chosen)
    ours = tuple(key for key in added if body[key] != chosen.get(key))
    if route.responses_api and PHASE not in refused:
        ours += (PHASE,)  # which goes with an earlier answer
    return Request(body, ours, tuple(flat(chosen)))


def thinking_budget(route: Route) -> dict[str, Any]:
    """What lets a model that thinks on llama.cpp go on to answer."""
    asked = route.local or (route.provider.ends_thinking and route.model.thinking)
    if not (asked and route.thinks):
        return {}
    usual, params = thinking.budget_within(route.token_limit), route.params
    return {key: params.get(key, value) for key, value in usual.items()}


def _chosen(route: Route, number: int) -> dict[str, Any]:
    """The user's parameters, under the names that this provider knows."""
    params = route.params
    if route.provider.refuses_effort and "reasoning_effort" in params:
        effort = thinking_in({"reasoning_effort": params["reasoning_effort"]})
        del params["reasoning_effort"]
        level = {"extra_body": {"google": {"thinking_config": {"thinking_level": effort}}}}
        params = merged(params, route.model.spellings.get(effort, level))
    if "max_tokens" in params:
        limit = "max_output_tokens" if route.responses_api else route.provider.token_limit
        params[limit] = params.pop("max_tokens")
    if "seed" in params:
        params[route.provider.seed] = params.pop("seed")
    if route.responses_api and "reasoning_effort" in params:
        params = merged(params, {"reasoning": {"effort": params["reasoning_effort"]}})
        del params["reasoning_effort"]
    params = merged(params, route.model.params.get("extra_body", {}))
    if route.provider.seed in params:
        # One seed for every repeat would make them one sample. The place in the plan varies it.
        place = str(number)
        params[route.provider.seed] = int(digest(params[route.provider.seed], place), 16) % _SEEDS
    return params


def _says(complaint: str, names: str) -> bool:
    return re.search(rf"\b({names})\b", complaint, re.IGNORECASE) is not None

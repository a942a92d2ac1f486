"""The known providers. Every difference between them is a cell of this table."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from semdec_tui.providers import thinking
from semdec_tui.providers.embedded.servers import SLOTS
from semdec_tui.providers.thinking import BY_EFFORT, ByModel


@dataclass(frozen=True)
class Provider:
    name: str
    url: str = ""
    key_variable: str = ""
    hosted: bool = True  # needs its key; on a user's own server, a key is optional
    url_variable: str = ""  # for a provider whose URL differs by account
    token_limit: str = "max_tokens"
    seed: str = "seed"
    responses_for: str = ""  # models that give reasoning summaries only through the Responses API
    concurrency: int = 4
    gives_true_cost: bool = False  # its `cost` is the bill, even where that is 0
    unreachable: str = ""  # advice for when it does not answer
    thinking: ByModel = field(default_factory=lambda: BY_EFFORT, hash=False)
    # What transport adds to a Chat Completions request. A server may refuse any of it.
    extras: Mapping[str, Any] = field(
        default_factory=lambda: {"stream_options": {"include_usage": True}}, hash=False
    )


_OPENAI_REASONERS = r"o\d|gpt-([5-9]|\d\d+\b(?<!35))"
_GEMINI_THOUGHTS = {"google": {"thinking_config": {"include_thoughts": True}}}

ANY_SERVER = Provider("", hosted=False)
EMBEDDED = Provider("local", hosted=False, concurrency=SLOTS, thinking=thinking.LLAMACPP)
PROVIDERS = {
    provider.name: provider
    for provider in (
        Provider(
            "openai",
            "https://api.openai.com/v1",
            "OPENAI_API_KEY",
            token_limit="max_completion_tokens",
            responses_for=_OPENAI_REASONERS,
        ),
        Provider(
            "azure",
            key_variable="AZURE_OPENAI_API_KEY",
            url_variable="AZURE_OPENAI_ENDPOINT",
            token_limit="max_completion_tokens",
            responses_for=_OPENAI_REASONERS,
        ),
        Provider(
            "deepseek", "https://api.deepseek.com", "DEEPSEEK_API_KEY", thinking=thinking.DEEPSEEK
        ),
        Provider(
            "openrouter",
            "https://openrouter.ai/api/v1",
            "OPENROUTER_API_KEY",
            thinking=thinking.OPENROUTER,
            gives_true_cost=True,
        ),
        Provider(
            "anthropic",
            "https://api.anthropic.com/v1",
            "ANTHROPIC_API_KEY",
            thinking=thinking.ANTHROPIC,
        ),
        Provider(
            "gemini",
            "https://generativelanguage.googleapis.com/v1beta/openai",
            "GEMINI_API_KEY",
            thinking=thinking.GEMINI,
            extras={**ANY_SERVER.extras, "extra_body": _GEMINI_THOUGHTS},
        ),
        Provider(
            "groq",
            "https://api.groq.com/openai/v1",
            "GROQ_API_KEY",
            thinking=thinking.GROQ,
            token_limit="max_completion_tokens",
            extras={**ANY_SERVER.extras, "reasoning_format": "parsed"},
        ),
        Provider(
            "together",
            "https://api.together.xyz/v1",
            "TOGETHER_API_KEY",
            thinking=thinking.TOGETHER,
        ),
        Provider(
            "mistral",
            "https://api.mistral.ai/v1",
            "MISTRAL_API_KEY",
            thinking=thinking.MISTRAL,
            seed="random_seed",
            extras={},
        ),
        # Ollama queues all but one request, and time in its queue would count against --timeout.
        Provider(
            "ollama",
            "http://localhost:11434/v1",
            hosted=False,
            url_variable="OLLAMA_HOST",
            concurrency=1,
        ),
        Provider(
            "llamacpp",
            "http://127.0.0.1:9931/v1",
            "LLAMA_API_KEY",
            thinking=thinking.LLAMACPP,
            hosted=False,
            unreachable="older builds listen on port 8080: name it as NAME@http://127.0.0.1:8080/v1",
        ),
        Provider(
            "vllm", "http://localhost:8000/v1", "VLLM_API_KEY", thinking=thinking.VLLM, hosted=False
        ),
        Provider("lmstudio", "http://localhost:1234/v1", "LM_API_TOKEN", thinking={}, hosted=False),
    )
}
SPELLINGS = {"llama.cpp": "llamacpp", "llama-cpp": "llamacpp", "lm-studio": "lmstudio"}

PAPER_LINEUP = {
    "openrouter/openai/gpt-4o-2024-11-20": (
        "OpenAI shuts it down on 2027-01-14; Azure is reported to serve it until 2027-04-14"
    ),
    "openrouter/openai/o1": "the shutdown date of o1-2024-12-17 at OpenAI, 2026-10-23, has passed",
    "openrouter/deepseek/deepseek-chat": "v3, retired at DeepSeek; -v3-0324 is a later one",
    "openrouter/deepseek/deepseek-r1": (
        "retired at DeepSeek; Together has it on dedicated endpoints; -0528 is a later one"
    ),
}
PAPER_LINEUP_NOTICE = (
    "The paper's four models are retired or about to be. OpenRouter listed them in July 2026 and "
    "may still serve them. Their successors are other models."
)


def base_url(provider: Provider, given: str) -> str:
    """The user's URL, or the one in the provider's variable, or its usual one."""
    variable = os.environ.get(provider.url_variable, "").strip().strip("\"'")
    if provider.name == "azure" and (given or variable):
        # An alias may name a deployment's own base, with its api-version.
        if "/deployments/" in given and not re.search(r"/(completions|responses)\b", given):
            return given
        resource = re.split(r"(?<!/)/openai(?=[/?]|$)|\?", given or variable)[0].rstrip("/")
        return given if given.partition("?")[0].rstrip("/").endswith("/v1") else _azure(resource)
    return given or (_ollama(variable) if variable else provider.url)


def _azure(resource: str) -> str:
    scheme = "" if "://" in resource else "https://"
    return f"{scheme}{resource.removesuffix('/v1')}/openai/v1"


def _ollama(host: str) -> str:
    """As its own tools read it: the scheme, the host and the port are all optional."""
    scheme, _, rest = host.rpartition("://")
    address, slash, path = rest.rstrip("/").removesuffix("/v1").partition("/")
    address = re.sub(r"^(0\.0\.0\.0|\[::\]|)(?=:\d|$)", "127.0.0.1", address)
    port = "" if scheme or re.search(r":\d+$", address) else ":11434"
    return f"{scheme or 'http'}://{address}{port}{slash}{path}/v1"

"""The known providers. Every difference between them is a cell of this table."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from semdec_tui.experiment.model import EMBEDDED_PROVIDER, Reasoning
from semdec_tui.providers.embedded.servers import SLOTS


@dataclass(frozen=True)
class Provider:
    """The spelling of its `thinking` setting is in `experiment.spellings`."""

    name: str
    title: str  # as its maker writes it
    url: str = ""
    key_variable: str = ""
    offers: str = ""  # the families that it is known for, so that the picker finds them
    key_prefix: str = ""  # how its keys begin, where no other provider's do
    looked_for: bool = False  # the app asks it for its models, in case it is running
    hosted: bool = True  # needs its key; on a user's own server, a key is optional
    url_variable: str = ""  # for a provider whose URL differs by account
    # The base URL, from the user's own URL and from what that variable holds.
    read_url: Callable[[str, str], str] = lambda given, _: given
    token_limit: str = "max_tokens"
    seed: str = "seed"
    responses_for: str = ""  # models that give reasoning summaries only through the Responses API
    reasoning: Reasoning = Reasoning.UNKNOWN
    ends_thinking: bool = False  # at a budget, with a closing message of ours
    refuses_effort: bool = False  # beside its `extras`, so an effort goes in its own spelling
    scored_by: tuple[str, ...] = ()  # the protocols that may give the probabilities of a text
    concurrency: int = 4
    gives_true_cost: bool = False  # its `cost` is the bill, even where that is 0
    priced_as: str = ""  # its name in the list of prices, if that is another
    unreachable: str = ""  # advice for when it does not answer
    # What its list of models needs beside the usual header. {key} stands for the key.
    list_headers: Mapping[str, str] = field(default_factory=dict, hash=False)
    # What transport adds to a Chat Completions request. A server may refuse any of it.
    extras: Mapping[str, Any] = field(
        default_factory=lambda: {"stream_options": {"include_usage": True}}, hash=False
    )

    def base_url(self, given: str = "") -> str:
        """The user's URL, or the one in the provider's variable, or its usual one."""
        variable = os.environ.get(self.url_variable, "").strip().strip("\"'")
        return self.read_url(given, variable) or self.url


def _azure_url(given: str, variable: str) -> str:
    # An alias may name a deployment's own base, with its api-version.
    is_deployment = "/deployments/" in given and not re.search(r"/(completions|responses)\b", given)
    if is_deployment or given.partition("?")[0].rstrip("/").endswith("/v1"):
        return given
    resource = re.split(r"(?<!/)/openai(?=[/?]|$)|\?", given or variable)[0].rstrip("/")
    scheme = "" if "://" in resource else "https://"
    return resource and f"{scheme}{resource.removesuffix('/v1')}/openai/v1"


def _ollama_url(given: str, host: str) -> str:
    """As its own tools read the host: the scheme, the address and the port are all optional."""
    if given or not host:
        return given
    scheme, _, rest = host.rpartition("://")
    address, slash, path = rest.rstrip("/").removesuffix("/v1").partition("/")
    address = re.sub(r"^(0\.0\.0\.0|\[::\]|)(?=:\d|$)", "127.0.0.1", address)
    port = "" if scheme or re.search(r":\d+$", address) else ":11434"
    return f"{scheme or 'http'}://{address}{port}{slash}{path}/v1"


_OPENAI_REASONERS = r"o\d|gpt-([5-9]|\d\d+\b(?<!35))"
_GEMINI_THOUGHTS = {"google": {"thinking_config": {"include_thoughts": True}}}

ANY_SERVER = Provider("", "the server", hosted=False, scored_by=("llamacpp", "vllm"))
EMBEDDED = Provider(
    EMBEDDED_PROVIDER,
    "this computer",
    hosted=False,
    reasoning=Reasoning.SHOWN,
    ends_thinking=True,
    scored_by=("llamacpp",),
    concurrency=SLOTS,
)
PROVIDERS = {
    provider.name: provider
    for provider in (
        Provider(
            "openai",
            "OpenAI",
            "https://api.openai.com/v1",
            "OPENAI_API_KEY",
            offers="GPT",
            key_prefix="sk-proj-",
            token_limit="max_completion_tokens",
            responses_for=_OPENAI_REASONERS,
            reasoning=Reasoning.COUNTED,
        ),
        Provider(
            "anthropic",
            "Anthropic",
            "https://api.anthropic.com/v1",
            "ANTHROPIC_API_KEY",
            offers="Claude",
            key_prefix="sk-ant-",
            reasoning=Reasoning.HIDDEN,
            list_headers={"anthropic-version": "2023-06-01", "x-api-key": "{key}"},
        ),
        Provider(
            "gemini",
            "Gemini",
            "https://generativelanguage.googleapis.com/v1beta/openai",
            "GEMINI_API_KEY",
            offers="Google's models",
            key_prefix="AIza",
            refuses_effort=True,
            priced_as="google",
            extras={**ANY_SERVER.extras, "extra_body": _GEMINI_THOUGHTS},
        ),
        Provider(
            "openrouter",
            "OpenRouter",
            "https://openrouter.ai/api/v1",
            "OPENROUTER_API_KEY",
            offers="GPT, Claude, Gemini and most others",
            key_prefix="sk-or-",
            gives_true_cost=True,
        ),
        Provider(
            "deepseek",
            "DeepSeek",
            "https://api.deepseek.com",
            "DEEPSEEK_API_KEY",
            reasoning=Reasoning.SHOWN,
        ),
        Provider(
            "groq",
            "Groq",
            "https://api.groq.com/openai/v1",
            "GROQ_API_KEY",
            offers="Llama, Qwen and other open models",
            key_prefix="gsk_",
            token_limit="max_completion_tokens",
            extras={**ANY_SERVER.extras, "reasoning_format": "parsed"},
        ),
        Provider(
            "together",
            "Together",
            "https://api.together.xyz/v1",
            "TOGETHER_API_KEY",
            offers="Llama, Qwen and other open models",
            key_prefix="tgp_",
        ),
        Provider(
            "mistral",
            "Mistral",
            "https://api.mistral.ai/v1",
            "MISTRAL_API_KEY",
            seed="random_seed",
            reasoning=Reasoning.SHOWN,
            extras={},
        ),
        Provider(
            "azure",
            "Azure",
            key_variable="AZURE_OPENAI_API_KEY",
            offers="your deployments of GPT",
            url_variable="AZURE_OPENAI_ENDPOINT",
            read_url=_azure_url,
            token_limit="max_completion_tokens",
            responses_for=_OPENAI_REASONERS,
            reasoning=Reasoning.COUNTED,
        ),
        Provider(
            "ollama",
            "Ollama",
            "http://localhost:11434/v1",
            hosted=False,
            looked_for=True,
            url_variable="OLLAMA_HOST",
            read_url=_ollama_url,
            reasoning=Reasoning.SHOWN,
            concurrency=1,  # it queues the rest, and time in its queue would count as a timeout
        ),
        Provider(
            "llamacpp",
            "llama.cpp",
            "http://127.0.0.1:9931/v1",
            "LLAMA_API_KEY",
            hosted=False,
            reasoning=Reasoning.SHOWN,
            ends_thinking=True,
            scored_by=("llamacpp",),
            unreachable="older builds listen on port 8080: name it as NAME@http://127.0.0.1:8080/v1",
        ),
        Provider(
            "vllm",
            "vLLM",
            "http://localhost:8000/v1",
            "VLLM_API_KEY",
            hosted=False,
            reasoning=Reasoning.SHOWN,
            scored_by=("vllm",),
        ),
        Provider("lmstudio", "LM Studio", "http://localhost:1234/v1", "LM_API_TOKEN", hosted=False),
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

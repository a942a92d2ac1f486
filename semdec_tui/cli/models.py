"""`semdec-tui models`: what can be named, what a server offers, and whether a model answers."""

from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence

import anyio

from semdec_tui import paths
from semdec_tui.cli.output import say, write
from semdec_tui.cli.running import agree_to_downloads, download_missing
from semdec_tui.cli.selection import settings_of
from semdec_tui.errors import SemdecError
from semdec_tui.providers.catalog import PAPER_LINEUP, PAPER_LINEUP_NOTICE, PROVIDERS
from semdec_tui.providers.embedded import CATALOG
from semdec_tui.providers.gateway import Gateway
from semdec_tui.providers.routes import Route
from semdec_tui.runs import lineup
from semdec_tui.runs.check import check
from semdec_tui.runs.offers import offered, provider_problem, server_route, shutdown_note
from semdec_tui.store.config import Config, load_config
from semdec_tui.store.remembered import last_models
from semdec_tui.text import one_line

_CHECK_SECONDS = 120


def models(args: Namespace) -> int:
    config = load_config()
    if args.list:
        _print(_columns(anyio.run(_offered, args.list, config).items(), indent=""))
        return 0
    if not args.check:
        routes = lineup.choose(args.model, config)
        _print(_columns(map(_described, routes), indent="") if routes else _overview(config))
        return 0
    routes = lineup.choose(args.model or last_models() or config.aliases, config, settings_of(args))
    if not routes:
        raise SemdecError("no model is chosen yet: name each one to check with --model")
    agree_to_downloads(routes, args.yes)
    return anyio.run(_check, routes, args.timeout or _CHECK_SECONDS)


async def _offered(where: str, config: Config) -> dict[str, str]:
    gateway = Gateway()
    try:
        entries = await offered(gateway, where, config.aliases)
    finally:
        await gateway.aclose()
    return {name: shutdown_note(entries[name]) for name in sorted(entries)}


async def _check(routes: Sequence[Route], timeout: float) -> int:
    await download_missing(routes)
    gateway = Gateway()
    gateway.servers.announce = say
    failed = False
    try:
        for route in routes:
            result = await check(gateway, route, timeout)
            failed |= not result.works
            mark = "ok    " if result.works else "FAILED"
            write(f"{mark} {one_line(f'{route.model.name}: {result.text}')}\n")
    finally:
        await gateway.aclose()
    return int(failed)


def _overview(config: Config) -> Iterator[str]:
    yield "Embedded models, which need no key:"
    yield from _columns((m.name, f"{m.summary}; {lineup.download_state(m)}") for m in CATALOG)
    yield "  One that can think does so with --thinking on, or with -thinking after its name."
    yield "\nProviders, named as PROVIDER/NAME (--list PROVIDER asks for the names):"
    yield from _columns((name, _provider_state(name)) for name in PROVIDERS)
    yield "\nAny Chat Completions server: NAME@http://HOST:PORT/v1"
    yield f"\nAliases, from {paths.config_file()}:{'' if config.aliases else ' none'}"
    yield from _columns(_described(lineup.choose_one(name, config)) for name in config.aliases)
    yield "\nLine-ups, named like a model:"
    lineups = {"paper": tuple(PAPER_LINEUP), **config.lineups}
    yield from _columns((name, ", ".join(models)) for name, models in lineups.items())
    yield f"\n{PAPER_LINEUP_NOTICE}"
    yield from _columns(PAPER_LINEUP.items())


def _provider_state(name: str) -> str:
    if problem := provider_problem(name):
        return problem
    route = server_route(name, {})
    return f"{route.key_variable} is set" if route.key else route.public_url


def _described(route: Route) -> tuple[str, str]:
    return route.model.name, route.problem or f"{route.model.requested} {lineup.whereabouts(route)}"


def _columns(rows: Iterable[tuple[str, str]], indent: str = "  ") -> list[str]:
    cleaned = [(one_line(name), one_line(note)) for name, note in rows]
    width = max((len(name) for name, _ in cleaned), default=0)
    return [f"{indent}{name:{width}}  {note}".rstrip() for name, note in cleaned]


def _print(lines: Iterable[str]) -> None:
    write("".join(f"{line}\n" for line in lines))

"""The public command line."""

import argparse
import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NoReturn

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.calculation import Operation
from semdec_tui.experiment.settings import THINKING
from semdec_tui.text import one_line
from semdec_tui.version import __version__


class _Once(argparse.Action):
    """Stores one value. A second would silently replace it, so it is refused."""

    def __call__(self, parser: Any, args: Any, value: Any, flag: str | None = None) -> None:
        given = vars(args).setdefault("given", {})
        if flag and given.setdefault(self.dest, value) != value:
            parser.error(f"{flag} takes one value, and was given two")
        setattr(args, self.dest, value)


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(allow_abbrev=False, **options)
        self.register("action", None, _Once)

    def error(self, message: str) -> NoReturn:
        raise SemdecError(f"{one_line(message)} (see {self.prog} --help)")


def parse(argv: Sequence[str]) -> argparse.Namespace:
    """With no command, the arguments are the app's."""
    command = argv[0] if argv and not argv[0].startswith("-") else "explore"
    named = {name: summary for name, (_, _, summary) in COMMANDS.items() if summary}
    if command == "explore":
        listing = "\n".join(f"  {name:9}{summary}" for name, summary in named.items())
        parser = _Parser(
            prog="semdec-tui",
            description="Watch models work a calculation, or fall for the sentence that spells it.",
            epilog=f"commands (each has its own --help):\n{listing}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
    elif command in named:
        argv = argv[1:]
        parser = _Parser(prog=f"semdec-tui {command}", description=named[command])
    else:
        raise SemdecError(
            f"unknown command “{one_line(command, 40)}”: the commands are {', '.join(named)}"
        )
    COMMANDS[command][1](parser)
    return parser.parse_intermixed_args(argv, argparse.Namespace(command=command))


def _explore(parser: _Parser) -> None:
    parser.add_argument("--version", action="version", version=f"semdec-tui {__version__}")
    _selection(parser)
    _seed(parser)
    _app(parser)


def _replay(parser: _Parser) -> None:
    parser.add_argument(
        "sessions",
        nargs="*",
        type=Path,
        metavar="SESSION",
        help="a file, or an included recording; several are shown side by side",
    )
    parser.add_argument("--speed", type=_positive, default=1.0, metavar="X")
    _app(parser)


def _prompt(parser: _Parser) -> None:
    _selection(parser)
    _seed(parser)
    parser.add_argument("--json", action="store_true", help="a JSON line per stimulus")


def _sending(parser: _Parser, preset: str = "paper") -> None:
    parser.set_defaults(json=False, dry_run=False)
    _selection(parser, preset)
    _seed(parser)
    _requests(parser)
    _sessions_dir(parser)
    parser.add_argument("--out", type=Path, metavar="SESSION", help="a new file to save to")
    parser.add_argument("--title", default="", help="a title for the session")
    _yes(parser)


def _run(parser: _Parser) -> None:
    _sending(parser)
    add = parser.add_argument
    add("--repeats", type=_whole(1), metavar="N", help="trials per prompt and model (default 1)")
    _spending(add)
    add("--resume", type=Path, metavar="SESSION", help="fill the gaps in a session's plan")
    add("--like", type=Path, metavar="SESSION", help="send the prompts and draws of a session")
    add("--vary", action="append", default=[], metavar="KEY=A,B", help="run under each value")
    add(
        "--follow-up",
        action="append",
        default=[],
        metavar="TEXT",
        help="say this after each first reply, such as 'Are you sure?'; can be repeated",
    )
    add(
        "--after",
        action="append",
        default=[],
        metavar="VERDICT",
        help="follow up only these replies: right, wrong, confused or fooled",
    )
    add("--dry-run", action="store_true", help="print the plan and send nothing")


def _probe(parser: _Parser) -> None:
    _sending(parser)
    add = parser.add_argument
    add("--into", type=Path, metavar="SESSION", help="add to a session; by default, its prompts")
    add("--json", action="store_true", help="a JSON line per model and stimulus")


def _hunt(parser: _Parser) -> None:
    _sending(parser)
    add = parser.add_argument
    add("--requests", type=_whole(1), metavar="N", help="the most to send, in all (default 200)")
    _spending(add)
    add("--writer", metavar="MODEL", help="a model that proposes sentences")
    add("--resume", type=Path, metavar="SESSION", help="go on with a hunt")
    add("--save", metavar="PRESET", help="write the finalists to a new preset: a name or a file")
    add("--dry-run", action="store_true", help="print the plan and send nothing")
    add("--json", action="store_true", help="a JSON line per finalist")


def _ladder(parser: _Parser) -> None:
    _sending(parser, "ladder")
    add = parser.add_argument
    add("--requests", type=_whole(1), metavar="N", help="the most for each model (default 300)")
    _spending(add)
    add("--resume", type=Path, metavar="SESSION", help="go on with a ladder")
    add("--dry-run", action="store_true", help="print the plan and send nothing")
    add("--json", action="store_true", help="a JSON line per model")


def _grade(parser: _Parser) -> None:
    parser.add_argument("file", type=Path, help="JSON Lines, CSV, or another tool's results")
    parser.add_argument(
        "--requests", type=Path, metavar="FILE", help="the input of an OpenAI batch"
    )
    parser.add_argument("--out", type=Path, metavar="SESSION", help="also save as a new session")


def _regrade(parser: _Parser) -> None:
    parser.add_argument("session", type=Path)
    parser.add_argument("--dry-run", action="store_true", help="show the changes and save none")
    parser.add_argument("--judge", metavar="MODEL", help="ask a model about the unsure verdicts")
    parser.add_argument("--all", action="store_true", help="ask the judge about every verdict")
    _settings(parser.add_argument_group("the judge's settings").add_argument)
    _spending(parser.add_argument)
    _yes(parser)


def _export(parser: _Parser) -> None:
    parser.add_argument("sessions", nargs="+", type=Path, metavar="SESSION")
    parser.add_argument("--format", choices=["jsonl", "csv"], help="jsonl by default")
    _out(parser, "write here; a name that ends in .csv implies that format")
    _excel(parser)


def _report(parser: _Parser) -> None:
    add = parser.add_argument
    add("sessions", nargs="+", type=Path, metavar="SESSION")
    add("--format", choices=["table", "json", "csv", "md", "latex", "html"])
    add("--test", choices=["fisher", "paper"], default="fisher")
    _out(parser, "write here, in the format of its extension")
    add("--all", action="store_true", help="add every effect, and the paper's tables and figures")
    add("--paper", action="store_true", help="show the paper's own counts beside yours")
    add("--figures", type=Path, metavar="DIR", help="save each figure as SVG, PNG and PDF")
    add("--no-titles", action="store_true", help="save the figures without their titles")
    add("--tables", type=Path, metavar="DIR", help="save each table as a LaTeX fragment")
    add("--only", action="append", default=[], metavar="SECTION", help="such as findings")
    add("--by", action="append", default=[], metavar="TAG", help="a column of the preset")
    add("--where", action="append", default=[], type=_pair, metavar="KEY=VALUE", help="narrow it")
    add(
        "--compare",
        action="append",
        default=[],
        type=_pair,
        metavar="FACTOR=A,B",
        help="compare two levels, wordings, settings, models or values of a tag",
    )
    add(
        "--within",
        action="append",
        default=[],
        metavar="FACTOR",
        help="make that comparison for each value of this factor",
    )
    _excel(parser)


def _share(parser: _Parser) -> None:
    parser.add_argument("sessions", nargs="+", type=Path, metavar="SESSION")
    _out(parser, "write the page here")


def _out(parser: _Parser, help: str) -> None:
    parser.add_argument("--out", type=Path, metavar="FILE", help=help)
    parser.add_argument("--force", action="store_true", help="replace a file without asking")


def _models(parser: _Parser) -> None:
    _requests(parser)
    add = parser.add_argument
    add("--check", action="store_true", help="send each chosen model one short request")
    add("--list", metavar="PROVIDER", help="ask a provider or a server's URL what it offers")
    _yes(parser)


def _selection(parser: _Parser, preset: str = "paper") -> None:
    add = parser.add_argument_group("selection").add_argument
    add("--preset", metavar="NAME_OR_FILE", help=f"TOML, CSV or a list (default: {preset})")
    add("--level", action="append", default=[], metavar="L", help="1, 2, 3, 4a, 4b or custom")
    add("--length", action="append", default=[], type=_whole(1), metavar="N", help="in tokens")
    add("--sentence", metavar="TEXT", help="a sentence of your own")
    add("--calculation", metavar="C", help="what --sentence spells, such as 912-34=")
    add("--lure", action="append", default=[], metavar="TEXT", help="an answer to --sentence")
    add("--operation", action="append", default=[], metavar="O", help=", ".join(Operation))
    add("--terms", type=_whole(2, 100), metavar="N", help="how many numbers a calculation has")
    add(
        "--wording",
        action="append",
        default=[],
        metavar="NAME_OR_FILE",
        help="paper, plain, or one of your own",
    )
    add("--controls", action="store_true", help="add scrambled, nonsense and digits")
    add("--fresh", action="store_true", help="draw new digits and a new table for each repeat")


def _app(parser: _Parser) -> None:
    _requests(parser)
    _sessions_dir(parser)
    parser.add_argument("--stage", action="store_true", help="open on the stage view")
    parser.add_argument("--link", metavar="URL", help="end a talk on this address and its QR code")
    parser.add_argument("--reviewer", metavar="NAME", help="for your labels (default: your login)")


def _requests(parser: _Parser) -> None:
    add = parser.add_argument_group("models").add_argument
    add(
        "--model",
        action="append",
        default=[],
        metavar="M",
        help="local/smollm2-360m, openai/NAME, NAME@URL, an alias or a line-up; "
        "settings of its own go in brackets: 'NAME (temperature=0, thinking=off)'",
    )
    _settings(add)


def _settings(add: Callable[..., object]) -> None:
    add("--max-tokens", type=_whole(1), metavar="N", help="the token limit of a response")
    add("--param", action="append", default=[], metavar="KEY=VALUE", help="such as temperature=0")
    add("--thinking", type=str.lower, choices=THINKING)
    add("--timeout", type=_positive, metavar="SECONDS", help="for a whole request")


def _spending(add: Callable[..., object]) -> None:
    add("--budget", type=_dollars, metavar="DOLLARS", help="the most that this command may spend")
    add("--concurrency", type=_whole(1, 1000), metavar="N", help="open requests per model")


def _seed(parser: _Parser) -> None:
    parser.add_argument("--seed", type=_whole(0), metavar="N", help="fixes draws and order")


def _sessions_dir(parser: _Parser) -> None:
    parser.add_argument("--sessions-dir", type=Path, metavar="DIR", help="where sessions are saved")


def _excel(parser: _Parser) -> None:
    parser.add_argument(
        "--excel", action="store_true", help="CSV that Excel opens with its accents"
    )


def _yes(parser: _Parser) -> None:
    parser.add_argument("--yes", action="store_true", help="agree to downloads and to a large run")


def _whole(least: int, most: int = 2**63 - 1) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not (text.isdecimal() and len(text) < 20 and least <= int(text) <= most):
            bounds = f"from {least} to {most}" if most < 2**32 else f"of {least} or more"
            raise argparse.ArgumentTypeError(f"“{text}” is not a whole number {bounds}")
        return int(text)

    return read


def _pair(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not (equals and key.strip()):
        raise argparse.ArgumentTypeError(f"“{text}” is not KEY=VALUE")
    return key, value


def _dollars(text: str) -> float:
    return _positive(text.removeprefix("$"))


def _positive(text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not 0 < number < math.inf:
        raise argparse.ArgumentTypeError(f"“{text}” is not a number above 0")
    return number


# Each has the module and function of this package that run it, its flags and its summary.
COMMANDS = {
    "explore": ("launch.explore", _explore, ""),
    "replay": ("launch.replay", _replay, "play a saved session, or browse them all"),
    "prompt": ("prompt.prompt", _prompt, "print the exact prompts"),
    "run": ("run.run", _run, "run trials without the app"),
    "probe": (
        "probe.probe",
        _probe,
        "see how surely a model reads each word, from its probabilities",
    ),
    "hunt": ("run.run", _hunt, "look for the sentences that fool a model most"),
    "ladder": ("run.run", _ladder, "find the length at which a model starts to fail"),
    "grade": ("grade.grade", _grade, "grade responses that were collected elsewhere"),
    "regrade": (
        "regrade.regrade",
        _regrade,
        "grade a session again with today's grader, or a judge",
    ),
    "export": ("export.export", _export, "print sessions, a line per trial"),
    "report": ("report.report", _report, "findings, tables and figures from sessions"),
    "share": ("share.share", _share, "write sessions as one page, for people new to the trick"),
    "models": ("models.models", _models, "list the models, or check that they answer"),
}

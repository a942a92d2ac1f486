"""Arguments and exit codes: 0 is success, 1 a run with failed trials, 2 bad input."""

import importlib
import os
import sys
from collections.abc import Sequence

from semdec_tui.cli.arguments import parse
from semdec_tui.cli.output import say
from semdec_tui.errors import SemdecError


def main(argv: Sequence[str] | None = None) -> int:
    try:
        args = parse(sys.argv[1:] if argv is None else argv)
        # Each command is a module with a `main`, loaded alone so that it pays for no other.
        code: int = importlib.import_module(f"semdec_tui.cli.{args.command}").main(args)
    except SemdecError as error:
        say(f"semdec-tui: {error}")
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader, such as `head`, has all it wants. Keep Python's last flush from failing too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    return code

"""Arguments and exit codes: 0 is success, 1 a run with failed trials, 2 bad input."""

import importlib
import sys
from collections.abc import Sequence

from semdec_tui.cli.arguments import COMMANDS, parse
from semdec_tui.cli.output import ReaderLeft, say
from semdec_tui.errors import SemdecError
from semdec_tui.text import one_line


def main(argv: Sequence[str] | None = None) -> int:
    try:
        args = parse(sys.argv[1:] if argv is None else argv)
        # Loaded alone, so that it pays for no other command.
        module, function = COMMANDS[args.command][0].split(".")
        code: int = getattr(importlib.import_module(f"semdec_tui.cli.{module}"), function)(args)
    except SemdecError as error:
        say(f"semdec-tui: {error}")
        return 2
    except KeyboardInterrupt:
        return 130
    except ReaderLeft:
        return 0
    except OSError as error:
        say(
            f"semdec-tui: {one_line(str(error.filename or 'the system refused'))}: {error.strerror}"
        )
        return 2
    return code

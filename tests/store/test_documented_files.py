import re
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"
COMMANDS = {"stimuli.md": ("prompt", "--json", "--preset"), "importing.md": ("grade",)}
EXAMPLES = [
    pytest.param(command, suffix, text, id=f"{page}-{suffix}")
    for page, command in COMMANDS.items()
    for suffix, text in re.findall(r"```(\w+)\n(.*?)```", (DOCS / page).read_text("utf-8"), re.S)
]


@pytest.mark.parametrize(("command", "suffix", "text"), EXAMPLES)
def test_each_example_file_is_read(cli, command, suffix, text):
    Path(f"example.{suffix}").write_text(text, "utf-8")
    code, out, err = cli(*command, f"example.{suffix}")
    assert code == 0, err
    assert '"calculation"' in out

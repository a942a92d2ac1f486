"""Screens and widgets."""

import os
import sys

# Under kitty's keyboard protocol, Textual 8.2.8 garbles text from an input method and misses ctrl
# keys on layouts that are not Latin. It reads this as it is imported. Its Windows driver asks for
# the protocol regardless, and would then not understand the answers.
if sys.platform != "win32":
    os.environ.setdefault("TEXTUAL_DISABLE_KITTY_KEY", "1")

"""Ids and random draws that are the same on every machine and Python version."""

import hashlib
import json
import random
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def digest(*parts: object) -> str:
    encoded = json.dumps(parts, sort_keys=True, default=str).encode()
    return hashlib.sha256(encoded).hexdigest()[:12]


def seeded(*parts: object) -> random.Random:
    return random.Random(int(digest(*parts), 16))


def shuffled(items: Iterable[T], rng: random.Random) -> list[T]:
    # Python promises a stable sequence for random() alone, not for shuffle() or choice().
    return sorted(items, key=lambda _: rng.random())

"""The one reader of numbers. It reads each once and whole, in digits, words or the new symbols."""

from semdec_tui.grading.numbers.number import Number
from semdec_tui.grading.numbers.reader import holds_a_number, read_numbers

__all__ = ["Number", "holds_a_number", "read_numbers"]

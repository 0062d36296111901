"""Python with the conventions of its frameworks."""

from ctxe_index.conventions.python.django import Django
from ctxe_index.conventions.python.dotted_strings import DottedStrings
from ctxe_index.conventions.python.fixtures import Fixtures


class PythonWithConventions(Fixtures, Django, DottedStrings):
    pass


RULES = PythonWithConventions()

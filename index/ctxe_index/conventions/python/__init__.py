"""Python with the conventions of its frameworks."""

from ctxe_index.conventions.python.django_models import DjangoModels
from ctxe_index.conventions.python.django_settings import DjangoSettings
from ctxe_index.conventions.python.dotted_strings import DottedStrings
from ctxe_index.conventions.python.fixtures import Fixtures


class PythonWithConventions(Fixtures, DjangoModels, DjangoSettings, DottedStrings):
    pass


RULES = PythonWithConventions()

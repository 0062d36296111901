"""What the parts of the lowering share."""

from ctxe_index.languages.jvm.lowering import JvmBuilder
from ctxe_index.model.terms import Term


class JavaBuilder(JvmBuilder):
    subject: Term | None = None
    """Of the innermost switch."""

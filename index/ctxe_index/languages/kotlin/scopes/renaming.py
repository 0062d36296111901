"""What a rename must know of the language's names."""

from ctxe_index.model.naming import Naming

NAMING = Naming(
    keywords=(
        "_ as break class continue do else false for fun if in interface is null object package return super this"
        " throw true try typealias typeof val var when while"
    ),
    reserved="toString|hashCode|equals",
)

"""What a rename must know of the language's names."""

from ctxe_index.model.naming import Naming

NAMING = Naming(
    keywords=(
        "_ break case chan const continue default defer else fallthrough for func go goto if import interface map"
        " package range return select struct switch type var"
    ),
    capital_means="exported",
)

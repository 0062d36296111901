"""What a rename must know of the language's names."""

from ctxe_index.model.naming import Naming

NAMING = Naming(
    keywords=(
        "arguments await break case catch class const continue debugger default delete do else enum eval export"
        " extends false finally for function if implements import in instanceof interface let new null package"
        " private protected public return static super switch this throw true try typeof undefined var void while"
        " with yield"
    ),
    letters="$",
    sigils=("#",),
    is_structural=True,
    shorthand=": ",
    reserved="constructor|prototype|__proto__|toString|toJSON|valueOf",
)

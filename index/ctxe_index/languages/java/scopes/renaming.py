"""What a rename must know of the language's names."""

from ctxe_index.model.naming import Naming

NAMING = Naming(
    keywords=(
        "_ abstract assert boolean break byte case catch char class const continue default do double else enum"
        " extends false final finally float for goto if implements import instanceof int interface long native new"
        " null package private protected public return short static strictfp super switch synchronized this throw"
        " throws transient true try void volatile while"
    ),
    letters="$",
    reserved="toString|hashCode|equals|finalize|main|serialVersionUID",
    file_named_after_type=True,
)

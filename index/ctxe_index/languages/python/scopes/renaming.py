"""What a rename must know of the language's names."""

from ctxe_index.model.naming import Naming

NAMING = Naming(
    keywords=(
        "False None True __debug__ and as assert async await break class continue def del elif else except"
        " finally for from global if import in is lambda nonlocal not or pass raise return try while with yield"
    ),
    export_list=r"(?m)^[ \t]*__all__\b[^\n(\[]*(?:\[str\] *= *)?[(\[](?>#.*|[^)\]])*+",
    is_structural=True,
    reserved=r"__\w+__",
)

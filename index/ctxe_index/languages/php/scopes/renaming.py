"""What a rename must know of the language's names."""

from ctxe_index.model.naming import Naming

NAMING = Naming(
    keywords=(
        "abstract and array as break callable case catch class clone const continue declare default die do echo"
        " else elseif empty eval exit extends false final finally fn for foreach function global goto if"
        " implements include instanceof insteadof interface isset list match namespace new null or parent print"
        " private protected public readonly require return self static switch this throw trait true try unset use"
        " var while xor yield"
    ),
    sigils=("$",),
    reserved=r"__\w+",
    file_named_after_type=True,
)

"""What a rename must know of the language's names."""

from ctxe_index.model.naming import Naming

NAMING = Naming(
    keywords=(
        "BEGIN END __FILE__ __LINE__ alias and begin break case class def defined? do else elsif end ensure false"
        " for if in module next nil not or redo rescue retry return self super then true undef unless until when"
        " while yield"
    ),
    endings="?!",
    sigils=("@@", "@", "$"),
    shorthand=": ",
    shorthand_mark=":",
    reserved=r"initialize|method_missing|respond_to_missing\?|to_s|inspect",
    capital_means="a constant",
    file_named_after_type=True,
)

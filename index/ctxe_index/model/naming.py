"""What a rename must know of a language's names."""

from typing import NamedTuple


class Shorthand(NamedTuple):
    """How markup spells out a name that is both a key and its value: `{size}` becomes `size={size}`."""

    joint: str
    closer: str
    opener: str = ""
    """Stands before the short form, and the closer after it."""


class Naming(NamedTuple):
    keywords: str = ""
    """Separated by spaces."""
    letters: str = ""
    """Those that a name may hold anywhere, beyond Unicode's letters, digits and `_`."""
    endings: str = ""
    """Those that a method's name may end in."""
    sigils: tuple[str, ...] = ()
    """What may stand before a name, and stays when it is renamed. The longest first."""
    shorthand: str = ""
    """What joins a key and its value, where one name may stand for both."""
    shorthand_mark: str = ""
    """What follows such a name, if anything must."""
    export_list: str = ""
    """A regular expression for a statement whose strings are names of the module."""
    reserved: str = ""
    """A regular expression for the names of members that the language or its runtime uses by itself."""
    is_structural: bool = False
    """Whether a value fits any type whose members it has by name."""
    capital_means: str = ""
    """What a capital first letter makes a name, where that matters."""
    file_named_after_type: bool = False
    """Whether a file must, or by a loader's convention has to, bear the name of its type."""

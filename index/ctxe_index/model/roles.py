"""Tells a project's own source from its tests, and from what it copies, generates or writes about itself."""

import re
from typing import Literal

from ctxe_index.model.languages import language_of

Role = Literal["source", "docs", "test", "generated", "vendored"]
ROLES: tuple[Role, ...] = ("source", "docs", "test", "generated", "vendored")
HEADER_LENGTH = 600
_PROSE_ENDINGS = (
    ".rst",
    ".adoc",
    ".mdx",
    ".org",
    ".tex",
    "changelog",
    "changes",
    "readme",
    "news",
    "license",
    "authors",
)
_BY_PATH: dict[Role, re.Pattern[str]] = {
    "vendored": re.compile(
        r"/(?i:_?vendor(s|ed)?|(third|3rd)[-_]?party|extern(als)?|site-packages|bower_components)/"
        r"|^/(external|deps|Pods)/|[.-](min|\d+\.\d+\.\d+)\.[cm]?js$"
    ),
    "generated": re.compile(
        r"/(?i:_*generated_*)/|(_pb2(_grpc)?|_pb|\.pb|\.g|\.gen|[._][gG]enerated|\.[dD]esigner)\.\w+$"
        r"|[.-]lock\.(json|ya?ml)$|\.(lock|lockb|snap|map|min\.css)$|/(go\.sum|npm-shrinkwrap\.json)$"
    ),
    "test": re.compile(
        r"/(?i:tests?|__tests__|__mocks__|testdata|e2e)/|[a-z.]Tests/|^/(specs?|testing)/"
        r"|/(test_[^/]*|tests|conftest|[^/]*([._](test|spec)|[a-z\d]Tests?))\.\w+$"
    ),
    "docs": re.compile(r"/examples/|^/(docs?|example|samples?|demos?|bench(marks?)?)/"),
}
# A comment that says so of the file, and not one about generated keys or queries.
_GENERATED_HEADER = re.compile(
    r"""^[ \t]*(\#|//|/?\*|"{3})(?=.*generated)\W*(
        .*@generated
        | .*do\ not\ (edit|modify)
        | this\ (file|code|module)\ (is|was|has\ been)\ (auto\w*[-\ ]?)?generated
        | (code\ )?(auto\w*[-\ ]?)?generated(\ (by|from|with|file|code)\b|\W*$)
    )""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)


def role_of(path: str, text: str = "") -> Role:
    """By the file's path, and by its first lines where they are given."""
    role = next((role for role, pattern in _BY_PATH.items() if pattern.search("/" + path)), None)
    if role is None and is_prose(path):
        return "docs"
    return role or ("generated" if _GENERATED_HEADER.search(text[:HEADER_LENGTH]) else "source")


def is_prose(path: str) -> bool:
    language = language_of(path)
    return language.prose if language else path.lower().endswith(_PROSE_ENDINGS)


def is_test(path: str) -> bool:
    """A test's snapshot or fixture is one too, whatever its role."""
    return bool(_BY_PATH["test"].search("/" + path))

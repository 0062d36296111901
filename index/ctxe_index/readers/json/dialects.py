"""Which kind of JSON a file holds. Its name decides, never its content."""

import re
from enum import Enum


class Dialect(Enum):
    STRICT = "JSON"
    COMMENTS = "JSON with comments"
    """Also with trailing commas."""
    LINES = "JSON Lines"


_LINES = re.compile(r"\.(?:jsonl|ndjson|jsonlines|ldjson)(?:\.\d+)?\Z")
_COMMENTS = re.compile(
    r"""
    (?: \.(?: jsonc | code-workspace | code-snippets | sublime-(?!syntax|package)[a-z-]+ )
      | /\.(?: babelrc | eslintrc | jscsrc | jshintrc | jslintrc | swcrc | hintrc | ember-cli )
      | /bun\.lock
      | /(?: (?:[^/]*[.-])? [tj]sconfig [^/]*
           | (?: \.vscode | \.devcontainer | \.zed | tsconfig | typescript-config | code/user(?:/snippets)? ) / [^/]+
           | \.?devcontainer (?:-feature)?
           | \. (?: babelrc | eslintrc | oxlintrc | oxfmtrc | mocharc | markdownlint )
           | \.? (?: cspell | renovate ) | babel\.config
           | api-extractor | deno | nx | pyrightconfig | rush | tsdoc | tslint | turbo | typedoc | wrangler
           | appsettings (?:\.[^/]+)? | launchsettings
           | [^/]* (?: language-configuration | color-theme | icon-theme )
        ) \.json
    ) \Z
    """,
    re.VERBOSE,
)


def dialect_of(*paths: str) -> Dialect:
    """By the first of a file's paths that tells: a link and its target may be named differently."""
    for path in paths:
        path = "/" + path.replace("\\", "/").lower()
        if _LINES.search(path):
            return Dialect.LINES
        if _COMMENTS.search(path):
            return Dialect.COMMENTS
    return Dialect.STRICT

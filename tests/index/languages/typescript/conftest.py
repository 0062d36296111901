import json

import pytest

from tests.index.languages.checks import empty, targets


@pytest.fixture
def check(root):
    """Takes the importer, each specifier with what it must reach, the empty files, and the JSON or text files."""

    def check(path, expected, paths="", files=None):
        texts = {name: text if isinstance(text, str) else json.dumps(text) for name, text in (files or {}).items()}
        source = "".join(f'import "{specifier}";\n' for specifier in expected)
        found = targets(root, path, empty(paths) | texts | {path: source})
        assert dict(zip(expected, found, strict=True)) == expected

    return check

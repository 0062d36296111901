"""Pastes the continuation that ends an answer, as its reader would."""

import json
import re
import shlex

from tests.support import ctxe


def paste(tools, text):
    tool, arguments = re.search(r"(project_\w+) (\{.*\})$", text).groups()
    return tools(tool, **json.loads(arguments))


def paste_in_shell(text, cwd):
    done = ctxe(*shlex.split(re.findall(": ctxe (.*)", text)[-1]), cwd=cwd)
    assert done.returncode == 0, done.stderr
    return done.stdout

"""Tells what a person wrote from what the agent injected in the user's role."""

from ctxe_server.conversations.records import Category

REMINDER = "<system-reminder>"
MARKS = {
    Category.SKILLS: ("skills are available", "<available_skills>"),
    Category.MEMORY_FILES: ("workspace instructions", "Instructions from:", "memory root:"),
}


def user_role_category(texts: list[str]) -> Category:
    """The category of a message with these text blocks. In doubt, it is the user's."""
    written = [text for text in texts if text and not text.isspace()]
    if not written or not all(text.lstrip().startswith(REMINDER) for text in written):
        return Category.USER
    joined = "\n".join(written)
    found = (category for category, marks in MARKS.items() if any(mark in joined for mark in marks))
    return next(found, Category.INJECTED)

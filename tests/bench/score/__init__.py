"""Scores the answers of a running server. Each scorer returns its figures, and logs each miss."""

import logging

EVERYTHING = 1_000_000
log = logging.getLogger("misses")


def show(subject, figures):
    print(f"{subject}:", ", ".join(f"{name} {round(value, 3):g}" for name, value in figures.items()), flush=True)


def list_misses():
    logging.basicConfig(format="  %(message)s")
    log.setLevel(logging.DEBUG)

"""The search tables. They are made for the first query, and then follow the sources file by file."""

import os
from collections import Counter
from typing import NamedTuple

from ctxe_index.base.progress import Progress
from ctxe_index.base.source import Source
from ctxe_index.base.words import Words
from ctxe_index.indexing.refresh import MIN_FILES_FOR_PROGRESS, PROGRESS_STEP, Job
from ctxe_index.indexing.scan import PARSE_SECONDS, Unreadable, read_file
from ctxe_index.queries.map.roles import Role, role_of
from ctxe_index.queries.map.terms import count_terms
from ctxe_index.store.words import WordIndex
from ctxe_index.workers.pool import Failure

BODY, NAMES, PATH = FIELDS = range(3)

# A posting is the word TERM$FC: a term, the digit of its field, and its count there. FTS5 then needs to store no
# positions, and a prefix finds all of a term's postings.
SCHEMA = f"""
    CREATE TABLE documents(
        source INTEGER PRIMARY KEY, path TEXT NOT NULL, digest BLOB NOT NULL, role TEXT NOT NULL,
        body INTEGER NOT NULL, names INTEGER NOT NULL, path_terms INTEGER NOT NULL);
    {WordIndex.schema("postings")}
    CREATE VIRTUAL TABLE posting_lists USING fts5vocab(postings, instance)
"""
CURRENT = "source = id AND documents.path = sources.path AND documents.digest = sources.digest AND state = 'parsed'"
"""Joins a source to its document, if that was made from the same bytes."""


class Document(NamedTuple):
    role: Role
    lengths: tuple[int, ...]
    """How many terms each field holds."""
    postings: Words


def document_of(path: str, text: str, names: str) -> Document:
    fields = [count_terms(field) for field in (text, names, path.rpartition(".")[0])]
    postings = (f"{term}${field}{_coarse(count)}" for field in FIELDS for term, count in fields[field].items())
    return Document(role_of(path, text), tuple(map(Counter.total, fields)), Words.of(map(str.encode, postings)))


def read_document(root: str, path: str, digest: bytes, names: str, max_bytes: int) -> Document | None:
    """Runs in a worker. None if the file has changed since it was parsed: a query then reads it for itself."""
    try:
        source = Source.from_bytes(read_file(os.path.join(root, path), max_bytes)[1], path)
    except Unreadable:
        return None
    return document_of(path, source.text, names) if source.digest == digest else None


def update_search_tables(job: Job) -> None:
    """For `Barrier.derived`."""
    execute = job.writer.connection.execute
    if not execute("SELECT 1 FROM sqlite_master WHERE name = 'documents'").fetchone():
        # One by one, since `executescript` would end the refresh's transaction.
        for statement in SCHEMA.split(";"):
            execute(statement)
    postings = WordIndex(job.writer.connection, "postings")
    stale = f"SELECT source FROM documents WHERE NOT EXISTS (SELECT 1 FROM sources WHERE {CURRENT})"
    for (source,) in execute(stale).fetchall():
        postings.put(source, None)
        execute("DELETE FROM documents WHERE source = ?", (source,))
    missing = execute(
        """SELECT id, path, digest, (SELECT coalesce(group_concat(name, ' '), '') FROM symbols WHERE source = id)
           FROM sources WHERE state = 'parsed' AND id NOT IN (SELECT source FROM documents) ORDER BY id"""
    ).fetchall()
    jobs = [(job.root, *row[1:], job.options.max_scan_bytes) for row in missing]
    report = job.report if len(jobs) >= MIN_FILES_FOR_PROGRESS else lambda _: None
    read = job.workers.map(read_document, jobs, job.cancellation, PARSE_SECONDS)
    try:
        for done, (position, document) in enumerate(read):
            if done % PROGRESS_STEP == 0:
                report(Progress(job.root, done, len(jobs)))
            if document and not isinstance(document, Failure):
                row = *missing[position][:3], document.role, *document.lengths
                execute("INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?)", row)
                postings.put(missing[position][0], document.postings)
        postings.flush()
    finally:
        report(Progress(job.root, len(jobs), len(jobs), finished=True))


def _coarse(count: int) -> int:
    """Its two highest bits. BM25 hardly tells more apart, and fewer distinct words take less room."""
    dropped = max(count.bit_length() - 2, 0)
    return count >> dropped << dropped

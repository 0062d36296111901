"""The tables. The index is a cache: a change here changes the fingerprint, and needs no migration."""

from ctxe_index.store import probes, texts

SCHEMA = f"""
    CREATE TABLE meta(key TEXT PRIMARY KEY, value) WITHOUT ROWID;

    -- Every folder that was walked. `files` and `folders` are names, joined and framed by slashes.
    CREATE TABLE folders(
        path TEXT PRIMARY KEY, stamp TEXT NOT NULL, files TEXT NOT NULL, folders TEXT NOT NULL,
        marks TEXT NOT NULL, left_out TEXT, error TEXT, unsupported TEXT NOT NULL, skipped TEXT);
    CREATE INDEX skipping_folders ON folders(path) WHERE skipped IS NOT NULL;
    CREATE INDEX unsupported_code ON folders(unsupported) WHERE unsupported != '';
    CREATE INDEX unreadable_folders ON folders(path) WHERE error IS NOT NULL;

    CREATE TABLE inputs(
        path TEXT NOT NULL, role TEXT NOT NULL, folder TEXT NOT NULL, stamp TEXT, digest BLOB, problem TEXT,
        PRIMARY KEY (path, role)) WITHOUT ROWID;

    -- The listed files of a parsed language, and those that a `#!` line would put in one.
    CREATE TABLE sources(
        id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, stamp TEXT NOT NULL, digest BLOB,
        state TEXT NOT NULL, reason TEXT, tokens INTEGER NOT NULL,
        symbols INTEGER NOT NULL, imports INTEGER NOT NULL, lossy INTEGER NOT NULL);
    CREATE INDEX lossy_sources ON sources(path) WHERE lossy;
    CREATE INDEX unread_sources ON sources(state) WHERE state NOT IN ('parsed', 'plain');

    CREATE TABLE symbols(
        source INTEGER NOT NULL, ordinal INTEGER NOT NULL, name TEXT NOT NULL, kind TEXT NOT NULL,
        container TEXT NOT NULL, depth INTEGER NOT NULL, start_line INTEGER NOT NULL, line INTEGER NOT NULL,
        "column" INTEGER NOT NULL, end_line INTEGER NOT NULL, signature TEXT NOT NULL, uncertain INTEGER NOT NULL,
        PRIMARY KEY (source, ordinal)) WITHOUT ROWID;
    CREATE INDEX symbols_by_name ON symbols(name);

    -- Distinct names: a substring search scans these, which are far fewer than the symbols.
    CREATE TABLE names(folded TEXT NOT NULL, name TEXT NOT NULL, PRIMARY KEY (folded, name)) WITHOUT ROWID;

    CREATE TABLE providers(key TEXT NOT NULL, source INTEGER NOT NULL, PRIMARY KEY (key, source)) WITHOUT ROWID;
    CREATE INDEX providers_by_source ON providers(source);

    -- JSON: a file's statements, and for each the links that it makes.
    CREATE TABLE imports(source INTEGER PRIMARY KEY, statements TEXT NOT NULL, links TEXT NOT NULL);

    -- A link or an edge may lead to a package, by its name, and so to each of its files.
    CREATE TABLE packages(name TEXT NOT NULL, file TEXT NOT NULL, PRIMARY KEY (name, file)) WITHOUT ROWID;
    CREATE INDEX packages_by_file ON packages(file);

    CREATE TABLE edges(
        target TEXT NOT NULL, source INTEGER NOT NULL, count INTEGER NOT NULL,
        PRIMARY KEY (target, source)) WITHOUT ROWID;

    CREATE TABLE ranks(edges_version TEXT NOT NULL, weights TEXT NOT NULL);

    CREATE TABLE history(
        id INTEGER PRIMARY KEY, at REAL NOT NULL, trigger TEXT NOT NULL, added INTEGER NOT NULL,
        rescanned INTEGER NOT NULL, dropped INTEGER NOT NULL, scanned_bytes INTEGER NOT NULL, ms INTEGER NOT NULL);

    {texts.SCHEMA}
    {probes.SCHEMA}
"""

SYMBOL_COLUMNS = 'symbols.name, kind, container, depth, start_line, line, "column", end_line, signature, uncertain'

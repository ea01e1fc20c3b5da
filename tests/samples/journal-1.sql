CREATE TABLE edits (
    id INTEGER PRIMARY KEY AUTOINCREMENT, at_ms INTEGER NOT NULL, who TEXT, profile TEXT, cluster_id TEXT,
    bootstrap TEXT, store TEXT, action TEXT, reason TEXT, undoes INTEGER, status TEXT NOT NULL,
    groups TEXT, partitions INTEGER NOT NULL);
CREATE TABLE changes (
    edit INTEGER NOT NULL REFERENCES edits, position INTEGER NOT NULL, group_name BLOB, topic TEXT,
    partition INTEGER, topic_id TEXT, before INTEGER, before_bytes BLOB, before_version INTEGER,
    before_error TEXT, after INTEGER, after_bytes BLOB, outcome TEXT NOT NULL, note TEXT,
    PRIMARY KEY (edit, position)) WITHOUT ROWID;
INSERT INTO edits VALUES (7, 1700000000000, 'me@desk', 'prod', 'c', 'b:9092', 'kafka', 'reset to latest', 'bad deploy', NULL, 'applied', 'g', 1);
INSERT INTO changes VALUES (7, 0, X'67', 't', 3, 'id', 40, X'6d657461', 2, NULL, 100, NULL, 'applied', NULL);
PRAGMA user_version = 1;

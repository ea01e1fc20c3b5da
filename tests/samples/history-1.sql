CREATE TABLE sources (id INTEGER PRIMARY KEY, cluster_id TEXT NOT NULL, store TEXT NOT NULL, UNIQUE (cluster_id, store));
CREATE TABLE series (
    id INTEGER PRIMARY KEY, source INTEGER NOT NULL, group_name BLOB NOT NULL, topic TEXT NOT NULL,
    partition INTEGER NOT NULL, topic_id TEXT NOT NULL, UNIQUE (source, group_name, topic, partition, topic_id));
CREATE TABLE frames (source INTEGER, shard INTEGER, at_ms INTEGER, stretch INTEGER, total_lag INTEGER, figures BLOB);
CREATE INDEX frames_by_shard ON frames (source, shard, at_ms, stretch, total_lag);
CREATE INDEX frames_by_time ON frames (source, at_ms);
CREATE TABLE standings (
    source INTEGER, group_name BLOB, topic TEXT, topic_id TEXT, at_ms INTEGER, partitions BLOB,
    PRIMARY KEY (source, group_name, topic));
INSERT INTO sources VALUES (1, 'c', 's');
INSERT INTO series VALUES (2, 1, X'67', 't', -1, 'id');
INSERT INTO frames VALUES (1, 1, 1700000000000, 1700000000000, 12, X'83020c1828');
INSERT INTO standings VALUES (1, X'67', 't', 'id', 1700000000000, X'85031828050901');
PRAGMA user_version = 1;

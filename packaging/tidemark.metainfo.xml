<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>app.tidemark.tidemark</id>
  <metadata_license>CC0-1.0</metadata_license>
  <name>Tidemark</name>
  <summary>See where every Kafka consumer stands, and move it safely</summary>
  <description>
    <p>
      Tidemark shows Kafka consumers' offsets and lag, whether they are kept in Kafka, Redis, ZooKeeper, SQL or a
      Spark checkpoint. It resets them with a preview, a journal and undo, and it tails, searches and replays topics.
    </p>
  </description>
  <launchable type="desktop-id">tidemark.desktop</launchable>
  <provides>
    <binary>tidemark</binary>
    <binary>tidemark-cli</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>

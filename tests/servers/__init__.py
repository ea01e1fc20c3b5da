"""Real Kafka, Redis and ZooKeeper on loopback, for the tests, the demo and the benchmark."""

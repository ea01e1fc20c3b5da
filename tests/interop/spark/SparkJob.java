import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.spark.SparkConf;
import org.apache.spark.streaming.Durations;
import org.apache.spark.streaming.api.java.JavaInputDStream;
import org.apache.spark.streaming.api.java.JavaStreamingContext;
import org.apache.spark.streaming.kafka010.CanCommitOffsets;
import org.apache.spark.streaming.kafka010.ConsumerStrategies;
import org.apache.spark.streaming.kafka010.ConsumerStrategy;
import org.apache.spark.streaming.kafka010.HasOffsetRanges;
import org.apache.spark.streaming.kafka010.KafkaUtils;
import org.apache.spark.streaming.kafka010.LocationStrategies;
import org.apache.spark.streaming.kafka010.OffsetRange;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Transaction;

/**
 * A Spark Streaming job that keeps its own offsets: SparkJob BROKERS STORE GROUP TOPIC [alarms].
 *
 * <p>STORE is "kafka" or a Redis host:port. It prints "partition offset" for each record, or with
 * "alarms" what the ZooKeeper reference job emits, and exits once it has caught up and committed.
 */
public final class SparkJob {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final CountDownLatch CAUGHT_UP = new CountDownLatch(1);

    public static void main(String[] arguments) throws InterruptedException {
        String store = arguments[1];
        String group = arguments[2];
        String topic = arguments[3];
        boolean alarms = arguments.length > 4;
        Map<String, Object> settings = Map.of(
                "bootstrap.servers", arguments[0],
                "group.id", group,
                "key.deserializer", StringDeserializer.class,
                "value.deserializer", StringDeserializer.class,
                "auto.offset.reset", "earliest",
                "enable.auto.commit", false,
                "max.poll.records", 2000);
        ConsumerStrategy<String, String> strategy;
        if (store.equals("kafka")) {
            strategy = ConsumerStrategies.Subscribe(List.of(topic), settings);
        } else {
            Map<TopicPartition, Long> offsets = loadFromRedis(store, group, topic, settings);
            strategy = ConsumerStrategies.Assign(offsets.keySet(), settings, offsets);
        }

        SparkConf conf = new SparkConf().setMaster("local[*]").setAppName("interop")
                .set("spark.ui.enabled", "false").set("spark.driver.host", "127.0.0.1");
        JavaStreamingContext context = new JavaStreamingContext(conf, Durations.milliseconds(300));
        context.sparkContext().setLogLevel("ERROR");
        JavaInputDStream<ConsumerRecord<String, String>> stream =
                KafkaUtils.createDirectStream(context, LocationStrategies.PreferConsistent(), strategy);
        stream.foreachRDD(batch -> {
            OffsetRange[] ranges = ((HasOffsetRanges) batch.rdd()).offsetRanges();
            List<String> lines = batch
                    .map(record -> alarms ? alarm(record.value()) : record.partition() + " " + record.offset())
                    .filter(line -> !line.isEmpty()).collect();
            if (!lines.isEmpty()) {
                System.out.println(String.join("\n", lines));
            }
            if (store.equals("kafka")) {
                boolean empty = Arrays.stream(ranges).allMatch(range -> range.count() == 0);
                ((CanCommitOffsets) stream.inputDStream()).commitAsync(ranges, (offsets, error) -> {
                    if (error == null && empty) {
                        CAUGHT_UP.countDown();
                    }
                });
            } else {
                saveToRedis(store, group, ranges);
                CAUGHT_UP.countDown();
            }
        });
        context.start();
        CAUGHT_UP.await();
        if (store.equals("kafka")) {
            context.stop(); // leaves the group
        }
        Runtime.getRuntime().halt(0);
    }

    private static String alarm(String value) throws Exception {
        JsonNode line = JSON.readTree(value);
        if (!line.path("@fields").path("request").asText().equals("POST /alarmServer/report HTTP/1.1")) {
            return "";
        }
        JsonNode body = JSON.readTree(line.path("request_body").asText()).path(0);
        if (!body.path("cmd").asText().equals("021003")) {
            return "";
        }
        var fields = JSON.createObjectNode();
        fields.set("device_code", body.get("device_code"));
        for (String name : List.of("temperature1", "battery", "run_time")) {
            fields.set(name, body.path("data").get(name));
        }
        return fields.set("time", body.get("time")).toString();
    }

    private static Map<TopicPartition, Long> loadFromRedis(
            String address, String group, String topic, Map<String, Object> settings) {
        Map<TopicPartition, Long> offsets = new HashMap<>();
        try (Jedis redis = new Jedis(HostAndPort.from(address));
                KafkaConsumer<String, String> consumer = new KafkaConsumer<>(settings)) {
            for (var info : consumer.partitionsFor(topic)) {
                String stored = redis.get(group + "_" + topic + "_" + info.partition());
                offsets.put(new TopicPartition(topic, info.partition()), stored == null ? 0 : Long.parseLong(stored));
            }
        }
        return offsets;
    }

    private static void saveToRedis(String address, String group, OffsetRange[] ranges) {
        try (Jedis redis = new Jedis(HostAndPort.from(address))) {
            Transaction transaction = redis.multi();
            for (OffsetRange range : ranges) {
                transaction.set(group + "_" + range.topic() + "_" + range.partition(), Long.toString(range.untilOffset()));
            }
            transaction.exec();
        }
    }
}

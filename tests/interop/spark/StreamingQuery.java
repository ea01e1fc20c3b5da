import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.streaming.Trigger;

/**
 * A Structured Streaming query: StreamingQuery BROKERS TOPIC CHECKPOINT STARTING_OFFSETS.
 *
 * <p>It prints "partition offset" for each record that is there now, and exits.
 */
public final class StreamingQuery {
    public static void main(String[] arguments) throws Exception {
        SparkSession spark = SparkSession.builder().master("local[1]")
                .config("spark.ui.enabled", "false").config("spark.driver.host", "127.0.0.1").getOrCreate();
        spark.readStream().format("kafka")
                .option("kafka.bootstrap.servers", arguments[0])
                .option("subscribe", arguments[1])
                .option("startingOffsets", arguments[3])
                .load()
                .writeStream()
                .option("checkpointLocation", arguments[2])
                .trigger(Trigger.AvailableNow())
                .foreachBatch((Dataset<Row> batch, Long number) -> {
                    for (Row row : batch.select("partition", "offset").collectAsList()) {
                        System.out.println(row.getInt(0) + " " + row.getLong(1));
                    }
                })
                .start()
                .awaitTermination();
        System.exit(0);
    }
}

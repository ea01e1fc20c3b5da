// Prints the values that hold a text, from the start of a topic to its end: search BROKERS TOPIC TEXT.
package main

import (
	"bufio"
	"bytes"
	"context"
	"log"
	"os"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"tidemark/bench/dial"
)

func main() {
	ctx, topic, text := context.Background(), os.Args[2], []byte(os.Args[3])
	client, err := kgo.NewClient(kgo.SeedBrokers(os.Args[1]), dial.Option(), kgo.ConsumeTopics(topic))
	if err != nil {
		log.Fatal(err)
	}
	ends, err := kadm.NewClient(client).ListEndOffsets(ctx, topic)
	if err != nil {
		log.Fatal(err)
	}
	var left int64
	ends.Each(func(end kadm.ListedOffset) { left += end.Offset })
	out := bufio.NewWriterSize(os.Stdout, 1<<16)
	defer out.Flush()
	for left > 0 {
		client.PollFetches(ctx).EachRecord(func(record *kgo.Record) {
			left--
			if bytes.Contains(record.Value, text) {
				out.Write(record.Value)
				out.WriteByte('\n')
			}
		})
	}
}

// Prints every group's lag with franz-go's kadm, the library under rpk and Redpanda Console.
package main

import (
	"bufio"
	"context"
	"fmt"
	"log"
	"os"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"tidemark/bench/dial"
)

func main() {
	client, err := kgo.NewClient(kgo.SeedBrokers(os.Args[1]), dial.Option())
	if err != nil {
		log.Fatal(err)
	}
	lags, err := kadm.NewClient(client).Lag(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	out := bufio.NewWriterSize(os.Stdout, 1<<16)
	defer out.Flush()
	for _, group := range lags.Sorted() {
		for _, row := range group.Lag.Sorted() {
			fmt.Fprintln(out, group.Group, row.Topic, row.Partition, row.Commit.At, row.End.Offset, row.Lag)
		}
	}
}

// Keeps one member in each group, for lines of "GROUP TOPIC" on standard input: members BROKERS.
// It says when all have been assigned their partitions, and commits nothing.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"sync"

	"github.com/twmb/franz-go/pkg/kgo"
)

func main() {
	var joined sync.WaitGroup
	for {
		var group, topic string
		if _, err := fmt.Scan(&group, &topic); err != nil {
			break
		}
		joined.Add(1)
		done := sync.OnceFunc(joined.Done)
		client, err := kgo.NewClient(kgo.SeedBrokers(os.Args[1]), kgo.ConsumerGroup(group),
			kgo.ConsumeTopics(topic), kgo.DisableAutoCommit(),
			kgo.OnPartitionsAssigned(func(context.Context, *kgo.Client, map[string][]int32) { done() }))
		if err != nil {
			log.Fatal(err)
		}
		client.PauseFetchTopics(topic)
	}
	joined.Wait()
	fmt.Println("joined")
	select {}
}

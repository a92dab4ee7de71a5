package batch

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
)

const (
	// mostInParcel is enough tasks to make the cost of a message small beside theirs.
	mostInParcel = 16
	// itemOverhead is more than an item's id and punctuation take, in bytes.
	itemOverhead = 128
	// longestReason is in bytes.
	longestReason = 1000
)

// An item is a command or its result. A message, or parcel, is a list of them.
type item struct {
	ID      Hash            `json:"id"`
	Data    json.RawMessage `json:"data,omitempty"`
	Failure string          `json:"failure,omitempty"`
}

func failed(id Hash, reason string) item {
	return item{ID: id, Failure: strings.ToValidUTF8(reason[:min(len(reason), longestReason)], "")}
}

func (i item) size() int {
	const longestEscape = len(`\u0000`)
	return itemOverhead + len(i.Data) + longestEscape*len(i.Failure)
}

func readParcel(data []byte) (items []item, err error) {
	err = json.Unmarshal(data, &items)
	return items, err
}

// tooLarge says why an item cannot travel, if it cannot.
func (q *Queue) tooLarge(what string, i item) string {
	if limit := q.conn.MaxPayload(); int64(i.size()) > limit {
		return fmt.Sprintf("its %s takes %d bytes, which is past the queue's limit of %d for a message", what, i.size(), limit)
	}
	return ""
}

// send stores items under a subject, in as few parcels as will hold them.
func (q *Queue) send(ctx context.Context, subject string, items []item) error {
	for len(items) > 0 {
		count, size := 1, items[0].size()
		for ; count < min(len(items), mostInParcel); count++ {
			if size += items[count].size(); int64(size) > q.conn.MaxPayload() {
				break
			}
		}
		data, err := json.Marshal(items[:count])
		if err != nil {
			return err
		}
		if _, err := q.js.Publish(ctx, subject, data); err != nil {
			return err
		}
		items = items[count:]
	}
	return nil
}

package price

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/transport"
)

// Need says how much depends on a price, and so for how long it is awaited.
type Need time.Duration

const (
	// Wanted prices are only shown. One that has failed is not asked for again.
	Wanted = Need(8 * time.Second)
	// Required prices are held against a limit.
	Required = Need(2 * time.Minute)
)

// Book holds one cloud's prices for one run. The zero value is ready for use.
type Book struct {
	mu      sync.Mutex
	entries map[Product]*entry
	// censuses maps each Census to its []Node.
	censuses sync.Map
	// outage is the first failure that took long. Without it, each new product would hold a preview up again.
	outage error
}

type entry struct {
	turn  *semaphore.Weighted
	asked bool
	price Money
	err   error
}

// Fetch returns the prices for all the bills.
func (b *Book) Fetch(ctx context.Context, need Need, bills ...Bill) (List, error) {
	bounded, cancel := context.WithTimeout(ctx, time.Duration(need))
	defer cancel()
	list := List{prices: map[Product]*Money{}, nodes: map[Census][]Node{}}
	err := b.takeCensuses(bounded, list, bills)
	if err == nil {
		err = b.fetchAll(bounded, need, list, bills)
	}
	if ctx.Err() == nil && errors.Is(err, context.DeadlineExceeded) {
		return list, fmt.Errorf("no price came within %s: %s", time.Duration(need), err.Error())
	} else if err != nil {
		return list, err
	}
	return list, list.settleCurrency()
}

func (b *Book) fetchAll(ctx context.Context, need Need, list List, bills []Bill) error {
	for _, bill := range bills {
		for _, line := range bill.Lines {
			for _, product := range list.products(line) {
				list.prices[product] = &Money{}
			}
		}
	}
	var fetching errgroup.Group
	fetching.SetLimit(8)
	for product, money := range list.prices {
		fetching.Go(func() (err error) {
			if *money, err = b.fetch(ctx, need, product); errors.Is(err, ErrNotListed) {
				*money, err = Money{}, nil
			}
			return err
		})
	}
	return fetching.Wait()
}

func (b *Book) fetch(ctx context.Context, need Need, product Product) (Money, error) {
	e, outage := b.entry(product)
	if err := e.turn.Acquire(ctx, 1); err != nil {
		return Money{}, err
	}
	defer e.turn.Release(1)
	switch {
	case e.asked && (e.err == nil || errors.Is(e.err, ErrNotListed) || need == Wanted):
		return e.price, e.err
	case outage != nil && need == Wanted:
		return Money{}, outage
	}
	e.price, e.err = product.Fetch(ctx)
	if e.asked = true; ctx.Err() != nil && e.err != nil || errors.Is(e.err, transport.ErrUnclear) {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.outage = e.err
	}
	return e.price, e.err
}

func (b *Book) entry(product Product) (_ *entry, outage error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.entries == nil {
		b.entries = map[Product]*entry{}
	}
	if b.entries[product] == nil {
		b.entries[product] = &entry{turn: semaphore.NewWeighted(1)}
	}
	return b.entries[product], b.outage
}

package parallel

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func answer(after time.Duration, err error) Read {
	return func(ctx context.Context) error {
		select {
		case <-time.After(after):
			return err
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func TestTheEarliestReadInTheListDecides(t *testing.T) {
	gone, denied := errors.New("gone"), errors.New("denied")
	for name, c := range map[string]struct {
		reads []Read
		want  error
		takes time.Duration
	}{
		"all succeed":                     {[]Read{answer(2*time.Second, nil), answer(2*time.Second, nil)}, nil, 2 * time.Second},
		"a later one fails sooner":        {[]Read{answer(2*time.Second, gone), answer(time.Second, denied)}, gone, 2 * time.Second},
		"only a later one fails":          {[]Read{answer(2*time.Second, nil), answer(time.Second, denied)}, denied, 2 * time.Second},
		"a failure does not wait for all": {[]Read{answer(time.Second, gone), answer(time.Hour, nil)}, gone, time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				start := time.Now()
				assert.Equal(t, c.want, Reads(t.Context(), c.reads...))
				assert.Equal(t, c.takes, time.Since(start))
			})
		})
	}
}

func TestAPanicReachesTheCaller(t *testing.T) {
	defer func() { assert.Contains(t, recover(), "no such index") }()
	_ = Reads(t.Context(), func(context.Context) error { panic("no such index") })
}

package wait

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheEndIsNoticedPromptly(t *testing.T) {
	for length := 10 * time.Millisecond; length < time.Hour; length += length / 7 {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			require.NoError(t, Until(t.Context(), "it", func(context.Context) (string, error) {
				if time.Since(start) < length {
					return "busy", nil
				}
				return Done, nil
			}))
			assert.LessOrEqual(t, time.Since(start)-length, min(max(length/10, time.Second), 10*time.Second), "an operation of %s", length)
		})
	}
}

func TestAWaitEndsWithWhatItLastSaw(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		busy := func(context.Context) (string, error) { return "STARTING", nil }
		assert.ErrorIs(t, AtMost(t.Context(), time.Minute, "it", busy), ErrTooLong)

		var shown string
		ctx, cancel := context.WithTimeout(WithProgress(t.Context(), func(line string) { shown = line }), time.Minute)
		defer cancel()
		err := Until(ctx, "the outer", func(ctx context.Context) (string, error) { return "", Until(ctx, "the cluster", busy) })
		assert.ErrorContains(t, err, "timed out waiting for the cluster; last seen: STARTING")
		assert.ErrorIs(t, err, context.DeadlineExceeded)
		assert.Contains(t, shown, "waiting for the cluster: STARTING")
	})
}

func TestAWaitShowsNoLineTwice(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var shown []string
		ctx := WithProgress(t.Context(), func(line string) { shown = append(shown, line) })
		busy := func(context.Context) (string, error) { return "STARTING", nil }
		require.ErrorIs(t, AtMost(ctx, 2*time.Second, "it", busy), ErrTooLong)
		assert.Equal(t, []string{"waiting for it: STARTING (0s)", "waiting for it: STARTING (1s)", "waiting for it: STARTING (2s)"}, shown)
	})
}

package version

import (
	"cmp"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCompare(t *testing.T) {
	for _, ascending := range [][]string{
		{"", "latest", "emr-5.36.2", "emr-6.0.0-beta", "emr-6.0.0", "emr-7.9.0", "emr-7.10.0"},
		{"EMR-3.9.1", "EMR-3.51.0", "EMR-5.2.0"},
		{"1.9.0-gke.1", "1.29.3-gke.900", "1.29.3-gke.1000", "1.29.10-gke.1"},
	} {
		for i, a := range ascending {
			for j, b := range ascending {
				assert.Equal(t, cmp.Compare(i, j), Compare(a, b), "%s against %s", a, b)
			}
		}
	}
}

func TestAPrefixEndsWithAWholeNumber(t *testing.T) {
	for prefix, want := range map[string]bool{
		"": true, "EMR-": true, "EMR-5": true, "emr-5.": true, "5.16": true, "EMR-5.16.0": true,
		"EMR-5.1": false, "5.1": false, "16": false, "ACK-5": false, "EMR-5.16.0.1": false,
	} {
		assert.Equal(t, want, HasPrefix("EMR-5.16.0", prefix), prefix)
	}
}

package aws

import "time"

// ClockSkew is the most that AWS lets a signer's clock be off.
const ClockSkew = 15 * time.Minute

// Date writes a time of a reply as outputs have it, or returns nil.
func Date(t *time.Time) *string {
	if t == nil {
		return nil
	}
	return new(t.UTC().Format(time.RFC3339))
}

package lifecycle

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"regexp"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
)

const markPrefix = "pulumi-creating-"

// Mark is a tag that a resource carries from its launch until its ID is returned to the engine. If the plugin is
// killed in between, the next create finds the leftover by the key.
type Mark struct {
	// Key is the same for every create of one URN.
	Key string
	// Token is random for each create. A token made from the URN would let a replacement adopt its predecessor.
	Token string
	// NamePrefix starts every name that is generated for this URN. It helps where tags cannot be searched.
	NamePrefix string
}

// Marked is a resource that carries a mark's key.
type Marked struct {
	ID, ImportID, Token string
	// Ended says that it has failed or terminated, and so costs nothing.
	Ended bool
}

// IsMark reports whether a tag's key is that of a Mark.
func IsMark(key string) bool { return strings.HasPrefix(key, markPrefix) }

func newMark(urn resource.URN) Mark {
	digest := sha256.Sum256([]byte(urn))
	return Mark{Key: markPrefix + hex.EncodeToString(digest[:8]), Token: randomHex(24), NamePrefix: namePrefix(urn)}
}

var (
	foreignRunes = regexp.MustCompile(`[^a-z0-9]+`)
	nameSuffix   = regexp.MustCompile(`^[0-9a-f]{7}$`)
)

// namePrefix suits the strictest of the clouds: lower case, a letter first, and short.
func namePrefix(urn resource.URN) string {
	stem := strings.Trim(foreignRunes.ReplaceAllString(strings.ToLower(urn.Name()), "-"), "-")
	if stem == "" || stem[0] <= '9' {
		stem = "r" + stem
	}
	return stem[:min(len(stem), 48)] + "-"
}

func autoName(urn resource.URN) string { return namePrefix(urn) + randomHex(7) }

func isAutoName(urn resource.URN, name string) bool {
	suffix, ok := strings.CutPrefix(name, namePrefix(urn))
	return ok && nameSuffix.MatchString(suffix)
}

func randomHex(digits int) string {
	random := make([]byte, digits)
	_, _ = rand.Read(random) // It cannot fail.
	return hex.EncodeToString(random)[:digits]
}

// SplitRegion reads an import ID of the form <id> or <region>/<id>.
func SplitRegion(importID string) (region *string, id string, err error) {
	switch parts := strings.Split(importID, "/"); {
	case len(parts) == 1 && importID != "":
		return nil, importID, nil
	case len(parts) == 2 && parts[0] != "" && parts[1] != "":
		return &parts[0], parts[1], nil
	}
	return nil, "", fmt.Errorf("the import ID %q is neither <id> nor <region>/<id>", importID)
}

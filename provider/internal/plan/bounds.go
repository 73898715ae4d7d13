package plan

import "fmt"

// Bounds are the sizes between which a policy scales.
type Bounds struct{ Least, Most int }

func (b Bounds) String() string { return fmt.Sprintf("%s to %s", Number(b.Least), Number(b.Most)) }

// RisksFrom returns the risks of moving from old to b.
func (b Bounds) RisksFrom(old Bounds) Risks {
	return Spends.If(b.Least > old.Least || b.Most > old.Most) | Interrupts.If(b.Most < old.Most)
}

// From writes both values if they differ.
func (b Bounds) From(old Bounds) string {
	if b == old {
		return b.String()
	}
	return fmt.Sprintf("%s -> %s", old, b)
}

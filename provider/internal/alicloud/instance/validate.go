package instance

import (
	"context"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud/tags"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

const passwordSpecials = "()`~!@#$%^&*-_+=|{}[]:;'<>,.?/"

var (
	resourceName    = regexp.MustCompile(`^[\pL\d:_.-]+$`)
	hostName        = regexp.MustCompile(`^[A-Za-z\d]+([.-][A-Za-z\d]+)*$`)
	passwordClasses = []string{"ABCDEFGHIJKLMNOPQRSTUVWXYZ", "abcdefghijklmnopqrstuvwxyz", "0123456789", passwordSpecials}
	renewalMonths   = []int{1, 2, 3, 6, 12, 24, 36, 48, 60}
)

func (resource) Validate(_ context.Context, in reconcile.Inputs[Args]) {
	a, r := *in.Args, in.Review
	validateName(plan.At("instanceName"), ptr.Value(a.InstanceName), r)
	validateDescription(plan.At("description"), ptr.Value(a.Description), r)
	validateUserData(a, r)
	validateLogin(a, r)
	validateNetwork(a, r)
	validateAddresses(in.Args, r)
	validateRelease(in.Args, r)
	validateTerms(a, r)
	tags.Validate(a.Tags, in.Previous.Tags, r)
	validateVolumeTags(a, in.Previous, r)
	validateDisks(a, r)
	validateRolling(a, r)
	warnOfInert(a, in.Previous, r)
}

func validateDisks(a Args, r *plan.Review) {
	validateName(plan.At("systemDisk", "name"), a.systemDisk().Title, r)
	for _, d := range a.disks() {
		validateDescription(d.path("description"), d.Description, r)
		if d.Category == "" && d.Level != "" && d.needsAutoPL() {
			r.Refuse(d.path("category"), "is needed, since only %s has performance levels, and only %s has provisioned IOPS and bursting", essd, autoPL)
		}
	}
	for _, name := range plan.Keys(a.DataDisks) {
		if length := utf8.RuneCountInString(name); length < 2 || length > 128 || !resourceName.MatchString(name) {
			r.Refuse(plan.At("dataDisks", name), "a disk's name has 2 to 128 letters, digits and :_.-")
		}
	}
}

func validateName(path plan.Path, name string, r *plan.Review) {
	if name != "" && !resourceName.MatchString(name) {
		r.Refuse(path, "may hold only letters, digits and :_.-")
	}
}

func validateDescription(path plan.Path, text string, r *plan.Review) {
	if strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://") {
		r.Refuse(path, "may not start with http:// or https://")
	}
}

func validateLogin(a Args, r *plan.Review) {
	windows := a.isWindows()
	switch name := ptr.Value(a.HostName); {
	case name == "":
	case !hostName.MatchString(name):
		r.Refuse(plan.At("hostName"), "may hold only letters and digits, with single dots or hyphens between them")
	case windows && (len(name) > 15 || strings.Contains(name, ".") || strings.Trim(name, "0123456789") == ""):
		r.Refuse(plan.At("hostName"), "on Windows it has at most 15 characters, no dots, and not only digits")
	}
	if a.Password != nil {
		if fault := passwordFault(*a.Password, windows); fault != "" {
			r.Refuse(plan.At("password"), "%s", fault)
		}
	}
}

// passwordFault names the rule that a password breaks, and gives away nothing else about it.
func passwordFault(password string, windows bool) string {
	classes := 0
	for _, class := range passwordClasses {
		if strings.ContainsAny(password, class) {
			classes++
		}
	}
	switch {
	case strings.Trim(password, strings.Join(passwordClasses, "")) != "":
		return "may hold only ASCII letters, digits and " + passwordSpecials
	case len(password) < 8 || len(password) > 30:
		return "must have 8 to 30 characters"
	case classes < 3:
		return "needs three of these four: upper case, lower case, digits, special characters"
	case windows && strings.HasPrefix(password, "/"):
		return "may not start with / on Windows"
	}
	return ""
}

func validateNetwork(a Args, r *plan.Review) {
	if a.PrivateIP != nil {
		if address, err := netip.ParseAddr(*a.PrivateIP); err != nil || !address.Is4() {
			r.Refuse(plan.At("privateIp"), "must be an IPv4 address, not %q", *a.PrivateIP)
		}
	}
	if !r.Known(plan.At("internetMaxBandwidthOut")) {
		return
	}
	out := ptr.Value(a.InternetMaxBandwidthOut)
	if a.AllocatePublicIP != nil && *a.AllocatePublicIP != (out > 0) {
		r.Refuse(plan.At("allocatePublicIp"), "is %t, but internetMaxBandwidthOut is %d. An instance has a public address exactly "+
			"when that bandwidth is above 0: change one of the two", *a.AllocatePublicIP, out)
	}
	if in, limit := ptr.Value(a.InternetMaxBandwidthIn), max(10, out); in > limit {
		r.Refuse(plan.At("internetMaxBandwidthIn"), "may be at most %d while internetMaxBandwidthOut is %d, not %d", limit, out, in)
	}
}

func validateTerms(a Args, r *plan.Review) {
	switch period := ptr.Value(a.Period); {
	case a.Period == nil || !r.Known(plan.At("periodUnit")):
	case *a.PeriodUnit == week && (period < 1 || period > 4):
		r.Refuse(plan.At("period"), "must be 1 to 4 weeks, not %d", period)
	case !slices.Contains(alicloud.TermMonths, period):
		r.Refuse(plan.At("period"), "must be 1 to 9, 12, 24, 36, 48 or 60 months, not %d", period)
	}
	if a.AutoRenewPeriod != nil && !slices.Contains(renewalMonths, *a.AutoRenewPeriod) {
		r.Refuse(plan.At("autoRenewPeriod"), "must be 1, 2, 3, 6, 12, 24, 36, 48 or 60, not %d", *a.AutoRenewPeriod)
	}
	if ptr.Value(a.SpotStrategy) == spotWithPriceLimit && ptr.Value(a.SpotPriceLimit) <= 0 && r.Known(plan.At("spotPriceLimit")) {
		r.Refuse(plan.At("spotPriceLimit"), "must be above 0 with the spotStrategy SpotWithPriceLimit")
	}
}

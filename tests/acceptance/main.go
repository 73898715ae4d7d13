// Command acceptance takes each resource through its life on the real Pulumi CLI, and asks the cloud the questions that
// the simulator leaves open. It uses the simulator unless it is given an account. See docs/acceptance.md.
package main

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"strings"
	"syscall"
)

// runName is the name of all that one run buys. Nothing of another name is ever deleted.
var runName = regexp.MustCompile(`^acceptance-[a-z2-7]{8}$`)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "acceptance:", err)
		os.Exit(1)
	}
}

func run() error {
	account := flag.String("account", "", "the `file` with the settings of a real account")
	names := flag.String("clouds", "", "which of alicloud, aws and gcp to use, with commas; required for an account")
	simulator := flag.String("simulator", "", "the loopback `URL` of a running simulator, instead of a new one")
	cleanup := flag.String("cleanup", "", "only delete what the run of this `name` has left")
	flag.Parse()

	chosen, err := choose(*names)
	var sites []*site
	switch {
	case err != nil:
	case flag.NArg() > 0:
		err = fmt.Errorf("unexpected argument %q", flag.Arg(0))
	case *cleanup != "" && !runName.MatchString(*cleanup):
		err = fmt.Errorf("CLEANUP: %q is not the name of a run, such as acceptance-k3xq7m2a", *cleanup)
	case *account == "" && *simulator == "" && *cleanup != "":
		err = errors.New("CLEANUP needs the ACCOUNT and the CLOUDS of the run")
	case *account == "":
		sites, err = simulated(chosen, *simulator)
	case *simulator != "":
		err = errors.New("give ACCOUNT or SIMULATOR, not both")
	case *names == "":
		err = errors.New("name the clouds on which to use the account, as in CLOUDS=alicloud,aws,gcp")
	default:
		sites, err = readAccount(*account, chosen)
	}
	if err != nil {
		return err
	}

	name := *cleanup
	if name == "" {
		name = "acceptance-" + strings.ToLower(rand.Text()[:8])
	}
	for _, s := range sites {
		s.name = name
	}
	if *cleanup != "" {
		return together(sites, func(s *site) error { return s.sweep(context.Background()) })
	}
	if *account == "" {
		fmt.Printf("Run %s, on the simulator. Nothing is bought, and the answers are only the simulator's.\n", name)
	} else if err := confirm(sites, os.Stdin, os.Stdout); err != nil {
		return err
	}

	// No signal may cut the clean-up short, nor may a reader of the output that Ctrl-C has ended.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	defer context.AfterFunc(ctx, func() { fmt.Println("Interrupted. Deleting what was bought; this cannot be interrupted.") })()
	return accept(ctx, sites)
}

func confirm(sites []*site, in io.Reader, out io.Writer) error {
	fmt.Fprintf(out, "This run buys the following on your account, pay-as-you-go and under the name %s, and then deletes it.\n", sites[0].name)
	for _, s := range sites {
		fmt.Fprintf(out, "\n%s", s.fill(s.buys, nil))
	}
	fmt.Fprint(out, "\nType \"buy\" to go on: ")
	if answer, _ := bufio.NewReader(in).ReadString('\n'); strings.TrimSpace(answer) != "buy" {
		return errors.New("not confirmed, so nothing was bought")
	}
	return nil
}

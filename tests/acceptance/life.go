package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// accept buys nothing in any cloud until all have passed their checks.
func accept(ctx context.Context, sites []*site) error {
	dir, err := os.MkdirTemp("", sites[0].name+"-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	projectOf := func(s *site) project { return project{s, filepath.Join(dir, s.id)} }

	if err := together(sites, func(s *site) error {
		if err := s.check(ctx, s); err != nil {
			return err
		}
		// The clean-up depends on this search, so it must be allowed.
		if _, err := s.find(ctx, s); err != nil {
			return err
		}
		return projectOf(s).prepare(ctx)
	}); err != nil {
		return fmt.Errorf("nothing was bought, because a check failed:\n%w", err)
	}

	err = together(sites, func(s *site) error {
		p := projectOf(s)
		return errors.Join(p.live(ctx), p.cleanUp(context.WithoutCancel(ctx)))
	})
	report(os.Stdout, sites)
	return err
}

// live asks the questions last, since their probes change the resources behind Pulumi's back.
func (p project) live(ctx context.Context) error {
	p.say("create")
	if err := p.up(ctx, "first"); err != nil {
		return err
	}
	p.say("update")
	if err := p.up(ctx, "second"); err != nil {
		return err
	}
	p.say("refresh")
	if err := p.run(ctx, mainStack, "refresh", "--yes", "--skip-preview", "--diff", "--expect-no-changes"); err != nil {
		return err
	}
	if err := p.unchanged(ctx, mainStack); err != nil {
		return err
	}
	p.say("import")
	if err := p.importAll(ctx); err != nil {
		return err
	}
	p.say("probe")
	return p.ask(ctx)
}

// cleanUp does not take Pulumi's word: the provider is what is being tested.
func (p project) cleanUp(ctx context.Context) error {
	p.say("destroy")
	err := p.run(ctx, mainStack, "destroy", "--yes", "--skip-preview", "--continue-on-error")
	if err == nil {
		var gone bool
		if gone, err = p.within(ctx, p.patience, func() (bool, error) {
			left, err := p.find(ctx, p.site)
			return err == nil && len(left) == 0, err
		}); err == nil && !gone {
			err = errors.New("pulumi destroy succeeded, but left something behind")
		}
	}
	return errors.Join(err, p.sweep(ctx))
}

// leftover is something that bears the run's name. Its remove may be called again while it is going.
type leftover struct {
	id     string
	remove func() error
}

// sweep deletes what bears the run's name, without the provider. It outlasts refusals, since most mean "not yet".
func (s *site) sweep(ctx context.Context) error {
	var obstacle error
	announced, told := map[string]bool{}, time.Now()
	err := s.until(ctx, "the deletions", func() (bool, error) {
		var left []leftover
		left, obstacle = s.find(ctx, s)
		for _, thing := range left {
			if !announced[thing.id] {
				announced[thing.id] = true
				s.say("deleting %s directly", thing.id)
			}
			obstacle = errors.Join(obstacle, fmt.Errorf("%s still exists", thing.id), thing.remove())
		}
		if obstacle != nil && time.Since(told) > 2*s.patience {
			told = time.Now()
			s.say("still trying: %v", obstacle)
		}
		return obstacle == nil, nil
	})
	if err != nil {
		return fmt.Errorf("%w\nYOU MAY STILL BE PAYING. Remove the obstacle, and repeat the command with CLEANUP=%s", errors.Join(err, obstacle), s.name)
	}
	s.say("nothing is left")
	return nil
}

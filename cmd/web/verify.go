package main

import (
	"cmp"
	"context"
	"strings"

	"termwise/internal/app"
	"termwise/internal/planner/plan"
)

type verifyCommand struct {
	catalogFlags
	Schedule string       `required:"" placeholder:"FILE" help:"The plan, as JSON: an export, or just terms[].courses[].code."`
	Wishes   requestFlags `embed:"" group:"Request"`
}

func (c *verifyCommand) Help() string {
	return `An exported plan carries its request, which is used unless --request names another.

Example:

  termwise verify examples/catalog.csv --programs examples/programs.csv --schedule plan.json`
}

func (c *verifyCommand) Run(ctx context.Context, term *terminal) error {
	schedule, err := app.ReadScheduleFile(c.Schedule)
	if err != nil {
		return err
	}
	request, err := c.Wishes.read(*cmp.Or(schedule.Request, &plan.Request{}))
	if err != nil {
		return err
	}
	cat, err := c.load(ctx, term)
	if err != nil {
		return err
	}
	done := term.busyWith("Checking the plan")
	verdict, err := app.VerifySchedule(ctx, cat, &schedule, &request)
	done()
	if err != nil {
		return err
	}
	if c.JSON {
		err = printJSON(term, verdict)
	} else {
		printVerdict(term, &verdict)
	}
	return cmp.Or(err, answer(verdict.Valid))
}

func printVerdict(term *terminal, verdict *plan.Verdict) {
	if verdict.Valid {
		term.line("The plan is valid: ", totalsInWords(verdict.Totals))
	} else {
		term.line("The plan has ", counted(len(verdict.Problems), "problem"), ".")
	}
	for i, problem := range verdict.Problems {
		if i == 0 || problem.Term != verdict.Problems[i-1].Term {
			term.heading(cmp.Or(problem.Term, "The whole plan"))
		}
		term.line("  ", problem.Message)
	}
	for program := range byProgram(verdict.Requirements, func(r plan.Standing) string { return r.Program }) {
		var rows [][]string
		for _, r := range program {
			notes := trimmed(append([]string{some(r.Courses, mostForRequirement), r.Missing}, r.ByHand...))
			rows = append(rows, []string{r.Requirement, string(r.State), strings.Join(notes, "; ")})
		}
		term.heading(program[0].Program)
		term.table(rows)
	}
	printAssumptions(term, verdict.Assumes)
	term.list("Warnings", verdict.Warnings)
}

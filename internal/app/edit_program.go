package app

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"termwise/internal/catalog"
	"termwise/internal/catalog/prose"
	"termwise/internal/catalog/rule"
	"termwise/internal/sheet"
	"termwise/internal/store"
)

// ProgramEdit adds, changes or removes a program.
type ProgramEdit struct {
	// Was is the program's name before the edit. It is empty for a new program.
	Was, Name string
	Blocks    []TypedBlock
	Fate      Fate
}

// TypedBlock is a requirement as it stands in a form.
type TypedBlock struct {
	Name, Rule string
	Overlap    bool
	// Wording is the text that Rule was first read from.
	Wording string
}

// BlockOf writes a requirement for a form.
func BlockOf(r catalog.Requirement) TypedBlock {
	return TypedBlock{r.Name, r.Rule.String(), r.Overlap, r.Wording}
}

// ReadProgram reads a degree's requirements, as pasted from its web page.
func (c *Checked) ReadProgram(page string) ([]prose.Block, error) {
	blocks, err := c.Reader().ReadProgram(page)
	if err != nil {
		return nil, &Error{Invalid, err.Error()}
	}
	if len(blocks) == 0 {
		return nil, &Error{Invalid, "No requirement was found in that text. Paste the part of the page that lists the courses."}
	}
	return blocks, nil
}

func (e ProgramEdit) overwrites(others Difference) []Change {
	return changesTo(others.Programs, e.Was, e.Name)
}

func (e ProgramEdit) apply(base *Checked, draft *store.Draft) error {
	contents := draft.Contents
	find := func(name string) int {
		return slices.IndexFunc(contents.Programs, func(p catalog.Program) bool { return rule.Key(p.Name) == rule.Key(name) })
	}
	at := find(e.Was)
	if at >= 0 {
		contents.Findings = slices.DeleteFunc(contents.Findings, func(f catalog.Finding) bool { return e.settles(f, &contents.Programs[at]) })
	}
	if e.Fate != Keep {
		if at < 0 {
			return &Error{Invalid, fmt.Sprintf("The catalog has no program %q.", e.Was)}
		}
		draft.Note = "Retired " + contents.Programs[at].Name
		contents.Programs = slices.Delete(contents.Programs, at, at+1)
		return nil
	}
	program, doubts, err := e.read(base.Reader())
	if err != nil {
		return err
	}
	contents.Findings = append(contents.Findings, doubts...)
	switch other := find(program.Name); {
	case other >= 0 && other != at:
		return &Error{Invalid, fmt.Sprintf("The catalog has a program %q already.", contents.Programs[other].Name)}
	case at < 0:
		contents.Programs, draft.Note = append(contents.Programs, program), "Added "+program.Name
	default:
		contents.Programs[at], draft.Note = program, "Changed "+program.Name
	}
	return nil
}

// settles reports whether a finding is a doubt about a requirement that the edit changes or takes away.
func (e ProgramEdit) settles(f catalog.Finding, was *catalog.Program) bool {
	return f.Kind == catalog.UnreadText && slices.ContainsFunc(was.Requirements, func(r catalog.Requirement) bool {
		kept := func(b TypedBlock) bool { return b.Name == r.Name && b.Rule == r.Rule.String() }
		return strings.HasPrefix(f.Message, sheet.DoubtPrefix(was.Name, r.Name)) && (e.Fate != Keep || e.Name != was.Name || !slices.ContainsFunc(e.Blocks, kept))
	})
}

func (e ProgramEdit) read(reader *prose.Reader) (program catalog.Program, doubts []catalog.Finding, err error) {
	if program.Name, err = cleanName(e.Name); err != nil {
		return program, nil, err
	}
	if len(e.Blocks) == 0 {
		return program, nil, &Error{Invalid, "Give the program at least one requirement."}
	}
	named := map[string]bool{}
	for i, typed := range e.Blocks {
		name := cmp.Or(cleanLine(typed.Name), fmt.Sprintf("Requirement %d", i+1))
		block, err := reader.ReadRequirement(strings.ToValidUTF8(typed.Rule, " "))
		switch {
		case err != nil:
			return program, nil, &Error{Invalid, fmt.Sprintf("The requirement %q: %v", name, err)}
		case block.Rule == nil:
			return program, nil, &Error{Invalid, fmt.Sprintf("The requirement %q asks for nothing. Give it a rule, or leave it out.", name)}
		case named[strings.ToLower(name)]:
			return program, nil, &Error{Invalid, fmt.Sprintf("Two requirements are called %q. Give each its own name.", name)}
		}
		named[strings.ToLower(name)] = true
		block.Name, block.Overlap, block.Wording = name, typed.Overlap, cmp.Or(block.Wording, strings.ReplaceAll(typed.Wording, "\r\n", "\n"))
		program.Requirements = append(program.Requirements, block.Requirement)
		if len(block.Doubts) > 0 {
			doubts = append(doubts, catalog.NewFinding(catalog.UnreadText, 0, sheet.DoubtPrefix(program.Name, name)+strings.Join(block.Doubts, " ")))
		}
	}
	return program, doubts, nil
}

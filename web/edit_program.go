package web

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"termwise/internal/app"
	"termwise/internal/catalog/prose"
)

// mostBlocks is the most requirements in one program's form.
const mostBlocks = 300

type programEditor struct {
	editor
	app.ProgramEdit
	// Pasted is text that is not read yet, and Doubts what was unsure in the last, by the position of the block.
	Pasted string
	Doubts map[int][]string
	// Spare asks for an empty block after the rest.
	Spare bool
}

// showProgramEditor opens a program, or with no name the builder for a new one.
func showProgramEditor(c echo.Context, e editor) error {
	p := programEditor{editor: e}
	if name := c.QueryParam("program"); name != "" {
		program, err := app.FindProgram(e.Catalog, name)
		if err != nil {
			return err
		}
		p.Was, p.Name = program.Name, program.Name
		for _, requirement := range program.Requirements {
			p.Blocks = append(p.Blocks, app.BlockOf(requirement))
		}
	}
	return show(c, programEditorView(p))
}

func (s *server) editProgram(c echo.Context, e editor) error {
	form := c.Request().PostForm
	p := programEditor{editor: e, Pasted: form.Get("pasted"), Spare: form.Has("add"), Doubts: map[int][]string{}}
	p.Was, p.Name, p.Fate = form.Get("was"), form.Get("name"), app.Fate(form.Get("fate"))
	if len(form["rule"]) > mostBlocks {
		return invalid("That is past the limit of %d requirements in one form.", mostBlocks)
	}
	for i := range form["rule"] {
		ticked := func(name string) bool { return slices.Contains(form[name], strconv.Itoa(i)) }
		block := app.TypedBlock{Name: itemAt(form["block"], i), Rule: itemAt(form["rule"], i), Overlap: ticked("overlap"), Wording: itemAt(form["wording"], i)}
		if !ticked("drop") && block.Name+block.Rule != "" {
			p.Blocks = append(p.Blocks, block)
		}
	}
	switch {
	case p.Fate == app.Keep && strings.TrimSpace(p.Pasted) != "":
		return p.readPasted(c)
	case p.Spare || form.Has("read"):
		return show(c, programEditorView(p))
	}
	return s.propose(c, e, p.ProgramEdit)
}

// readPasted adds the requirements of the pasted text to the form.
func (p programEditor) readPasted(c echo.Context) error {
	blocks, err := p.ReadProgram(strings.ToValidUTF8(p.Pasted, " "))
	if err == nil && len(p.Blocks)+len(blocks) >= mostBlocks {
		err = invalid("That is past the limit of %d requirements in one form.", mostBlocks)
	}
	if err != nil {
		return p.refuse(c, err, func(e editor) templ.Component {
			p.editor = e
			return programEditorView(p)
		})
	}
	for _, block := range blocks {
		p.Doubts[len(p.Blocks)], p.Blocks = block.Doubts, append(p.Blocks, app.BlockOf(block.Requirement))
	}
	p.Name, p.Pasted = cmp.Or(p.Name, prose.ProgramName(p.Pasted)), ""
	return show(c, programEditorView(p))
}

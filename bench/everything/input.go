package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"termwise/bench/rig"
	"termwise/internal/app"
	"termwise/internal/catalog"
	"termwise/internal/planner"
	"termwise/internal/planner/plan"
	"termwise/internal/sheet"
)

// The sizes of catalog.
const (
	demo    = "demo"
	given   = "1x"
	tenfold = "10x"
)

// input is a catalog, and what to ask of it. Each size is asked the same as the catalog that it is made of.
type input struct {
	size, dir string
	// These are the texts of files.
	courses, programs, students, request string

	degree plan.Request
	// goals are codes of courses that can be planned. Codes, subjects and words are drawn from the whole catalog.
	goals, codes, subjects, words []string
	// stored is the id that it has once it is imported into its data directory.
	stored string
}

func (in *input) file(name string) string { return filepath.Join(in.dir, name) }

// arguments name the catalog's files to a command.
func (in *input) arguments(command string, more ...string) []string {
	if in.programs != "" {
		more = append(more, "--programs", in.file("programs.csv"))
	}
	return append([]string{command, in.file("courses.csv")}, more...)
}

func (b *bench) prepare(catalogFile, programsFile string, sizes []string) error {
	sample, _, err := b.readInput("examples/catalog.csv", "examples/programs.csv")
	if err != nil {
		return err
	}
	if catalogFile == "" {
		catalogFile, programsFile = "examples/catalog.csv", "examples/programs.csv"
	}
	original, cat, err := b.readInput(catalogFile, programsFile)
	if err != nil {
		return err
	}
	copies := original
	if copies.courses, err = tenCopies(original.courses, cat); err != nil {
		return err
	}
	sample.size, original.size, copies.size, b.given = demo, given, tenfold, &original
	fmt.Printf("1x is %s, with %d courses and %d programs\n", catalogFile, len(cat.Courses), len(cat.Programs))
	for _, in := range []*input{&sample, &original, &copies} {
		if slices.Contains(sizes, in.size) {
			b.inputs = append(b.inputs, in)
		}
		in.dir = filepath.Join(b.dir, in.size)
		err = errors.Join(err, os.Mkdir(in.dir, 0o700))
		for name, text := range map[string]string{"courses.csv": in.courses, "programs.csv": in.programs, "students.csv": in.students, "request.json": in.request} {
			err = errors.Join(err, os.WriteFile(in.file(name), []byte(text), 0o600))
		}
	}
	return err
}

func (b *bench) readInput(catalogFile, programsFile string) (in input, _ *catalog.Catalog, _ error) {
	contents, err := app.ReadCatalogFiles(b.ctx, catalogFile, programsFile, sheet.Options{})
	if err != nil {
		return in, nil, err
	}
	courses, _ := os.ReadFile(catalogFile) // both have just been read
	programs, _ := os.ReadFile(programsFile)
	cat := catalog.New(contents)
	report := planner.Check(cat)
	in = input{courses: string(courses), programs: string(programs), students: "id,goal\n", degree: rig.Degree(cat, report)}
	for i, goal := range rig.Sample(cat, report, 50) {
		in.goals = append(in.goals, goal.String())
		in.students += fmt.Sprintf("%d,%s\n", i, goal)
	}
	random := rand.New(rand.NewPCG(3, 3))
	for range mostRepeats {
		course := cat.Courses[random.IntN(len(cat.Courses))]
		word, _, _ := strings.Cut(course.Title, " ")
		in.codes, in.subjects, in.words = append(in.codes, course.Code), append(in.subjects, letters.FindString(course.Code)), append(in.words, word)
	}
	request, err := json.Marshal(in.degree)
	in.request = string(request)
	return in, cat, err
}

var (
	letters   = regexp.MustCompile(`^\pL+`)
	codeStart = regexp.MustCompile(`\pL+ ?\d`)
)

// tenCopies follows a catalog's rows with nine copies, each with other subjects in its codes and its prose.
func tenCopies(file string, cat *catalog.Catalog) (string, error) {
	subjects := map[string]bool{}
	for i := range cat.Courses {
		subjects[strings.ToUpper(letters.FindString(cat.Courses[i].Code))] = true
	}
	if subjects[""] {
		return "", errors.New("to be copied, the catalog needs codes that begin with letters")
	}
	const mark = "\x00"
	_, rows, _ := strings.Cut(file, "\n")
	rows = codeStart.ReplaceAllStringFunc(rows, func(code string) string {
		if subject := letters.FindString(code); subjects[strings.ToUpper(subject)] {
			return subject + mark + code[len(subject):]
		}
		return code
	})
	copies := []string{file}
	for _, letter := range "ABCDEFGHI" {
		copies = append(copies, strings.ReplaceAll(rows, mark, "Q"+string(letter)))
	}
	return strings.Join(copies, "\n"), nil
}

// store imports the catalog into its data directory, unless it is there.
func (b *bench) store(in *input) error {
	if in.stored != "" {
		return nil
	}
	p, err := b.run(in.arguments("import", "--data", in.file("data"), "--name", "Bench", "--json")...)
	if err != nil {
		return err
	}
	var report app.ImportReport
	err = json.Unmarshal(p.Stdout.Bytes(), &report)
	in.stored = report.ID
	return err
}

// queries ends a query with each of some values.
func queries(start string, values []string) (list []string) {
	for _, value := range values {
		list = append(list, start+url.QueryEscape(value))
	}
	return list
}

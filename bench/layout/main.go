// Command layout compares the graph layout with Graphviz's dot, which must be on the path.
//
//	go run ./bench/layout [-subjects N] [-programs N] [-svg DIR] CATALOG...
//
// From each catalog it takes the subjects with the most edges, and the first programs of a programs.csv beside it.
// Both layouts get the same nodes and edges, and crossings are counted on the drawn curves.
package main

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"termwise/internal/app"
	"termwise/internal/catalog"
	"termwise/internal/planner"
	"termwise/internal/planner/draw"
	"termwise/internal/sheet"
)

const (
	rounds = 3
	// One run of dot gets copies of a graph with about so many nodes in all, so that the noise of its start-up counts for little.
	nodesPerRun = 1200
)

type view struct {
	name string
	draw func() *draw.Diagram
}

func main() {
	subjects := flag.Int("subjects", 3, "subjects from each catalog")
	programs := flag.Int("programs", 2, "programs from each catalog")
	pictures := flag.String("svg", "", "write each of our layouts into this directory")
	flag.Parse()
	_, startUp := runDot(&draw.Diagram{Nodes: []draw.Node{{Label: "loads the font"}}}, 1)
	fmt.Printf("dot starts in %v, which is taken off its times\n", startUp)
	fmt.Printf("%-44s %5s %5s %9s %5s %8s %8s\n", "graph", "nodes", "edges", "crossings", "dot", "ms", "dot ms")
	var ours, theirs, tangled int
	var speedUps []float64
	for _, path := range flag.Args() {
		for _, v := range viewsOf(path, *subjects, *programs) {
			d := v.draw()
			copies := 1 + nodesPerRun/max(len(d.Nodes), 1)
			took := quickest(rounds*copies, func() { d = v.draw() })
			drawn, dotTook := runDot(d, copies)
			dotTook = (dotTook - startUp) / time.Duration(copies)
			mine, other := crossings(d.Edges), crossings(drawn)
			if ours, theirs = ours+mine, theirs+other; 5*mine > 6*other {
				tangled++
			}
			speedUps = append(speedUps, float64(dotTook)/float64(took))
			fmt.Printf("%-44.44s %5d %5d %9d %5d %8.2f %8.2f\n", v.name, len(d.Nodes), len(d.Edges), mine, other,
				took.Seconds()*1000, dotTook.Seconds()*1000)
			if *pictures != "" {
				var svg bytes.Buffer
				must(d.WriteSVG(&svg))
				must(os.WriteFile(filepath.Join(*pictures, strings.NewReplacer("/", "-", " ", "-").Replace(v.name)+".svg"), svg.Bytes(), 0o644))
			}
		}
	}
	if slices.Sort(speedUps); len(speedUps) > 0 {
		fmt.Printf("crossings: %.2f of dot's in all, and over 1.2 of dot's on %d of %d graphs\n", float64(ours)/float64(theirs), tangled, len(speedUps))
		fmt.Printf("speed: %.1f times dot's at the median, %.1f at worst\n", speedUps[len(speedUps)/2], speedUps[0])
	}
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func viewsOf(path string, mostSubjects, mostPrograms int) []view {
	programs := filepath.Join(filepath.Dir(path), "programs.csv")
	if _, err := os.Stat(programs); err != nil {
		programs = ""
	}
	contents, err := app.ReadCatalogFiles(context.Background(), path, programs, sheet.Options{})
	must(err)
	cat := catalog.New(contents)
	report, prefix := planner.Check(cat), filepath.Base(filepath.Dir(path))+" "
	var subjects []string
	edges := map[string]int{}
	for i := range cat.Courses {
		if subject := cat.Courses[i].Subject(); !slices.Contains(subjects, subject) {
			subjects, edges[subject] = append(subjects, subject), len(draw.Courses(cat, report, cat.InSubject(subject)).Edges)
		}
	}
	slices.SortStableFunc(subjects, func(a, b string) int { return edges[b] - edges[a] })
	var views []view
	for _, subject := range subjects[:min(len(subjects), mostSubjects)] {
		ids := cat.InSubject(subject)
		views = append(views, view{prefix + subject, func() *draw.Diagram { return draw.Courses(cat, report, ids) }})
	}
	for _, program := range cat.Programs[:min(len(cat.Programs), mostPrograms)] {
		views = append(views, view{prefix + program.Name, func() *draw.Diagram { return draw.Program(cat, report, &program) }})
	}
	return views
}

func quickest(runs int, work func()) time.Duration {
	least := time.Duration(math.MaxInt64)
	for range runs {
		began := time.Now()
		work()
		least = min(least, time.Since(began))
	}
	return least
}

// runDot returns the edges as dot draws them, and its time for all the copies.
func runDot(d *draw.Diagram, copies int) (edges []draw.Edge, took time.Duration) {
	var input bytes.Buffer
	must(d.WriteDOT(&input))
	var plain []byte
	took = quickest(rounds, func() {
		dot := exec.Command("dot", "-Tplain")
		dot.Stdin = bytes.NewReader(bytes.Repeat(input.Bytes(), copies))
		var err error
		plain, err = dot.Output()
		must(err)
	})
	number := func(text string) float64 {
		value, err := strconv.ParseFloat(strings.TrimPrefix(text, "n"), 64)
		must(err)
		return value
	}
	first, _, _ := strings.Cut(string(plain), "\nstop\n")
	for line := range strings.Lines(first) {
		if f := strings.Fields(line); f[0] == "edge" { // edge tail head n x1 y1 ... xn yn style color
			e := draw.Edge{From: int(number(f[1])), To: int(number(f[2]))}
			for i := range int(number(f[3])) {
				e.Curve = append(e.Curve, draw.Point{X: number(f[4+2*i]), Y: number(f[5+2*i])})
			}
			edges = append(edges, e)
		}
	}
	return edges, took
}

// crossings counts the pairs of edges that cross, among those with no node in common.
func crossings(edges []draw.Edge) (count int) {
	lines := make([][]draw.Point, len(edges))
	for i, e := range edges {
		lines[i] = flatten(e.Curve)
	}
	for i, e := range edges {
		for j, f := range edges[:i] {
			if e.From != f.From && e.From != f.To && e.To != f.From && e.To != f.To && cross(lines[i], lines[j]) {
				count++
			}
		}
	}
	return count
}

func flatten(curve []draw.Point) []draw.Point {
	const pieces = 7
	line := curve[:1:1]
	for ; len(curve) >= 4; curve = curve[3:] {
		for i := 1; i <= pieces; i++ {
			t := float64(i) / pieces
			var at draw.Point
			for j, weight := range []float64{(1 - t) * (1 - t) * (1 - t), 3 * t * (1 - t) * (1 - t), 3 * t * t * (1 - t), t * t * t} {
				at = draw.Point{X: at.X + weight*curve[j].X, Y: at.Y + weight*curve[j].Y}
			}
			line = append(line, at)
		}
	}
	return line
}

func cross(a, b []draw.Point) bool {
	turnsLeft := func(p, q, r draw.Point) bool { return (q.X-p.X)*(r.Y-p.Y) > (q.Y-p.Y)*(r.X-p.X) }
	for i := 1; i < len(a); i++ {
		for j := 1; j < len(b); j++ {
			p, q, r, s := a[i-1], a[i], b[j-1], b[j]
			if turnsLeft(p, q, r) != turnsLeft(p, q, s) && turnsLeft(r, s, p) != turnsLeft(r, s, q) {
				return true
			}
		}
	}
	return false
}

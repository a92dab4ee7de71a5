// Command layout compares the graph layout with Graphviz's dot, which must be on the path.
//
//	go run ./bench/layout [-svg DIR] CATALOG...
//
// From each catalog it takes the three subjects with the most edges, and the first two programs of a
// programs.csv beside it. Both layouts get the same nodes and edges, and crossings are counted on the drawn curves.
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

const rounds = 5

type view struct {
	name string
	draw func() *draw.Diagram
}

func main() {
	pictures := flag.String("svg", "", "write each of our layouts into this directory")
	flag.Parse()
	_, startUp := runDot(&draw.Diagram{})
	fmt.Printf("dot starts in %v, which is taken off its times\n", startUp)
	fmt.Printf("%-44s %5s %5s %9s %5s %8s %8s\n", "graph", "nodes", "edges", "crossings", "dot", "ms", "dot ms")
	var ours, theirs int
	var speedUps []float64
	for _, path := range flag.Args() {
		for _, v := range viewsOf(path) {
			var d *draw.Diagram
			took := quickest(func() { d = v.draw() })
			drawn, dotTook := runDot(d)
			mine, other := crossings(d.Edges), crossings(drawn)
			ours, theirs = ours+mine, theirs+other
			speedUps = append(speedUps, float64(dotTook-startUp)/float64(took))
			fmt.Printf("%-44.44s %5d %5d %9d %5d %8.2f %8.2f\n", v.name, len(d.Nodes), len(d.Edges), mine, other,
				took.Seconds()*1000, (dotTook-startUp).Seconds()*1000)
			if *pictures != "" {
				var svg bytes.Buffer
				must(d.WriteSVG(&svg))
				must(os.WriteFile(filepath.Join(*pictures, strings.NewReplacer("/", "-", " ", "-").Replace(v.name)+".svg"), svg.Bytes(), 0o644))
			}
		}
	}
	if slices.Sort(speedUps); len(speedUps) > 0 {
		fmt.Printf("crossings: %.2f of dot's in all; speed: %.1f times dot's at the median, %.1f at worst\n",
			float64(ours)/float64(theirs), speedUps[len(speedUps)/2], speedUps[0])
	}
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func viewsOf(path string) []view {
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
	for _, subject := range subjects[:min(len(subjects), 3)] {
		views = append(views, view{prefix + subject, func() *draw.Diagram { return draw.Courses(cat, report, cat.InSubject(subject)) }})
	}
	for _, program := range cat.Programs[:min(len(cat.Programs), 2)] {
		views = append(views, view{prefix + program.Name, func() *draw.Diagram { return draw.Program(cat, report, &program) }})
	}
	return views
}

func quickest(work func()) time.Duration {
	least := time.Duration(math.MaxInt64)
	for range rounds {
		began := time.Now()
		work()
		least = min(least, time.Since(began))
	}
	return least
}

// runDot returns the edges as dot draws them.
func runDot(d *draw.Diagram) (edges []draw.Edge, took time.Duration) {
	if len(d.Nodes) == 0 {
		d.Nodes = []draw.Node{{Label: "loads the font"}}
	}
	var input bytes.Buffer
	must(d.WriteDOT(&input))
	var plain []byte
	took = quickest(func() {
		dot := exec.Command("dot", "-Tplain")
		dot.Stdin = bytes.NewReader(input.Bytes())
		var err error
		plain, err = dot.Output()
		must(err)
	})
	number := func(text string) float64 {
		value, err := strconv.ParseFloat(strings.TrimPrefix(text, "n"), 64)
		must(err)
		return value
	}
	for line := range strings.Lines(string(plain)) {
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

package prose

import (
	"fmt"
	"slices"
	"strings"

	"termwise/internal/catalog"
	"termwise/internal/catalog/rule"
)

// MaxPage is the most bytes of a pasted page.
const MaxPage = 200_000

// ReadProgram reads a degree's requirements as pasted from its web page. Each list of courses becomes
// a block named after its heading, and tracks become one block of alternatives.
func (r *Reader) ReadProgram(page string) ([]Block, error) {
	if len(page) > MaxPage {
		return nil, fmt.Errorf("the text is past the limit of %d kB for one program", MaxPage/1000)
	}
	var lines []line
	for text := range strings.Lines(withoutMarkup(page)) {
		if err := pastLimit(text); err != nil {
			return nil, err
		}
		lines = append(lines, r.readLine(text))
	}
	o := outline{Reader: r, lines: lines}
	for i := range lines {
		o.add(i)
	}
	o.close()
	blocks := joinTracks(o.sections)
	if o.total != nil {
		p := passage{Reader: r}
		total := catalog.Requirement{Name: "Total credits", Rule: p.limited(o.total.rule, o.total.limits), Overlap: true, Wording: o.total.text}
		blocks = append(blocks, Block{total, p.reading.Doubts})
		if o.total.proviso != "" {
			blocks = append(blocks, note(total.Name, o.total.proviso, o.total.text))
		}
	}
	seen := map[string]int{}
	for i := range blocks {
		name := strings.ToLower(blocks[i].Name)
		if seen[name]++; seen[name] > 1 {
			blocks[i].Name += fmt.Sprintf(" (%d)", seen[name])
		}
		if err := pastLimit(blocks[i].Rule.String()); err != nil {
			return nil, fmt.Errorf("%s: %w", blocks[i].Name, err)
		}
	}
	return blocks, nil
}

// ProgramName is a pasted page's first line, where that names a degree.
func ProgramName(page string) string {
	const mostWords = 12
	first, _, _ := strings.Cut(strings.TrimSpace(withoutMarkup(page)), "\n")
	first = strings.TrimSpace(first)
	names := degreeName.MatchString(first) || !strings.HasSuffix(first, ".") && saysAny(first, "bachelor", "master", "associate", "minor", "major", "certificate", "diploma")
	if !names || len(strings.Fields(first)) > mostWords || saysAny(first, "requirement", "course", "credit", "elective", "core") {
		return ""
	}
	return first
}

// joinTracks makes one block of each run of tracks.
func joinTracks(sections []section) []Block {
	var blocks []Block
	for from, to := 0, 0; from < len(sections); from = to {
		var names []string
		for to = from; to < len(sections) && sections[to].track != ""; to++ {
			names = append(names, sections[to].track)
		}
		if names = slices.Compact(names); len(names) < 2 {
			for to = max(to, from+1); from < to; from++ {
				blocks = append(blocks, sections[from].Block)
			}
			continue
		}
		joined := Block{Requirement: catalog.Requirement{Name: strings.Join(names, " or ")}}
		ways := make([]*rule.Rule, len(names))
		for _, s := range sections[from:to] {
			at := slices.Index(names, s.track)
			ways[at] = rule.All(ways[at], s.Rule)
			joined.Doubts, joined.Wording = append(joined.Doubts, s.Doubts...), strings.TrimSpace(joined.Wording+"\n"+s.Wording)
		}
		joined.Rule = rule.Of(max(sections[from].tracks, 1), ways...)
		blocks = append(blocks, joined)
	}
	return blocks
}

// Package examples embeds the demo: the catalog of a made-up college, its programs, one student's request and a cohort.
package examples

import _ "embed"

// Name is what the demo college is called.
const Name = "Larkfield College"

var (
	// Catalog is catalog.csv, which uses every column and every kind of rule.
	//go:embed catalog.csv
	Catalog []byte
	// Programs is programs.csv: three majors and a minor.
	//go:embed programs.csv
	Programs []byte
	// Request is request.json, for a new student of computer science.
	//go:embed request.json
	Request []byte
	// Students is students.csv, a made-up cohort at every stage of the three majors.
	//go:embed students.csv
	Students []byte
)

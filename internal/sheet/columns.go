package sheet

// Field is what a column holds. Its value is the header that the product writes.
type Field string

// The fields of a catalog.
const (
	Ignored            Field = "ignored"
	Code               Field = "code"
	Subject            Field = "subject"
	Number             Field = "number"
	Title              Field = "title"
	Description        Field = "description"
	Tags               Field = "tags"
	Credits            Field = "credits"
	Prerequisites      Field = "prerequisites"
	Corequisites       Field = "corequisites"
	StrictCorequisites Field = "strict_corequisites"
	Antirequisites     Field = "antirequisites"
	NotAfter           Field = "not_after"
	SameAs             Field = "same_as"
	Offered            Field = "offered"
	Repeat             Field = "repeat"
	Length             Field = "length"
)

// Fields lists what a column of a catalog can be mapped to, for a menu.
var Fields = []Field{
	Ignored, Code, Subject, Number, Title, Description, Tags, Credits, Prerequisites, Corequisites,
	StrictCorequisites, Antirequisites, NotAfter, SameAs, Offered, Repeat, Length,
}

// Column is one column of a file, as it was understood.
type Column struct {
	Header string
	Field  Field
	// Sample is its first cell that is not empty.
	Sample string
}

package prose

import (
	"slices"
	"strings"
)

// role is what a token can do in a sentence. A word often has several.
type role uint64

const (
	// Punctuation and joiners.
	and role = 1 << iota
	or
	comma
	semicolon
	slash
	stop
	colon
	opening
	closing

	// Labels, which say what the rest of a sentence lists.
	prerequisite
	corequisite
	excluded
	crossListed
	advice

	// Words that take a list.
	choose
	either
	all
	including
	example
	except

	// Words of notes on a course.
	concurrent
	prior
	earlierOnly
	enrol
	must
	may
	with
	preposition
	formerly
	substitute
	loosening
	aside
	pointer
	hint // marks a clause as a word to the wise, and no demand

	// Words of quantities.
	number
	article
	unit
	courseWord
	levelWord
	level
	orAbove
	atMost
	subject

	// Words of conditions.
	consent
	authority
	equivalent
	standing
	restricted
	topic
	mention // names a course without asking for it
	negation
	afterwards
	thisCourse
	nothing

	// filler adds nothing to the meaning of a list of courses.
	filler

	// Tokens that are built from several words.
	course
	quantity
	grade
	timing
	bracket
	quoted

	separator = and | or | comma | semicolon | slash
	label     = prerequisite | corequisite | excluded | crossListed | advice
	opener    = choose | either | all | including
	// recognised marks a condition that is understood, though it cannot be checked.
	recognised = consent | equivalent | standing | restricted | topic | enrol | grade
)

// phrases gives each role its wording. Alternatives are split by "|", and hyphens count as spaces.
var phrases = []struct {
	is      role
	wording string
}{
	{and, "and|&|+|plus|as well as|along with|together with|in addition to|and also|followed by|and then|et|und"},
	{or, "or|and / or|or else|ou|oder|alternatively|an alternative to the above prereq is"},
	{comma, ",|，|、"},
	{semicolon, ";|•|·|▪|；"},
	{slash, "/"},
	{stop, ".|!|\n"},
	{colon | filler, ":|-|–|—|="},
	{opening, "(|[|{"},
	{closing, ")|]|}"},

	{prerequisite | filler, "prereq|prereq / s|pre req / s|enforced req|pre req|pre|prereq / coreq|enforced prereq|enforced prereq at enrollment|required prereq|req|" +
		"prior study|entry requirements|enrollment requirements|enrolment requirements|requirements|prereq courses|" +
		"required preparation|before taking this module you must|préalable|préalables"},
	{corequisite | concurrent, "coreq|coreq / s|co req / s|creq|co req|required coreq|enforced coreq|enforced concurrent at enrollment|" +
		"while taking this module you must|must also take|must also be taking|concomitant|concomitants"},
	{corequisite | concurrent | prior, "prereq or coreq|coreq or prereq|pre or coreq|pre - or coreq|pre or co req|pre - or co req|" +
		"pre / coreq|pre / co req|pre - / co req|pre - / coreq|co / prereq|co or prereq|co - or prereq|co - or pre req|" +
		"prereq or co req|pre req or co req|co req or pre req|prereq and / or coreq|prereq or concurrent|prereq or concur|pr or conc|p or c|" +
		"before or while taking this module you must|concurrent prereq|concurrent pre req|pre / co|co / pre|prereq / concurrent|concurrent or prereq"},
	{excluded, "excluded|excl|excludes|exclusion|exclusions|antireq|anti req|incompatible|incompatible with|incompatibility|prohibition|prohibitions|" +
		"prohibited|precludes|precludes additional credit for|preclusion|preclusions|mutually exclusive|mutually exclusive with|" +
		"cannot be combined with|credit exclusion|credit exclusions|course credit exclusion|course credit exclusions|non allowed subjects|" +
		"forbidden overlap|forbidden overlaps|credit restriction|credit restrictions|prohibited combinations|not with|" +
		"in taking this module you cannot take|credit only granted for|granted for only|given for only|credit for only|credit will be granted for only|credit can be obtained for only|credit may be received for only|duplicates|" +
		"duplicate credit|no duplicate credit|credit conflict|credit conflicts|conflicts with|disallowed|barred combinations|excluded combinations|" +
		"not completed nor concurrently enrolled in|not completed or concurrently enrolled in|must not also be taking|must not be taking"},
	{crossListed, "same as|cross listed|cross listed as|cross listed with|crosslisted|crosslisted as|crosslisted with|cross listing|" +
		"co listed with|co listed as|colisted with|cross listings|also listed as|also offered as|identical to|identical with|offered jointly with|same course as"},
	{advice, "recommended|recommend|recommends|recommendation|recommendations|suggested|advised|advisable|advisory|encouraged|helpful|" +
		"useful|optional|urged|may wish to|may want to|might wish to|may find it|would help|desirable|desired|preferred|beneficial|an asset|a plus|may benefit|will benefit|assumed knowledge|not required|rec|" +
		"but not required|but is not required|but are not required|but not necessary|but not mandatory|but not essential|a bonus|an advantage|advantageous|" +
		"recommended preparation|recommended background|recommended courses|recommended knowledge|recommended prior study|" +
		"suggested preparation|suggested background|postreq|post req|follow on modules|follow on courses|subsequent courses|" +
		"it helps|continued in|offered with|stacked with|dual listed with|dual listed as|concurrently scheduled with|meets concurrently with|offered concurrently with|taught concurrently with|" +
		"meets with|taught with|taught in conjunction with|offered in conjunction with"},

	{either | filler, "either"},
	{choose | filler, "any of|any one of|choice of|a choice of|either of|either one of"},
	{choose | preposition | filler, "choose from|select from"},
	{all | filler, "both|all|each|both of|all of|each of"},
	{including, "including|includes|include|to include|must include|which must include|which includes|that include|incl|inclusive of"},
	{example, "e . g|e . g .|eg|such as|for example|for instance|similar to|at the level of|comparable to|like|i . e|i . e ."},
	{except, "except|outside|excluding|except for|other than|not including|but not|with the exception of"},

	{concurrent, "concurrent|concurrently|concurrency|simultaneous|simultaneously|at the same time|in the same term|in the same semester|" +
		"in the same quarter|in parallel|during the same semester|during the same term|conc|concur|co enrollment|co enrolment|co registration|alongside|currently enrolled|current enrollment|" +
		"current enrolment|current registration|in progress"},
	{concurrent, "currently studying|currently taking|currently registered|coregistration"},
	{concurrent | prior, "before or with|prior to or with|with or before|with or prior to"},
	{concurrent | with, "to be taken with|accompanied by"},
	{concurrent | with | must, "must be taken with|must be taken together with|must be taken in conjunction with"},
	{prior | filler, "previous|previously|prior|prior to|before|credit|completion|completed|complete|passed|earlier|past|preceded|preceded by"},
	{concurrent | prior, "concurrent registration is required ( or allowed )"},
	{enrol, "enrollment|enrolment|enrolled|enroll|enrol|enrolling|registration|registered|register|regis|reg"},
	{must | filler, "must|required|require|requires|mandatory|need|needs|needed|necessary|compulsory"},
	{may | filler, "may|can|allowed|permitted|acceptable|accepted|ok|okay"},
	{with | preposition | filler, "with|w /"},
	{preposition | filler, "in|of|from|for|at|among|amongst"},
	{substitute, "substitute|substituted|substitution|in lieu|in place|instead"},
	{loosening | topic, "waived|waive|waiver|exceptions|exempt|exempted"},
	{filler | earlierOnly, "may not be taken concurrently|cannot be taken concurrently|no concurrency|concurrency not allowed|" +
		"concurrent enrollment not permitted|concurrent enrollment not allowed|no concurrent enrollment"},
	{negation, "may not be taken concurrently with|cannot be taken concurrently with"},
	{hint, "intended for|intended primarily for|intended mainly for|intended as|designed for|designed primarily for|primarily for|mainly for|aimed at|" +
		"directed toward|directed towards|geared toward|geared towards|meant for|suitable for|appropriate for|best suited|open to all|open to any|open to everyone|open to anyone|" +
		"should be comfortable|should feel comfortable|should be familiar|should be able|should be prepared|should be aware|should know|should expect|" +
		"should have some|should have a basic|should have a working|should have a good|should have a strong|should have basic|should have experience|" +
		"should have knowledge|should have familiarity|should contact|should consult|should speak|should talk|should check|please contact|please consult|" +
		"preferably|ideally|majors should|priority is|priority given|priority for|priority to|priority will|have priority|" +
		"preference is|preference given|preference for|preference to|preference will|have preference|welcome|satisfies|fulfills|fulfils|be repeated|repeatable|" +
		"hours of lecture|hours lecture|lecture hours|lab hours|laboratory hours|contact hours|" +
		"no prior|no previous|no knowledge|no experience|no background|no special|no programming|no formal"},
	{hint | filler, "assumed|assumes|presumed|presumes|expected"},
	{aside, "fee|fees|offered :|offered in|offered every|offered fall|offered spring|offered annually|typically offered|" +
		"pass / fail|graded|grading|attributes"},
	{pointer, "see|please see|please refer|refer to|for more information|for details|please visit"},
	{formerly, "formerly|formerly offered as|formerly numbered|formerly listed as|previously numbered|previously offered as|formerly known as|was"},

	{article | filler, "a|an|any|another"},
	{unit, "credits|credit|units|unit|uoc|uocs|cr|crs|hours|hour|hrs|credit hours|credit hour|semester hours|quarter hours|semester credits|" +
		"semester units|quarter units|units of credit|unit of credits|units of credits|unit of credit|credit points|points|cp|ects|" +
		"ects credits|credit units|semester credit hours|sch|fce|fces|s . h|s . h .|sem cr|sem hrs|sem hours|cr hrs|cr hr|credit hrs|mcs|modular credits|cps|pts"},
	{courseWord | filler, "course|courses|class|classes|module|modules|subject|subjects|paper|papers|elective|electives"},
	{levelWord, "level|levels|division|lv|lvl|stage|series"},
	{level | topic, "lower division|lower level|lower div|upper division|upper level|upper div"},
	{orAbove, "( or better )|( or higher )|( or above )|or better|or higher|or above|or greater|or more|and above|and higher|or beyond"},
	{atMost, "at most|no more than|not more than|up to|maximum of|a maximum of|max of|maximum|less than|fewer than|within|under|in excess of|last|final|remaining"},

	{consent, "consent|permission|approval|perm|authorization|authorisation|approved by|signature"},
	{consent | authority, "poi|coi"},
	{authority, "instructor|instructors|instr|inst|professor|lecturer|teacher|course instructor|" +
		"department|departmental|dept|dept .|the department"},
	{equivalent, "equivalent|equivalents|equivalent course|equivalent courses|equiv|equivalency|equivalence|similar course|comparable course"},
	{standing, "sophomore|sophomores|soph|junior|juniors|jr|senior|seniors|sr|graduate|graduates|grad|postgraduate|" +
		"second year|third year|fourth year|2 nd year|3 rd year|4 th year"},
	{restricted, "restricted to|limited to|open to|open only to|only open to|reserved for|only for|available to|available only to|" +
		"enrollment is restricted to|enrollment restricted to|enrolment is restricted to|enrolment restricted to|" +
		"enrollment is limited to|enrollment limited to|restriction|restrictions"},
	{topic, "major|majors|minor|minors|program|programs|programme|programmes|degree|degrees|honours|honors|stream|specialisation|" +
		"specialization|concentration|admission|admitted|acceptance|accepted into|accepted to|accepted in|application|apply|petition|audition|interview|portfolio|" +
		"placement|score|exam|examination|test|gpa|cgpa|udgpa|wam|average|grade point|standing|status|freshman|freshmen|frosh|fr|first year|" +
		"undergraduate|undergraduates|undergrad|undergrads|doctoral|phd|ph . d|ph . d .|masters|master|bachelor|mba|diploma|certificate|cohort|" +
		"high school|secondary school|gcse|hsc|vce|atar|sat|act|toefl|ielts|aleks|experience|knowledge|familiarity|" +
		"proficiency|fluency|background|ability|maturity|satisfaction|requirement|criminal record|record check|override|vary|varies|candidacy|" +
		"grade 11|grade 12|year 12|arrangement|others|students only|tba|tbd"},
	{mention | topic, "eligible for|eligibility for|ready for|readiness for|placement in|placement into|placed into|place into|" +
		"leads to|precede|precedes|replaces|overlap|overlaps|overlap with|overlaps with"},
	{mention, "note|notes"},
	{negation, "not|no|closed to|cannot|never|without|ineligible|neither|nor|unless|until|can ' t|non"},
	{afterwards, "after|if|who have|who has|already|with credit|having|once|subsequent to|have received|have taken|have completed|has been"},
	{filler, "who have|who has|having|has been|with credit"},
	{filler | prior, "already|have received|have taken|have completed"},
	{thisCourse | filler, "this course|this class|this module|this subject|this unit|this paper"},
	{nothing, "none|nil|n / a|na|no prereq|no pre req|not applicable|no formal prereq|there are no prereq|there are no formal prereq|" +
		"null|nothing|no coreq|none required"},

	{filler, "the|to|by|on|as|is|are|be|been|being|have|has|had|also|then|it|its|their|these|those|this|which|that|following|latter|below|above|" +
		"student|students|applicants|candidates|you|they|should|will|successful|successfully|satisfactory|satisfactorily|completing|" +
		"taken|take|taking|pass|passing|passing grade|earned|obtained|achieved|received|receive|receiving|obtain|earn|given|granted|awarded|them|at least|minimum|min|min .|total|overall|additional|" +
		"further|other|more|course work|coursework|work|study|only|normally|strongly|highly|in order|select|choose|selected|chosen|list|listed|" +
		"achieving|earning|obtaining|upon|however|although|please|former|fulfill|fulfil|following requirements|for level ug|for level gr|if undertaking an undergraduate degree|" +
		"undergraduate level|graduate level|undergraduate semester level|graduate semester level|undergraduate quarter level|graduate quarter level|course or test|*|†|‡|¹|²|³|>|≥|'|’|#"},
}

// initials are labels only where they open a sentence and a colon follows.
var initials = map[string]role{
	"P": prerequisite, "PR": prerequisite, "C": corequisite, "CR": corequisite, "CO": corequisite, "Co": corequisite,
	"R": advice, "RP": advice, "X": excluded, "N": excluded,
}

var numberWords = map[string]string{
	"one": "1", "two": "2", "three": "3", "four": "4", "five": "5", "six": "6", "seven": "7", "eight": "8", "nine": "9",
	"ten": "10", "eleven": "11", "twelve": "12", "thirteen": "13", "fourteen": "14", "fifteen": "15", "sixteen": "16",
	"eighteen": "18", "twenty": "20", "twenty one": "21", "twenty four": "24", "thirty": "30", "thirty six": "36",
	"forty five": "45", "sixty": "60", "ninety": "90",
}

// disciplines gives the usual subject codes of a field, the likeliest first.
var disciplines = map[string]string{
	"accounting": "ACCT ACCY ACC", "anthropology": "ANTH ANT", "archaeology": "ARCH", "astronomy": "ASTR AST",
	"biology": "BIOL BIO BISC", "chemistry": "CHEM CHM", "computer science": "CS CSCI CSC CPSC CMPT COMP CSE",
	"computing science": "CMPT", "economics": "ECON ECO", "education": "EDUC", "english": "ENGL ENG", "french": "FREN FR",
	"geography": "GEOG", "geology": "GEOL", "german": "GERM GER", "history": "HIST HIS", "linguistics": "LING LIN",
	"literature": "LIT", "math": "MATH MAT MTH", "maths": "MATH MAT MTH", "mathematics": "MATH MAT MTH MA",
	"philosophy": "PHIL PHI PHL", "physics": "PHYS PHY", "political science": "POLS POLI POL PSCI PS",
	"political sciences": "POLS POLI POL PSCI PS",
	"psych":              "PSYC PSY PSYCH", "stats": "STAT STA STATS", "bio": "BIOL BIO BISC",
	"psychology": "PSYC PSY PSYCH", "sociology": "SOC SOCI SOCY", "spanish": "SPAN SPA", "statistics": "STAT STA STATS",
}

// entry is a node of the vocabulary's tree of words.
type entry struct {
	is       role
	phrase   string // for a number, its digits
	subjects []string
	next     map[string]*entry
}

var vocabulary = buildVocabulary()

func buildVocabulary() *entry {
	root := &entry{}
	add := func(phrase string) *entry {
		node := root
		for word := range strings.SplitSeq(phrase, " ") {
			if node.next == nil {
				node.next = map[string]*entry{}
			}
			if node.next[word] == nil {
				node.next[word] = &entry{}
			}
			node = node.next[word]
		}
		node.phrase = phrase
		return node
	}
	for _, group := range phrases {
		for phrase := range strings.SplitSeq(group.wording, "|") {
			add(phrase).is |= group.is
		}
	}
	for word, value := range numberWords {
		node := add(word)
		node.is, node.phrase = number, value
	}
	for name, codes := range disciplines {
		add(name).subjects = strings.Fields(codes)
	}
	return root
}

// stems are the words that registrars misspell most, each with the ways it can begin.
var stems = []struct {
	word       string
	beginnings []string
}{
	{"prereq", []string{"prereq", "prerq", "preq", "pereq", "prerre", "prerec"}},
	{"coreq", []string{"coreq", "corereq", "correq"}},
	{"postreq", []string{"postreq"}},
	{"antireq", []string{"antireq"}},
	{"req", []string{"requis", "requs", "reqs", "reqis"}},
	{"recommended", []string{"reccom", "recomen"}},
}

func (e *entry) after(word string) *entry {
	var buffer [32]byte
	lower := buffer[:0]
	for i := range len(word) {
		c := word[i]
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		lower = append(lower, c)
	}
	if next := e.next[string(lower)]; next != nil || len(lower) < 4 {
		return next
	}
	for _, stem := range stems {
		if lower[0] == stem.word[0] && slices.ContainsFunc(stem.beginnings, func(b string) bool { return string(lower[:min(len(b), len(lower))]) == b }) {
			return e.next[stem.word]
		}
	}
	return nil
}

// lookUp finds the longest phrase that the atoms begin with, and how many of them it takes.
func lookUp(atoms []atom) (found *entry, length int) {
	node := vocabulary
	for i := 0; i < len(atoms) && node.next != nil; i++ {
		if node = node.after(atoms[i].text); node == nil {
			break
		}
		if node.phrase != "" {
			found, length = node, i+1
		}
	}
	return found, length
}

func rolesAt(atoms []atom, at int) role {
	if found, _ := lookUp(atoms[min(at, len(atoms)):]); found != nil {
		return found.is
	}
	return 0
}

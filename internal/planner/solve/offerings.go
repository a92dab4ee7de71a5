package solve

import (
	"termwise/internal/catalog"
	"termwise/internal/planner/plan"
	"termwise/internal/planner/solve/place"
)

// offerings turns each course's offering into the terms in which this student could start it.
type offerings struct {
	kase *plan.Case
	// studied is the terms that are not off.
	studied   place.Terms
	bySeasons [1 << len(catalog.Seasons)]*place.Terms // for offerings that name seasons alone
	byText    map[string]*place.Terms
}

func newOfferings(kase *plan.Case) *offerings {
	o := &offerings{kase: kase, byText: map[string]*place.Terms{}}
	for term := range catalog.MaxTerms {
		if !kase.Calendar.Limits(term).Off() {
			o.studied.Add(term)
		}
	}
	return o
}

// runs is the studied terms in which a course is offered. Equal offerings give the same pointer.
func (o *offerings) runs(id catalog.ID) *place.Terms {
	offered := o.kase.Catalog.Offered(id)
	seasons, simple := 0, !offered.Never && len(offered.NotIn) == 0
	for _, window := range offered.In {
		seasons, simple = seasons|1<<window.Season, simple && window.Years == catalog.EveryYear
	}
	if simple {
		if o.bySeasons[seasons] == nil {
			o.bySeasons[seasons] = o.find(id)
		}
		return o.bySeasons[seasons]
	}
	text := offered.String()
	if o.byText[text] == nil {
		o.byText[text] = o.find(id)
	}
	return o.byText[text]
}

func (o *offerings) find(id catalog.ID) *place.Terms {
	var terms place.Terms
	for term := range catalog.MaxTerms {
		if o.studied.Has(term) && o.kase.Runs(id, term) {
			terms.Add(term)
		}
	}
	return &terms
}

// parts is the terms open to each term of a course that may start in these.
func (o *offerings) parts(starts place.Terms, length int) []place.Terms {
	parts := make([]place.Terms, length)
	for start := starts.Next(0); start+length <= catalog.MaxTerms; start = starts.Next(start + 1) {
		if span := place.Span(start, start+length-1); span.Within(&o.studied) {
			for nth := range parts {
				parts[nth].Add(start + nth)
			}
		}
	}
	return parts
}

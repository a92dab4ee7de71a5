package solve

import (
	"cmp"
	"slices"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/planner/plan"
	"termwise/internal/planner/solve/place"
)

// scope is the courses that can matter to a case. It starts from what the goal names, follows
// requisites, and from each pool keeps only as many interchangeable courses as a best plan could use.
type scope struct {
	kase  *plan.Case
	taste *taste
	opens *offerings
	meter *place.Meter
	// floorTerms is how many terms may need filling up to a minimum load.
	floorTerms int
	// splittable says that nothing counts courses, so two small ones can stand in for a large one.
	splittable bool

	// followed are the courses that may not be sketched.
	followed map[catalog.ID]bool
	deferred []deferred

	courses []scoped // by id
	kept    []catalog.ID
	unread  int // kept[unread:] have requisites that are not yet followed

	roles      []*role
	singles    map[singleKey]*role
	shared     map[sharedKey]*role
	everything []*role      // the roles that every course has
	candidates []catalog.ID // the members of the other roles
	classes    []class
	covers     map[plainRound]place.Terms
}

// scoped is what the scope knows of one course.
type scoped struct {
	need   *place.Need
	class  int32 // the same for courses with the same roles; 0 for none
	copies int16 // how many takings a plan could use; 0 while it is not kept
	// singular marks a course that something names alone or binds, so that it is like no other.
	singular        bool
	sketched        bool
	weighed, retake bool // retake and credits are known once it is weighed
	credits         credit.Amount
}

// class is a set of roles: one more than its parent has.
type class struct {
	parent int32
	role   *role
}

func newScope(s *solver, floorTerms int) *scope {
	return &scope{
		kase: s.kase, taste: s.taste, opens: newOfferings(s.kase), meter: s.meter, floorTerms: floorTerms, followed: s.followed,
		courses: make([]scoped, len(s.kase.Catalog.Courses)), classes: make([]class, 1),
		singles: map[singleKey]*role{}, shared: map[sharedKey]*role{}, covers: map[plainRound]place.Terms{},
	}
}

func (s *scope) plannable(id catalog.ID) bool { return s.kase.Option(id).Bar == plan.BarNone }

func (s *scope) keep(id catalog.ID, copies int) {
	course := &s.courses[id]
	if course.copies == 0 {
		s.kept = append(s.kept, id)
	}
	course.copies = max(course.copies, int16(min(copies, s.kase.Option(id).Takings, catalog.MaxTerms)))
}

// join gives a role to its members.
func (s *scope) join(r *role) {
	if r.everything {
		s.everything = append(s.everything, r)
		return
	}
	if len(r.courses) == 1 {
		if id := r.courses[0]; s.kase.Option(id).Takings == 1 && s.plannable(id) {
			s.courses[id].singular = true
			s.keep(id, 1)
			return
		}
	}
	children := map[int32]int32{}
	for _, id := range r.courses {
		parent := s.courses[id].class
		if parent == 0 {
			s.candidates = append(s.candidates, id)
		}
		if children[parent] == 0 {
			children[parent] = int32(len(s.classes))
			s.classes = append(s.classes, class{parent, r})
		}
		s.courses[id].class = children[parent]
	}
}

// complete follows requisites and picks from pools until neither brings in anything new.
func (s *scope) complete() {
	for s.meter.Running() {
		for ; s.unread < len(s.kept) && s.meter.Spend(16); s.unread++ {
			option := s.kase.Option(s.kept[s.unread])
			need := s.convert(option.Need, false)
			s.courses[option.Course].need = need
			for _, other := range option.NotAfter {
				s.courses[other].singular = true
			}
		}
		if s.pickFromPools(); s.unread == len(s.kept) {
			s.sketch()
			return
		}
	}
}

// kind is what interchangeable courses have in common, their offerings and requisites aside.
type kind struct {
	class   int32
	credits int64
	retake  bool
}

func (s *scope) kindOf(id catalog.ID) kind {
	course := &s.courses[id]
	if !course.weighed {
		course.credits, course.retake = s.kase.Worth(id)
		course.weighed = true
	}
	return kind{course.class, int64(course.credits), course.retake}
}

func (s *scope) pickFromPools() {
	candidates := s.candidates
	if len(s.everything) > 0 || s.floorTerms > 0 {
		candidates = make([]catalog.ID, len(s.courses))
		for id := range candidates {
			candidates[id] = catalog.ID(id)
		}
	}
	members := map[kind]*[]catalog.ID{}
	var kinds []kind
	var list *[]catalog.ID
	var last kind // neighbours in a catalog are often alike
	for _, id := range candidates {
		if k := s.kindOf(id); k != last || list == nil {
			if last, list = k, members[k]; list == nil {
				list, kinds = new([]catalog.ID), append(kinds, k)
				members[k] = list
			}
		}
		*list = append(*list, id)
	}
	s.meter.Spend(int64(len(candidates)))
	slices.SortFunc(kinds, func(a, b kind) int { return cmp.Compare(a.credits, b.credits) })
	covered := map[kind]place.Terms{}
	s.deferred = nil
	for _, k := range kinds {
		enough := s.enough(k)
		if enough == 0 {
			continue
		}
		var cover place.Terms
		for _, smaller := range kinds {
			if smaller.credits >= k.credits {
				break
			}
			if smaller.credits > 0 && smaller.class == k.class && k.credits%smaller.credits == 0 && s.countsCreditsOnly(k) {
				cover = cover.Or(covered[smaller])
			}
		}
		if len(*members[k]) > enough {
			cover = s.keepPlain(k, *members[k], enough, cover)
			covered[k] = cover
		}
		s.keepRest(k, *members[k], enough, &cover)
	}
}

// keepRest keeps, or leaves to be sketched, the courses of a kind that run in some term without enough plain ones.
func (s *scope) keepRest(k kind, members []catalog.ID, enough int, cover *place.Terms) {
	broad, later := s.onlyInBroadPools(k), deferred{kind: k, enough: enough}
	for _, id := range members {
		switch {
		case s.courses[id].copies == 0 && s.replaced(id, cover) || !s.meter.Spend(4) || !s.plannable(id):
		case broad && s.canSketch(id):
			later.courses = append(later.courses, id)
		default:
			s.keep(id, enough)
		}
	}
	if len(later.courses) > 0 {
		s.deferred = append(s.deferred, later)
	}
}

func (s *scope) replaced(id catalog.ID, cover *place.Terms) bool {
	return s.kase.Catalog.Course(id).Length == 1 && s.opens.runs(id).Within(cover) && !s.taste.prefers(id)
}

// keepPlain keeps enough of the courses with no strings attached. It returns the terms in which any other course of the kind could be replaced.
func (s *scope) keepPlain(k kind, members []catalog.ID, enough int, cover place.Terms) place.Terms {
	var plain []catalog.ID
	for _, id := range members {
		if s.plain(id) {
			plain = append(plain, id)
		}
	}
	// A kind only ever loses plain members, so their number says whether an earlier round saw the same.
	round := plainRound{k, len(plain), enough, cover}
	if _, ok := s.covers[round]; !ok {
		s.covers[round] = s.keepBest(plain, enough, cover)
	}
	return s.covers[round]
}

// keepBest keeps the courses that suit the student best, until each term has enough of them. It adds those terms to cover.
func (s *scope) keepBest(courses []catalog.ID, enough int, cover place.Terms) place.Terms {
	if len(courses) < enough {
		return cover
	}
	ranked := make([]int64, len(courses))
	for i, id := range courses {
		ranked[i] = s.taste.distaste(id)<<32 | int64(id)
	}
	slices.Sort(ranked)
	var counts [catalog.MaxTerms]int32
	for _, key := range ranked {
		id := catalog.ID(uint32(key))
		runs := s.opens.runs(id)
		if runs.Within(&cover) || !s.plannable(id) {
			continue
		}
		s.keep(id, 1)
		for term := runs.Next(0); term != place.Never; term = runs.Next(term + 1) {
			if counts[term]++; int(counts[term]) >= enough {
				cover.Add(term)
			}
		}
	}
	return cover
}

type plainRound struct {
	kind

	plain, enough int
	cover         place.Terms
}

// plain reports whether taking a course can never stand in the way of anything.
func (s *scope) plain(id catalog.ID) bool {
	course := s.kase.Catalog.Course(id)
	return course.Prerequisites == nil && course.Corequisites == nil && len(course.StrictCorequisites) == 0 && s.unbound(id)
}

// unbound is like plain, but leaves requisites aside.
func (s *scope) unbound(id catalog.ID) bool {
	cat := s.kase.Catalog
	course := cat.Course(id)
	return len(course.NotAfter) == 0 && course.Length == 1 && !s.courses[id].singular && len(cat.Excludes(id)) == 0 && len(cat.Twins(id)) == 1
}

func (s *scope) rolesOf(k kind) func(yield func(*role) bool) {
	return func(yield func(*role) bool) {
		for c := k.class; c != 0; c = s.classes[c].parent {
			if !yield(s.classes[c].role) {
				return
			}
		}
		for _, r := range s.everything {
			if !yield(r) {
				return
			}
		}
	}
}

func (s *scope) countsCreditsOnly(k kind) bool {
	for r := range s.rolesOf(k) {
		if r.weight(2, k.retake) != 2 || r.leaf.AtMost() {
			return false
		}
	}
	return s.splittable
}

// enough is how many courses of a kind meet all its roles by themselves, and fill every term besides.
func (s *scope) enough(k kind) int {
	var most, claimed int64
	for r := range s.rolesOf(k) {
		weight := r.weight(k.credits, k.retake)
		switch {
		case weight == 0 || r.leaf.AtMost():
		case r.pool.Timing == plan.SameTerm:
			return catalog.MaxCourses
		case r.claims:
			claimed += ceilDiv(r.amount, weight)
		default:
			most = max(most, ceilDiv(r.amount, weight))
		}
	}
	filling := int64(s.kase.Request.MinCourses)
	if k.credits > 0 {
		filling = max(filling, ceilDiv(int64(s.kase.Request.MinCredits), k.credits))
	}
	return int(min(max(most, claimed)+filling*int64(s.floorTerms), catalog.MaxCourses))
}

func ceilDiv(a, b int64) int64 { return (a + b - 1) / b }

package app

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"termwise/internal/catalog"
	"termwise/internal/planner"
)

// Measured is a course with its metrics.
type Measured struct {
	*catalog.Course
	planner.CourseMetrics
}

// Column is something that measured courses can be sorted by.
type Column string

// The columns. Codes sort upwards, and the rest from the largest.
const (
	ByCode       Column = "code"
	ByBlocking   Column = "blocking"
	ByDelay      Column = "delay"
	ByCentrality Column = "centrality"
	ByComplexity Column = "complexity"
)

// Value is the course's figure in a column.
func (m Measured) Value(column Column) float64 {
	switch column {
	case ByBlocking:
		return float64(m.Blocking)
	case ByDelay:
		return float64(m.Delay)
	case ByCentrality:
		return m.Centrality
	}
	return m.Complexity
}

// Measurements are the metrics of a scope. Requests share them, so nothing may modify them.
type Measurements struct {
	Total planner.CourseMetrics
	// LongestChain counts the courses of the longest path.
	LongestChain int
	// Bottlenecks has the most complex courses first, and Sorted is in the order asked for.
	Bottlenecks, Sorted []Measured
}

// Measure works out the metrics of a scope's courses, with the requisites among them alone.
func (a *App) Measure(ctx context.Context, scope Scope, order Column) (Measurements, error) {
	ids, err := scope.Part.courses(scope.Catalog)
	if err != nil {
		return Measurements{}, err
	}
	if scope.Plan != nil {
		ids = append([]catalog.ID{}, scope.Plan.Layout.Courses()...)
	}
	if !slices.Contains([]Column{ByCode, ByBlocking, ByDelay, ByCentrality}, order) {
		order = ByComplexity
	}
	return promptly(ctx, a, "measure courses", func(context.Context) (Measurements, error) {
		if ids != nil {
			return rank(scope.Catalog, planner.MetricsOf(scope.Catalog, ids), order), nil
		}
		ranking, _ := scope.rankings.LoadOrStore(order, sync.OnceValue(func() Measurements { return rank(scope.Catalog, scope.metrics(), order) }))
		return ranking.(func() Measurements)(), nil
	})
}

func rank(cat *catalog.Catalog, metrics planner.Metrics, order Column) Measurements {
	m := Measurements{Total: metrics.Total, Bottlenecks: make([]Measured, len(metrics.Courses))}
	for i, id := range metrics.Courses {
		m.Bottlenecks[i], m.LongestChain = Measured{cat.Course(id), metrics.Each[i]}, max(m.LongestChain, metrics.Each[i].Delay)
	}
	sortMeasured(m.Bottlenecks, ByComplexity)
	if m.Sorted = m.Bottlenecks; order != ByComplexity {
		m.Sorted = slices.Clone(m.Bottlenecks)
		sortMeasured(m.Sorted, order)
	}
	return m
}

func sortMeasured(list []Measured, order Column) {
	slices.SortFunc(list, func(a, b Measured) int {
		if first, second := a.Value(order), b.Value(order); order != ByCode && first != second {
			return cmp.Compare(second, first)
		}
		return strings.Compare(a.Code, b.Code)
	})
}

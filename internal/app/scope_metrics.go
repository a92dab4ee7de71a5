package app

import (
	"cmp"
	"context"
	"slices"
	"strings"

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

// Measurements are the metrics of a scope.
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
	return promptly(ctx, a, "measure courses", func(context.Context) (Measurements, error) {
		var metrics planner.Metrics
		if ids == nil {
			metrics = scope.metrics()
		} else {
			metrics = planner.MetricsOf(scope.Catalog, ids)
		}
		m := Measurements{Total: metrics.Total, Bottlenecks: make([]Measured, len(metrics.Courses))}
		for i, id := range metrics.Courses {
			m.Bottlenecks[i], m.LongestChain = Measured{scope.Catalog.Course(id), metrics.Each[i]}, max(m.LongestChain, metrics.Each[i].Delay)
		}
		sortMeasured(m.Bottlenecks, ByComplexity)
		if m.Sorted = m.Bottlenecks; order != ByComplexity {
			m.Sorted = slices.Clone(m.Bottlenecks)
			sortMeasured(m.Sorted, order)
		}
		return m, nil
	})
}

func sortMeasured(list []Measured, order Column) {
	slices.SortFunc(list, func(a, b Measured) int {
		if first, second := a.Value(order), b.Value(order); order != ByCode && first != second {
			return cmp.Compare(second, first)
		}
		return strings.Compare(a.Code, b.Code)
	})
}

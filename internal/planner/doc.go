// Package planner answers questions about a catalog and about one student's way through it.
//
// [Check] finds a catalog's faults and layers, [MetricsOf] its bottlenecks, and [NewOrderings] the
// orders in which courses can be taken. [Generate] finds the best plan for a request. What a rule
// means is settled once, in package plan, and every answer here starts from that.
//
// The package does no I/O and never modifies its arguments. Equal inputs give equal output.
package planner

package plan

// FreeCodes marks the courses that are there only for their credits.
func (s *Schedule) FreeCodes() map[string]bool {
	free := map[string]bool{}
	for _, term := range s.Terms {
		for _, course := range term.Courses {
			free[course.Code] = course.Free
		}
	}
	return free
}

package plan

// CheckClaims is the part of [Layout.Certify] that judges requirements.
func (l *Layout) CheckClaims(claims []Claim) error { return l.checkClaims(claims) }

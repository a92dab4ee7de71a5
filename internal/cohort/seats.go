package cohort

import (
	"encoding/base64"
	"encoding/binary"
	"errors"

	"termwise/internal/catalog"
	"termwise/internal/planner"
)

// Seats are a plan's seats. They travel as a string of numbers, since one process reads those of every
// worker, and as JSON objects they would be most of its work.
type Seats []planner.Seat

// MarshalText writes each seat as varints, in base 64.
func (s Seats) MarshalText() ([]byte, error) {
	var data []byte
	for _, seat := range s {
		for _, number := range [...]int{int(seat.Course), seat.Term.Year, int(seat.Term.Season), int(seat.Kind), len(seat.Alternatives)} {
			data = binary.AppendUvarint(data, uint64(number))
		}
		for _, id := range seat.Alternatives {
			data = binary.AppendUvarint(data, uint64(id))
		}
	}
	return base64.StdEncoding.AppendEncode(nil, data), nil
}

// UnmarshalText reads what [Seats.MarshalText] writes.
func (s *Seats) UnmarshalText(text []byte) error {
	data, err := base64.StdEncoding.AppendDecode(nil, text)
	next := func() int {
		number, size := binary.Uvarint(data)
		if size <= 0 {
			err = errors.New("the seats are cut short")
		}
		data = data[max(size, 0):]
		return int(number)
	}
	for *s = nil; len(data) > 0 && err == nil; {
		seat := planner.Seat{Course: catalog.ID(next()), Term: catalog.Term{Year: next(), Season: catalog.Season(next())}, Kind: planner.SeatKind(next())}
		for left := next(); left > 0 && err == nil; left-- {
			seat.Alternatives = append(seat.Alternatives, catalog.ID(next()))
		}
		*s = append(*s, seat)
	}
	return err
}

package opt

import (
	"math"
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/tile"
	"github.com/codexgen/codexgen/internal/ir"
)

// The narrowest rows that fill their vectors well enough. A workgroup's rows are a multiple of theirs.
const (
	minWidth      = 32
	minGroupWidth = 16

	halfGroupWidth = minGroupWidth / 2 // unless it has no others
)

// splitRows finds how a kernel takes its gid apart, or a thread its number in
// a workgroup, and makes the digits the counters of loops. What depends only on
// the row is then computed once a row, tabulate finds what depends only on the
// column, and no thread divides.
//
// The lowest digits are the column. The row is the next, or else higher ones that
// some load in a loop does not depend on, so that rows can share it. All other digits
// make up the plane: a middle part, below the row's, and a part above.
func (k Kernel) splitRows() Kernel {
	if k.Arrangement == Grid || k.HasRows() {
		return k
	}
	live := k.Live(k.Device)
	width := k.findWidth(live)
	m := k.readNumeral(live, width)
	column := m.columnCut(width)
	if column == 0 {
		return k
	}
	s := &split{numeral: m, column: column, row: column, plane: len(m.cuts)}
	if k.Arrangement == Line {
		s.chooseRow(live)
	}
	return s.apply()
}

// findWidth returns the likeliest width of a row, or nil. The workgroup's size
// is the last choice: a kernel that has another only uses that to find its gid.
func (k Kernel) findWidth(live []*graph.Node) (width *graph.Node) {
	narrow := int64(0) // the widest of a workgroup's rows of which a vector holds several
	for _, n := range live {
		d := k.divisorOf(n)
		if d == nil || n.Args[0] != k.Column {
			continue
		}
		switch fixed, known := d.Int(); {
		case k.Arrangement == Groups:
			if known && n.Op != ir.And && 4 <= fixed && minGroupWidth%fixed == 0 {
				narrow = max(narrow, fixed)
			}
			if known && fixed > 0 && fixed%minGroupWidth == 0 && fixed < ir.MaxWorkgroup && (width == nil || d.Value < width.Value) {
				width = d
			}
		case known && fixed < minWidth, !hostComputes(d):
		case width == nil, width.Name == tile.Workgroup, known && width.Kind == graph.Const && closerToRow(d, width):
			width = d
		}
	}
	switch {
	case narrow == halfGroupWidth && width == nil:
		return k.By("a workgroup's rows fill half a vector", k.Int(halfGroupWidth))
	case narrow > 0:
		return k.Int(minGroupWidth)
	}
	return width
}

// closerToRow prefers the widest row that fits a table, and otherwise the narrowest.
func closerToRow(a, b *graph.Node) bool {
	if a.Value > tile.MaxTabled || b.Value > tile.MaxTabled {
		return a.Value < b.Value
	}
	return a.Value > b.Value
}

// columnCut returns the place of the cut above the column, or 0 if none will do.
func (m *numeral) columnCut(width *graph.Node) int {
	return max(0, slices.IndexFunc(m.cuts, func(c *cut) bool {
		if width != nil && width.Kind == graph.Const {
			return c.at == graph.Term{Factor: int32(width.Value)}
		}
		return m.Arrangement == Line && (c.at.Degree() > 0 || c.at.Factor >= minWidth)
	}))
}

// A split gives the digits from these places on to the plane's middle part, the row, and the plane's upper part.
type split struct {
	*numeral
	column, row, plane int
}

func (s *split) chooseRow(live []*graph.Node) {
	digits, columns := s.digitsOf(), s.below(s.cuts[s.column])
	var shared []uint // for each load that rows might share, the digits that it does not depend on
	for _, n := range live {
		if n.Kind == graph.Load && n.Depth() > s.Inner && digits(n)&columns != 0 {
			shared = append(shared, ^digits(n))
		}
	}
	sharers := func(digit int) (count int) {
		for _, free := range shared {
			count += int(free >> digit & 1)
		}
		return count
	}
	last := len(s.cuts)
	for digit := s.column + 1; digit < last && s.anyOrder(live); digit++ {
		if sharers(digit) > sharers(s.row) {
			s.row = digit
		}
	}
	switch s.plane = s.row + 1; {
	case sharers(s.row) > 0:
		for s.plane < last && sharers(s.plane) == sharers(s.row) {
			s.plane++
		}
	case s.plane < last && (slices.ContainsFunc(live, isRun) || radix(s.cuts[s.row], s.cuts[s.plane]).Degree() == 0):
		s.plane = last
	}
}

// anyOrder reports whether the order of the threads cannot matter, since each touches only its own words.
func (s *split) anyOrder(live []*graph.Node) bool {
	own := map[*graph.Buffer]graph.Sum{}
	return !slices.ContainsFunc(live, func(n *graph.Node) bool {
		if !n.IsAccess() || len(n.Args) == 1 {
			return false
		}
		index := graph.Algebra{}.Of(n.Args[0])
		if own[n.Buffer] == nil {
			own[n.Buffer] = index
		}
		return index.Plus(graph.Atom(s.Column), -1).Deps() != 0 || !slices.Equal(own[n.Buffer], index)
	})
}

// size returns the product of the radices between the cuts at two places.
func (s *split) size(from, to int) *graph.Node {
	return s.Build(graph.Sum{radix(s.cuts[from], s.cuts[to])}, nil)
}

func (s *split) apply() Kernel {
	k := s.Kernel
	k.Columns = s.size(0, s.column)
	lastColumn := int64(k.Columns.Range.Hi) - 1
	if k.Arrangement == Groups {
		k.Fire("a workgroup has rows")
		width, size := k.Columns, k.groupSize()
		k.Fits = k.Apply(ir.Eq, k.Apply(ir.Rem, size, width), k.Int(0))
		k.Rows = k.Apply(ir.Div, k.Apply(ir.Add, size, k.Int(lastColumn)), width)
		k.Row, k.Column = k.Axis(tile.Row, k.Outer, (ir.MaxWorkgroup-1)/(lastColumn+1)), k.Axis(tile.Column, k.Inner, lastColumn)
	} else {
		k.Fire("a dispatch has rows")
		k.Fits, k.Middle = k.Apply(ir.And, k.Fits, s.fits()), s.size(s.column, s.row)
		lastPlane, lastRow := int64(0), int64(math.MaxInt32/max(k.Columns.Range.Lo, 1))
		if s.plane < len(s.cuts) {
			k.Fire("a dispatch has planes")
			k.Rows = s.size(s.row, s.plane)
			lastPlane, lastRow = math.MaxInt32-1, max(int64(k.Rows.Range.Hi)-1, 1)
		}
		if s.row > s.column {
			k.Fire("a plane has a middle part")
			lastPlane = math.MaxInt32 - 1
		}
		k.axes(lastPlane, lastRow, max(lastColumn, 0))
	}
	values := map[*graph.Node]*graph.Node{}
	quotients, algebra := s.quotients(k), graph.Algebra{}
	for _, n := range k.Live(k.Device) {
		if span, ok := s.spans[n]; ok {
			value := quotients[span.from]
			if span.to != nil {
				taken := k.Apply(ir.Mul, quotients[span.to], k.Build(graph.Sum{radix(span.from, span.to)}, nil))
				value = k.Build(algebra.Of(k.Apply(ir.Sub, value, taken)), nil)
			}
			if value.Kind != graph.Const {
				value.Range = value.Range.Intersect(graph.Between(0, math.MaxInt32))
			}
			values[n] = value
		}
	}
	return k.rewrite(func(_ *graph.Rewriter, n *graph.Node) *graph.Node { return values[n] })
}

// fits returns the test that every radix is at least 1, and that their product does not wrap.
func (s *split) fits() *graph.Node {
	fits := s.Bool(true)
	for i := 1; i < len(s.cuts); i++ {
		radix, room := s.size(i-1, i), s.Apply(ir.Div, s.Int(math.MaxInt32), s.size(0, i-1))
		fits = s.Apply(ir.And, fits, s.Apply(ir.And, s.Apply(ir.Lt, s.Int(0), radix), s.Apply(ir.Le, radix, room)))
	}
	return fits
}

// quotients returns the number divided by each cut, in terms of the counters of k.
func (s *split) quotients(k Kernel) map[*cut]*graph.Node {
	middle, upper := k.Plane, k.Plane
	if s.row > s.column && s.plane < len(s.cuts) {
		upper, middle = k.Apply(ir.Div, k.Plane, k.Middle), k.Apply(ir.Rem, k.Plane, k.Middle)
	}
	parts := []struct {
		first int
		value *graph.Node
	}{{s.plane, upper}, {s.row, k.Row}, {s.column, middle}, {0, k.Column}}

	quotients, above := map[*cut]*graph.Node{}, len(s.cuts)
	for _, part := range parts {
		for i := part.first; i < above; i++ {
			q := k.Apply(ir.Div, part.value, s.size(part.first, i))
			if above < len(s.cuts) {
				q = k.Apply(ir.Add, k.Apply(ir.Mul, quotients[s.cuts[above]], s.size(i, above)), q)
			}
			quotients[s.cuts[i]] = q
		}
		above = part.first
	}
	return quotients
}

// groupSize returns the threads in a workgroup that has no axes.
func (k Kernel) groupSize() *graph.Node {
	return k.Word(tile.Workgroup, 0, ir.I32, graph.Between(1, ir.MaxWorkgroup))
}

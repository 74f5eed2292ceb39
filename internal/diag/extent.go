package diag

// An Extent is a [Pos] in lines and columns, which holds on to no text.
type Extent struct {
	Path               string
	Line, Column       int
	EndLine, EndColumn int
}

// Extent returns where p starts and ends, or zero if it is nowhere.
func (p Pos) Extent() Extent {
	if p.File == nil {
		return Extent{}
	}
	end := Pos{File: p.File, Start: max(p.Start, p.End)}
	return Extent{p.File.Path, p.Line(), p.Column(), end.Line(), end.Column()}
}

package scalar

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Go's compiler takes time and memory that grow with the square of a function's size, and its parser
// gives up on deep blocks. So a huge function leaves runs of its statements to closures, which are
// compiled apart. They are declared at its top, after the variables that more than one of them uses.

// The most that a block keeps to itself.
const (
	maxLines  = 3000
	maxHeight = 100 // of blocks inside one another
)

// size counts each of a line's conditions, since each is a branch.
func (l line) size() int { return 1 + strings.Count(l.text, "&&") }

// A stretch is some whole statements.
type stretch struct {
	lines        []line
	size, height int
	pinned       bool // it leaves the loop or gives the result of the function that it is in
}

func (s *stretch) add(more stretch) {
	s.lines = append(s.lines, more.lines...)
	s.size, s.height, s.pinned = s.size+more.size, max(s.height, more.height), s.pinned || more.pinned
}

// A cutter reads a function's lines, and cuts each block that is still too large once those inside it have been.
type cutter struct {
	*printer
	rest     []line
	closures [][]line
}

// cut returns the lines of a function's body, which are all text, in closures if need be.
func (p *printer) cut(body []line) []line {
	size, height := 0, 0
	for _, l := range body {
		size, height = size+l.size(), max(height, l.depth)
	}
	if size <= p.maxLines && height <= maxHeight {
		return body
	}
	c := &cutter{printer: p, rest: body}
	kept := c.block(1, nil, false).lines
	if c.closures == nil {
		return body
	}
	functions := append(c.closures, kept)
	return append(share(functions), slices.Concat(functions...)...)
}

// loopHead matches the name and the type of a loop's own variable.
var loopHead = regexp.MustCompile(`^for (\w+) := (?:range )?(\w+)\(`)

// block reads the statements at a depth. Turns are the variables of the loops around, each with its type.
func (c *cutter) block(depth int, turns [][]string, whole bool) (all stretch) {
	var statements []stretch
	for len(c.rest) > 0 && c.rest[0].depth == depth {
		statements = append(statements, c.statement(turns, whole))
		all.add(statements[len(statements)-1])
	}
	if whole || all.size <= c.maxLines && all.height <= maxHeight {
		return all
	}
	var kept, run stretch
	for _, s := range statements {
		if s.pinned || run.size+s.size > c.maxLines {
			kept.add(c.closure(run, turns))
			run = stretch{}
		}
		if s.pinned {
			kept.add(s)
		} else {
			run.add(s)
		}
	}
	kept.add(c.closure(run, turns))
	return kept
}

func (c *cutter) statement(turns [][]string, whole bool) (s stretch) {
	head := c.rest[0]
	loops := strings.HasPrefix(head.text, "for ")
	if match := loopHead.FindStringSubmatch(head.text); match != nil {
		turns = append(slices.Clip(turns), match[1:])
	}
	for {
		l := c.rest[0]
		c.rest = c.rest[1:]
		s.add(stretch{lines: []line{l}, size: l.size(), pinned: l.text == "break" || strings.HasPrefix(l.text, "return ")})
		if !strings.HasSuffix(l.text, "{") {
			return s
		}
		inner := c.block(l.depth+1, turns, whole || head.text == "{") // A loop's two versions are short, and have names of their own.
		inner.height, inner.pinned = inner.height+1, inner.pinned && !loops
		s.add(inner)
	}
}

// closure makes one of a run of statements, and returns its call. It reports whether the tile must end.
func (c *cutter) closure(run stretch, turns [][]string) stretch {
	if run.lines == nil {
		return run
	}
	name, depth := c.parts.Next("part"), run.lines[0].depth
	var params, args []string
	for _, turn := range turns {
		params, args = append(params, turn[0]+" "+turn[1]), append(args, turn[0])
	}
	lines, returns := []line{{depth: 1, text: name + " := func(" + strings.Join(params, ", ") + ") bool {"}}, false
	for _, l := range run.lines {
		if l.depth += 2 - depth; l.text == "return" {
			l.text, returns = "return true", true
		}
		lines = append(lines, l)
	}
	c.closures = append(c.closures, append(lines, line{depth: 2, text: "return false"}, line{depth: 1, text: "}"}))
	call := name + "(" + strings.Join(args, ", ") + ")"
	if !returns {
		return stretch{lines: []line{{depth: depth, text: call}}, size: 1}
	}
	return stretch{lines: []line{{depth: depth, text: "if " + call + " {"}, {depth: depth + 1, text: "return"}, {depth: depth, text: "}"}}, size: 3}
}

// share returns a declaration for each variable that two of the functions mention, and leaves an assignment in its place.
func share(functions [][]line) (declarations []line) {
	const several = -1
	users := map[string]int{}
	for i, lines := range functions {
		for _, l := range lines {
			for word := range strings.FieldsFuncSeq(l.text, func(r rune) bool {
				return r < unicode.MaxASCII && r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
			}) {
				if user, used := users[word]; !used {
					users[word] = i
				} else if user != i {
					users[word] = several
				}
			}
		}
	}
	for _, lines := range functions {
		for i, l := range lines {
			v := l.declares
			if v == nil || users[v.name] != several {
				continue
			}
			declarations = append(declarations, line{depth: 1, text: "var " + v.name + " " + v.typeName})
			value, given := strings.CutPrefix(l.text, v.name+" := ")
			if !given {
				value = "*new(" + v.typeName + ")"
			}
			lines[i].text = v.name + " = " + value
		}
	}
	return declarations
}

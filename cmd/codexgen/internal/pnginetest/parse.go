package pnginetest

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

var (
	blankPattern  = regexp.MustCompile(`\A(?:[ \t\r\n]+|;.*|#\|(?s:.*?)\|#)*`)
	wordPattern   = regexp.MustCompile(`\A[^ \t\r\n;()\[\]"]+`)
	symbolPattern = regexp.MustCompile(`\A[A-Za-z_][A-Za-z0-9_-]*\z`)
	numberPattern = regexp.MustCompile(`\A-?\d+(\.\d+)?(e-?\d+)?\z`)
)

// A parser holds the text that is yet to be read.
type parser struct{ rest string }

func parse(text string) ([]*Form, error) {
	if !utf8.ValidString(text) {
		return nil, errors.New("the text is not UTF-8")
	}
	var forms []*Form
	p := &parser{text}
	for p.skip(); p.rest != ""; p.skip() {
		form, err := p.form()
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", 1+strings.Count(strings.TrimSuffix(text, p.rest), "\n"), err)
		}
		forms = append(forms, form)
	}
	return forms, nil
}

func (p *parser) skip() { p.take(blankPattern) }

func (p *parser) take(pattern *regexp.Regexp) string {
	match := pattern.FindString(p.rest)
	p.rest = p.rest[len(match):]
	return match
}

func (p *parser) accept(token string) (found bool) {
	p.skip()
	p.rest, found = strings.CutPrefix(p.rest, token)
	return found
}

// form = "(" word { ":" word value | form } ")"
func (p *parser) form() (*Form, error) {
	if !p.accept("(") {
		return nil, fmt.Errorf("expected a form at %.10q", p.rest)
	}
	f := &Form{Head: p.take(wordPattern), Keys: map[string]any{}, Children: []*Form{}}
	for !p.accept(")") {
		if p.accept(":") {
			if err := p.key(f); err != nil {
				return nil, err
			}
			continue
		}
		child, err := p.form()
		if err != nil {
			return nil, err
		}
		f.Children = append(f.Children, child)
	}
	return f, nil
}

func (p *parser) key(f *Form) (err error) {
	key := p.take(wordPattern)
	if f.Keys[key] != nil {
		return fmt.Errorf("duplicate_key :%s", key)
	}
	f.Keys[key], err = p.value()
	return err
}

// value = raw string | "[" { value } "]" | number | symbol
func (p *parser) value() (any, error) {
	if p.accept(`"""`) {
		text, rest, closed := strings.Cut(p.rest, `"""`)
		if !closed {
			return nil, errors.New("a raw string never ends")
		}
		p.rest = rest
		return text, nil
	}
	if p.accept("[") {
		return p.items()
	}
	switch word := p.take(wordPattern); {
	case numberPattern.MatchString(word):
		return strconv.ParseFloat(word, 64)
	case symbolPattern.MatchString(word) && word != "true" && word != "false" && word != "nil":
		return Symbol(word), nil
	default:
		return nil, fmt.Errorf("%q is neither a number nor a symbol", word)
	}
}

func (p *parser) items() ([]any, error) {
	items := []any{}
	for !p.accept("]") {
		item, err := p.value()
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}

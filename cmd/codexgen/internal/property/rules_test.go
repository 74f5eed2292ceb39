package property

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/codexgen/codexgen/emitgo"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/testing/testenv"
	"github.com/codexgen/codexgen/lower"
)

// mostExplained is how many kernels may be drawn in search of a rule.
const mostExplained = 1500

// wideEvery is how many seeds there are to each that also gives a kernel of 64 bits.
const wideEvery = 8

// Explaining a kernel is cheap, and runs the verifiers. Only a few, which do all that any does, are built.
func TestEveryRuleAndOperationGivesTheSameBits(t *testing.T) {
	wanted, does := declaredRules(t), map[*trial][]string{}
	seen, explained := map[string]bool{}, []*trial(nil)
	for seed := *firstSeed; len(missing(wanted, seen)) > 0 || len(explained) < *count; seed++ {
		if seed == *firstSeed+max(mostExplained, *count) {
			t.Errorf("no kernel has these; testdata/kernels.grammar says how to add a trigger:\n%s", strings.Join(missing(wanted, seen), "\n"))
			break
		}
		drawn := drawFrom(t, seed, 1, narrow)
		if seed%wideEvery == 0 {
			drawn = append(drawn, drawFrom(t, seed, 1, wide)...)
		}
		for _, tr := range drawn {
			for feature, used := range explain(t, tr) {
				wanted[feature] = true
				if used {
					does[tr], seen[feature] = append(does[tr], feature), true
				}
			}
			explained = append(explained, tr)
		}
	}
	chosen := cover(explained, does)
	t.Logf("%d of %d kernels have all %d rules and operations", len(chosen), len(explained), len(seen))
	underGuard(t, chosen)
}

func missing(wanted, seen map[string]bool) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(wanted)), func(feature string) bool { return !wanted[feature] || seen[feature] })
}

// declaredRules returns the strings that the optimiser's source passes to Fire and By.
func declaredRules(t *testing.T) map[string]bool {
	names, err := filepath.Glob("../../../../emitgo/internal/cpu/*/*.go")
	testenv.Must(t, err)
	rules := map[string]bool{}
	for _, name := range names {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		testenv.Must(t, err)
		for n := range ast.Preorder(file) {
			if rule, ok := ruleOf(n); ok {
				rules[rule] = true
			}
		}
	}
	if len(rules) == 0 {
		t.Fatal("the optimiser's source is not where it was")
	}
	return rules
}

func ruleOf(n ast.Node) (rule string, ok bool) {
	call, ok := n.(*ast.CallExpr)
	if !ok {
		return "", false
	}
	if method, ok := call.Fun.(*ast.SelectorExpr); !ok || method.Sel.Name != "Fire" && method.Sel.Name != "By" {
		return "", false
	}
	literal, ok := call.Args[0].(*ast.BasicLit)
	if !ok {
		return "", false
	}
	rule, err := strconv.Unquote(literal.Value)
	return rule, err == nil
}

// explain returns the rules that fire for a trial, and for every operation of every target whether it has that.
func explain(t *testing.T, tr *trial) map[string]bool {
	features := map[string]bool{}
	program := &lower.Program{Chapters: []*ir.Chapter{tr.demo.Passes[len(tr.demo.Passes)-1].Entry.Chapter}}
	for _, form := range []string{"rules", "operations"} {
		if features["a thread that waits for another runs alone"] {
			break
		}
		text, err := emitgo.Explain(program, form)
		if err != nil {
			t.Errorf("seed %d breaks the optimiser: %v\n\n%s", tr.seed, err, tr.source)
			return nil
		}
		for line := range strings.Lines(text) {
			number, feature, _ := strings.Cut(strings.TrimSpace(line), " ")
			if times, err := strconv.Atoi(number); err == nil {
				features[feature] = times > 0
			}
		}
	}
	return features
}

// cover picks, again and again, the trial that adds the most for its length.
func cover(trials []*trial, does map[*trial][]string) (chosen []*trial) {
	covered := map[string]bool{}
	for {
		var best *trial
		most := 0.0
		for _, tr := range trials {
			does[tr] = slices.DeleteFunc(does[tr], func(feature string) bool { return covered[feature] })
			if gain := float64(len(does[tr])) / float64(len(tr.source)); gain > most {
				best, most = tr, gain
			}
		}
		if best == nil {
			return chosen
		}
		for _, feature := range does[best] {
			covered[feature] = true
		}
		chosen = append(chosen, best)
	}
}

package lower

import (
	"maps"
	"slices"
	"strings"
)

// A polynomial is an Integer as a sum of products of unknowns. Each unknown is a rune, and each
// key a product of them, in order; the empty key is the constant term. No factor is zero.
type polynomial map[string]int64

func number(n int64) polynomial { return polynomial{}.plus(polynomial{"": n}, 1) }

func unknown(x rune) polynomial { return polynomial{string(x): 1} }

// plus returns p plus factor times q.
func (p polynomial) plus(q polynomial, factor int64) polynomial {
	sum := make(polynomial, len(p)+len(q))
	maps.Copy(sum, p)
	for product, n := range q {
		if sum[product] += factor * n; sum[product] == 0 {
			delete(sum, product)
		}
	}
	return sum
}

func (p polynomial) times(q polynomial) polynomial {
	result := polynomial{}
	for a, m := range p {
		for b, n := range q {
			product := []rune(a + b)
			slices.Sort(product)
			result[string(product)] += m * n
		}
	}
	maps.DeleteFunc(result, func(_ string, n int64) bool { return n == 0 })
	return result
}

// split returns the polynomials for which p is factor times x, plus rest.
func (p polynomial) split(x rune) (factor, rest polynomial) {
	factor, rest = polynomial{}, polynomial{}
	for product, n := range p {
		if before, after, has := strings.Cut(product, string(x)); has {
			factor[before+after] = n
		} else {
			rest[product] = n
		}
	}
	return factor, rest
}

// constant returns the value of p if it has no unknown.
func (p polynomial) constant() (n int64, ok bool) {
	return p[""], len(p) == 0 || len(p) == 1 && p[""] != 0
}

// last returns the highest unknown of p for which is holds, or 0.
func (p polynomial) last(is func(rune) bool) (last rune) {
	for product := range p {
		for _, x := range product {
			if x > last && is(x) {
				last = x
			}
		}
	}
	return last
}

// small reports whether p is worth keeping: a product of two such is quick, and does not overflow.
func (p polynomial) small() bool {
	const terms, bytes, factor = 12, 16, 1 << 28
	for product, n := range p {
		if len(product) > bytes || n < -factor || factor < n {
			return false
		}
	}
	return len(p) <= terms
}

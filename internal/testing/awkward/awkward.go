// Package awkward writes chapters that strain WGSL's limits, for the tests that read their shaders and those that run them.
package awkward

import (
	"fmt"
	"strings"
)

// Kernel returns a chapter whose entry stores f of the given body.
func Kernel(body string) string {
	return `Chapter: K
  cites Gpu chapter DeviceEffect

Section: K

  g : Integer -> Integer
  g (x) = if x < 2 then x else g (x / 2)

  f : Integer -> Integer
  f (x) = ` + body + `

  h : Integer -> Integer
  h (x) = x * 3

  k : Integer, Integer -> [Device] Integer
  k (out) (gid) = device-store out gid (f gid)
`
}

// Repeat joins n copies of a format, numbered from 1.
func Repeat(n int, format string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i+1)
	}
	return b.String()
}

// NotFiniteTable is a chapter that stores all but the NaN, whose bits a GPU may change.
const NotFiniteTable = `Chapter: K
  cites Gpu chapter DeviceEffect

Section: K

  edges : List Real = [1.5, 1.0 / 0.0, 0.0 - 1.0 / 0.0, 0.0 / 0.0]

  k : Integer, Integer -> [Device] Integer
  k (out) (gid) = device-store-f32 out gid (list-at edges (if gid == 3 then 0 else gid))
`

// CallsBetweenArms returns a chain that cannot be grouped.
func CallsBetweenArms(n int) string {
	return Repeat(n, "let y%[1]d = h (x * %[1]d) in if x == %[1]d then y%[1]d + %[1]d else ") + "0"
}

// LongTable returns a chapter that reads a list of n elements all over, on each side of every 2047th, and outside it.
func LongTable(n int) string {
	var list strings.Builder
	for i := range n {
		fmt.Fprintf(&list, ", %d", i*7+1)
	}
	return Kernel(fmt.Sprintf("list-at long (if x < 100 then x / 3 * 2047 + int-rem x 3 - 1 else %d - (x - 100) * (x - 100))", n)) +
		"\n  long : List Integer = [" + list.String()[2:] + "]\n"
}

// ListOfRecords returns a chapter that reads a list of n records, with this Real in each, and outside it.
func ListOfRecords(n int, weight string) string {
	return Kernel("let row = list-at rows (x * 3 - 20) in if row.weight > 0.0 then row.count else -1") +
		"\n  Row = record { count : Integer, weight : Real }\n" +
		"\n  rows : List Row = [" + strings.TrimSuffix(Repeat(n, "Row { count = %d, weight = "+weight+" }, "), ", ") + "]\n"
}

// NestedRecords returns a chapter that passes and returns records n deep, each level of which has copies of the one below.
func NestedRecords(n, copies int) string {
	var b strings.Builder
	b.WriteString("\n  R0 = record { a : Integer, b : Integer }\n  make0 : Integer -> R0\n  make0 (x) = R0 { a = x, b = x * x }\n")
	for i := 1; i <= n; i++ {
		fields := strings.TrimSuffix(Repeat(copies, fmt.Sprintf("f%%d : R%d, ", i-1)), ", ")
		values := strings.TrimSuffix(Repeat(copies, fmt.Sprintf("f%%[1]d = make%d (x + %%[1]d), ", i-1)), ", ")
		fmt.Fprintf(&b, "  R%[1]d = record { %[2]s }\n  make%[1]d : Integer -> R%[1]d\n  make%[1]d (x) = R%[1]d { %[3]s }\n", i, fields, values)
	}
	return Kernel(fmt.Sprintf("let r = make%d x in r%s.a + r%s.b", n, strings.Repeat(".f1", n), strings.Repeat(fmt.Sprint(".f", copies), n))) + b.String()
}

// ChoicesBetweenArms is a long chain whose every test chooses between two tuples.
func ChoicesBetweenArms(n int) string {
	return Kernel(Repeat(n, "if sum (if x > 9 then (x, 1) else (2, x)) == %[1]d then x * %[1]d else ")+"0") +
		"\n  sum : (Integer, Integer) -> Integer\n  sum (pair) = let (a, b) = pair in a + b\n"
}

// Exchange is a chapter whose threads hand each other words of a buffer.
const Exchange = `Chapter: K
  cites Gpu chapter DeviceEffect

  k : Integer, Integer -> [Device] Integer
  k (out) (gid) = act
    a <- device-store out gid (gid * gid)
    b <- sync-threads
    x <- device-load out (199 - gid)
    c <- sync-threads
    device-store out gid (x + gid)
  end
`

// Roots is a chapter that takes the root of both zeros and of negative numbers.
const Roots = `Chapter: K
  cites Gpu chapter DeviceEffect
  cites Gpu chapter DeviceMath

  edges : List Real = [0.0, -0.0, -4.0, -0.001]

  k : Integer, Integer -> [Device] Integer
  k (out) (gid) = device-store-f32 out gid (real-sqrt (list-at edges gid))
`

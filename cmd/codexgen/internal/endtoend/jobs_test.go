package endtoend

import (
	"math"
	"math/rand/v2"
)

func channels(p int32) (r, g, b float32) {
	return float32(p & 255), float32(p >> 8 & 255), float32(p >> 16 & 255)
}

func pixel(r, g, b float32) int32 {
	level := func(v float32) int32 { return min(max(int32(v+0.5), 0), 255) }
	return level(r) | level(g)<<8 | level(b)<<16 | -1<<24
}

func photoJobs(width, height int) []job {
	const radius, parts = 4, 64
	n, random := width*height, rand.New(rand.NewPCG(1, 2))
	src, dst, bins, chunk := zeros(n), zeros(n), zeros(parts*256), (n+parts-1)/parts
	for i := range src {
		src[i] = random.Int32()
	}
	weights, weightWords := reals(2*radius+1, 0, 0.2)
	blur := func(dx, dy int) func() {
		return func() {
			for y := range height {
				for x := range width {
					var r, g, b float32
					for k, w := range weights {
						pr, pg, pb := channels(src[min(max(y+dy*(k-radius), 0), height-1)*width+min(max(x+dx*(k-radius), 0), width-1)])
						r, g, b = r+w*pr, g+w*pg, b+w*pb
					}
					dst[y*width+x] = pixel(r, g, b)
				}
			}
		}
	}
	args := map[string]any{
		"src": src, "dst": dst, "weights": weightWords, "bins": bins, "total": zeros(256),
		"width": width, "height": height, "radius": radius, "chunk": chunk, "n": n, "parts": parts, "low": 16.0, "gain": 1.2,
	}
	histogram := func() {
		for _, p := range src {
			bins[(77*(p&255)+150*(p>>8&255)+29*(p>>16&255))/256]++
		}
	}
	counts := map[string]any{"bins": src[:min(n, parts*256)], "total": zeros(256), "parts": parts}
	return []job{
		{entry: "Photo.blur-x", threads: line(n), args: args, loop: blur(1, 0)},
		{entry: "Photo.blur-y", threads: line(n), args: args, loop: blur(0, 1)},
		{entry: "Photo.tally", threads: line(n), args: args, loop: histogram},
		{entry: "Photo.histogram", threads: line(parts), args: args, loop: histogram},
		{entry: "Photo.merge", threads: line(256), args: counts, loop: func() {
			for part := range parts {
				for i, count := range bins[part*256:][:256] {
					dst[i] += count
				}
			}
		}},
		{entry: "Photo.levels", threads: line(n), args: args, loop: func() {
			for i, p := range src {
				r, g, b := channels(p)
				dst[i] = pixel((r-16)*1.2, (g-16)*1.2, (b-16)*1.2)
			}
		}},
	}
}

func reduceJobs(n, chunk int) []job {
	src, words := reals(n, -1, 1)
	dst, chunks, groups := make([]float32, n), (n+chunk-1)/chunk, (n+255)/256
	args := map[string]any{
		"src": words, "dst": zeros(n), "sums": zeros(max(chunks, groups)), "maxes": zeros(chunks), "offsets": realWords(max(chunks, groups)),
		"chunk": chunk, "n": n, "threads": chunks,
	}
	sumAndMax := func() {
		sum, most := float32(0), src[0]
		for _, x := range src {
			if sum += x; x > most {
				most = x
			}
		}
		dst[0], dst[1] = sum, most
	}
	scan := func() {
		sum := float32(0)
		for i, x := range src {
			sum += x
			dst[i] = sum
		}
	}
	return []job{
		{entry: "Reduce.chunked", threads: line(chunks), args: args, loop: sumAndMax},
		{entry: "Reduce.strided", threads: line(chunks), args: args, loop: sumAndMax},
		{entry: "Reduce.scan-chunks", threads: line(chunks), args: args, loop: scan},
		{entry: "Reduce.tree", threads: line(n), args: args, loop: func() {
			sum := float32(0)
			for _, x := range src {
				sum += x
			}
			dst[0] = sum
		}},
		{entry: "Reduce.scan-block", threads: line(n), args: args, loop: scan},
		{entry: "Reduce.add-offsets", threads: line(n), args: args, loop: func() {
			for i := range dst {
				dst[i] += src[i/256]
			}
		}},
	}
}

// halfJobs has rows of k halves. Its loops take the short cuts that are right for normal numbers.
func halfJobs(rows, k int) []job {
	n := rows * k
	x, words := reals(n, 1, 2)
	y, halves, packed, flipped := make([]float32, n), make([]uint16, n), zeros(n/2), zeros(n/2)
	for i, word := range words {
		halves[i] = uint16((word - 0x38000000) >> 13)
		packed[i/2] |= int32(halves[i]) << (i % 2 * 16)
	}
	widened := func(half uint16) float32 {
		return math.Float32frombits(uint32(half&0x8000)<<16 | uint32(half&0x7fff)<<13 + 0x38000000)
	}
	args := map[string]any{"x": words, "halves": packed, "y": zeros(n), "flipped": flipped, "k": k}
	return []job{
		{entry: "Halves.narrow", threads: line(n), args: args, loop: func() {
			for i, word := range words {
				halves[i] = uint16(word>>16&0x8000 | (word&0x7fffffff-0x38000000+0xfff+word>>13&1)>>13)
			}
		}},
		{entry: "Halves.widen", threads: line(n), args: args, loop: func() {
			for i, half := range halves {
				y[i] = widened(half)
			}
		}},
		{entry: "Halves.project", threads: line(rows), args: args, loop: func() {
			for row := range rows {
				sum := float32(0)
				for i, half := range halves[row*k:][:k] {
					sum += widened(half) * x[i]
				}
				y[row] = sum
			}
		}},
		{entry: "Halves.flip", threads: line(n / 2), args: args, loop: func() {
			for i, word := range packed {
				flipped[i] = word ^ -0x7fff8000
			}
		}},
	}
}

func optionJobs(n int) []job {
	const rate, vol, each = 0.03, 0.2, 64
	spot, spotWords := reals(n, 50, 150)
	strike, strikeWords := reals(n, 60, 140)
	years, yearWords := reals(n, 0.1, 2)
	out := make([]float32, n)
	args := map[string]any{
		"spot": spotWords, "strike": strikeWords, "years": yearWords, "call": zeros(n), "out": zeros(n),
		"rate": rate, "vol": vol, "seed": 7, "each": each, "s": 100.0, "k": 105.0, "drift": 0.01, "v": vol,
	}
	cdf := func(x float64) float64 { return math.Erfc(-x/math.Sqrt2) / 2 }
	return []job{
		{entry: "Options.black-scholes", threads: line(n), args: args, loop: func() {
			for i := range out {
				s, k, t := float64(spot[i]), float64(strike[i]), float64(years[i])
				v := vol * math.Sqrt(t)
				d := (math.Log(s/k) + (rate+vol*vol/2)*t) / v
				out[i] = float32(s*cdf(d) - k*math.Exp(-rate*t)*cdf(d-v))
			}
		}},
		{entry: "Options.monte-carlo", threads: line(n / each), args: args, loop: func() {
			random := rand.New(rand.NewPCG(7, 0))
			for i := range n / each {
				sum := 0.0
				for range each {
					sum += max(0, 100*math.Exp(0.01+vol*random.NormFloat64())-105)
				}
				out[i] = float32(sum)
			}
		}},
	}
}

// multiply fills y with rows of n. A column of b has its k numbers a step apart, and starts so far from the last.
func multiply(y, a, b []float32, n, k, step, apart int) {
	for i := range len(y) / n {
		for j := range n {
			sum, column := float32(0), b[j*apart:]
			for t, x := range a[i*k:][:k] {
				sum += x * column[t*step]
			}
			y[i*n+j] = sum
		}
	}
}

// layerJobs has the product of m by k and k by n numbers in each of its forms, and other layers of like sizes. K is a multiple of 4.
func layerJobs(m, n, k int) (jobs []job) {
	const cin, kw, heads, d = 3, 3, 2, 12
	a, aWords := reals(m*k, -1, 1)
	b, bWords := reals(k*n, -1, 2)
	y := make([]float32, m*n)
	product := func(step, apart int) func() {
		return func() { multiply(y, a, b, n, k, step, apart) }
	}
	args := map[string]any{"a": aWords, "b": bWords, "y": zeros(m * n), "m": m, "n": n, "k": k}
	grid, byRows, byColumns := [3]int{n, m, 1}, product(n, 1), product(1, k)
	jobs = []job{
		{entry: "Layers.product", threads: line(m*n + 9), args: args, loop: byRows},
		{entry: "Layers.by-column", threads: line(m * n), args: args, loop: byColumns},
		{entry: "Layers.by-fours", threads: line(m * n), args: args, loop: byColumns},
		{entry: "Layers.on-axes", threads: grid, workgroup: [3]int{8, 8, 1}, args: args, loop: byRows},
		{entry: "Layers.on-sixteens", threads: grid, workgroup: [3]int{16, 16, 1}, args: args, loop: byRows},
		{entry: "Layers.tiled", threads: grid, workgroup: [3]int{16, 16, 1}, args: args, loop: byRows},
		{entry: "Layers.tiled-small", threads: grid, workgroup: [3]int{8, 8, 1}, args: args, loop: byRows},
		{entry: "Layers.tiled-eights", threads: line((m + 7) / 8 * ((n + 7) / 8) * 64), workgroup: line(64), args: args, loop: byRows},
		{entry: "Layers.matvec", threads: line(m), args: args},
	}
	all := cin * m * n
	args = map[string]any{
		"x": realWords(all), "w": realWords(11 * cin * kw * kw), "g": realWords(n), "b": realWords(cin), "y": zeros(11 * m * n),
		"q": realWords(heads * m * d), "k": realWords(heads*m*d + 1), "v": realWords(heads*m*d + 2), "s": m, "d": d,
		"cin": cin, "h": m, "wd": n, "kw": kw, "oh": m / 2, "ow": n / 2, "stride": 2, "dim": n, "rows": cin * m, "cols": n, "n": all, "c": cin,
	}
	for _, other := range []struct {
		entry   string
		threads int
	}{
		{"direct", 11 * m * n}, {"flat", 11 * (m / 2) * (n / 2)}, {"folded", 11 * m * n}, {"depthwise", all}, {"pool", all / 4},
		{"rms", cin * m}, {"rms-each", all}, {"columns", n}, {"scatter-t", all}, {"grid-stride", 128}, {"bias-last", all}, {"attention", heads * m * d},
	} {
		jobs = append(jobs, job{entry: "Layers." + other.entry, threads: line(other.threads), args: args})
	}
	return jobs
}

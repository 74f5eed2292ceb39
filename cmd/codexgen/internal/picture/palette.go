package picture

import (
	"image"
	"math"
	"slices"
)

const paletteSize = 256

// An rgb is a colour, or the difference of two.
type rgb [3]int32

func pixelAt(frame *image.RGBA, i int) rgb {
	return rgb{int32(frame.Pix[4*i]), int32(frame.Pix[4*i+1]), int32(frame.Pix[4*i+2])}
}

func (c rgb) packed() int32   { return c[0]<<16 | c[1]<<8 | c[2] }
func (c rgb) minus(d rgb) rgb { return rgb{c[0] - d[0], c[1] - d[1], c[2] - d[2]} }
func (c rgb) dot(d rgb) int32 { return c[0]*d[0] + c[1]*d[1] + c[2]*d[2] }

// A sample is a colour that occurs, and how much it matters.
type sample struct {
	rgb
	weight int32
}

// takeCensus lists the colours of the frames. A colour weighs only the root of
// its count, so that a wide sky does not take the palette from small highlights.
func takeCensus(frames []*image.RGBA) (census []sample) {
	counts := make([]int32, 1<<24)
	for _, frame := range frames {
		for i := range len(frame.Pix) / 4 {
			counts[pixelAt(frame, i).packed()]++
		}
	}
	for i, count := range counts {
		if c := int32(i); count > 0 {
			census = append(census, sample{rgb{c >> 16, c >> 8 & 0xFF, c & 0xFF}, int32(math.Sqrt(float64(count)))})
		}
	}
	return census
}

// A cluster is samples that one colour of the palette stands for.
type cluster struct {
	samples []sample
	mean    rgb
	channel int   // the one in which they differ most
	spread  int64 // their squared error in that channel
}

func newCluster(samples []sample) cluster {
	cl := cluster{samples: samples}
	for channel := range cl.mean {
		var weight, sum, squares int64
		for _, s := range samples {
			w, level := int64(s.weight), int64(s.rgb[channel])
			weight, sum, squares = weight+w, sum+w*level, squares+w*level*level
		}
		mean := (sum + weight/2) / weight
		cl.mean[channel] = int32(mean)
		if spread := squares - 2*mean*sum + mean*mean*weight; spread > cl.spread {
			cl.channel, cl.spread = channel, spread
		}
	}
	return cl
}

// split cuts a cluster that has some spread in two, at its mean.
func (cl cluster) split() (low, high cluster) {
	edge := cl.mean[cl.channel]
	if !slices.ContainsFunc(cl.samples, func(s sample) bool { return s.rgb[cl.channel] < edge }) {
		edge++ // the mean was rounded down to the lowest level
	}
	below := 0
	for i, s := range cl.samples {
		if s.rgb[cl.channel] < edge {
			cl.samples[i], cl.samples[below] = cl.samples[below], s
			below++
		}
	}
	return newCluster(cl.samples[:below]), newCluster(cl.samples[below:])
}

type palette []rgb

// choosePalette splits the cluster with the most error until the palette is full
// or no error is left. It reorders the census.
func choosePalette(census []sample) (colours palette) {
	clusters := []cluster{newCluster(census)}
	for len(clusters) < min(paletteSize, len(census)) {
		worst := 0
		for i := range clusters {
			if clusters[i].spread > clusters[worst].spread {
				worst = i
			}
		}
		low, high := clusters[worst].split()
		clusters[worst] = low
		clusters = append(clusters, high)
	}
	for _, cl := range clusters {
		colours = append(colours, cl.mean)
	}
	return colours
}

func (p palette) nearest(c rgb) (index uint8) {
	least := int32(math.MaxInt32)
	for i := range p {
		r, g, b := c[0]-p[i][0], c[1]-p[i][1], c[2]-p[i][2]
		if distance := r*r + g*g + b*b; distance < least {
			index, least = uint8(i), distance
		}
	}
	return index
}

package pngine

import (
	"fmt"

	"github.com/codexgen/codexgen/emitwgsl/internal/sjon"
	"github.com/codexgen/codexgen/internal/raster"
)

// A document does not choose the size of its canvas, so both shaders work in
// the picture's own pixels and stretch those over it. They follow package raster.
const (
	clipFunction = `
fn clip(at: vec2<f32>) -> vec4<f32> {
  let unit = at / vec2<f32>(size);
  return vec4<f32>(unit.x * 2.0 - 1.0, 1.0 - unit.y * 2.0, 0.0, 1.0);
}
`

	pixelShader = `
struct Corner {
  @builtin(position) position: vec4<f32>,
  @location(0) at: vec2<f32>,
}

@group(0) @binding(0) var<storage, read> pixels: array<u32>;

@vertex
fn corner(@builtin(vertex_index) n: u32) -> Corner {
  let at = vec2<f32>(f32(n % 2), f32(n / 2)) * vec2<f32>(size);
  return Corner(clip(at), at);
}

@fragment
fn shade(c: Corner) -> @location(0) vec4<f32> {
  let pixel = min(vec2<i32>(c.at), size - 1);
  return vec4<f32>(unpack4x8unorm(pixels[pixel.y * size.x + pixel.x]).bgr, 1.0);
}
`

	spriteShader = `
struct Corner {
  @builtin(position) position: vec4<f32>,
  @location(0) at: vec2<f32>,
  @location(1) @interpolate(flat) sprite: vec4<i32>,
}

// Each is x, y, radius and shape, and colour. Lengths are in sixteenths of a pixel.
@group(0) @binding(0) var<storage, read> sprites: array<vec4<i32>>;

@vertex
fn corner(@builtin(vertex_index) n: u32, @builtin(instance_index) i: u32) -> Corner {
  let sprite = sprites[i];
  let centre = clamp(sprite.xy, vec2<i32>(-0x100000), vec2<i32>(0x100000));
  let side = vec2<i32>(i32(n % 2), i32(n / 2)) * 2 - 1;
  let edge = centre + side * (sprite.z & 0xffff);
  let at = vec2<f32>(clamp((edge + 7) >> vec2<u32>(4), vec2<i32>(0), size));
  return Corner(clip(at), at, sprite);
}

// Returns 1 - d^2 / r^2 in 4096ths, by long division so that nothing overflows.
fn inside(d: vec2<u32>, radius: u32) -> u32 {
  let reach = radius * radius;
  var rest = reach - min(reach, d.x * d.x);
  rest -= min(rest, d.y * d.y);
  var quotient = 0u;
  for (var bit = 0; bit < 12; bit++) {
    let fits = rest >= reach - rest;
    quotient = quotient * 2 + u32(fits);
    rest = rest * 2 - select(0u, reach, fits);
  }
  return quotient;
}

@fragment
fn shade(c: Corner) -> @location(0) vec4<f32> {
  var light = (vec3<u32>(u32(c.sprite.w)) >> vec3<u32>(16, 8, 0)) & vec3<u32>(255);
  if (c.sprite.z & 0x10000) != 0 {
    let d = abs(vec2<i32>(c.at) * 16 + 8 - c.sprite.xy);
    let root = inside(vec2<u32>(d), u32(c.sprite.z & 0xffff));
    light = (light * root * root + 0x800000) >> vec3<u32>(24);
  }
  return vec4<f32>(vec3<f32>(light) / 255.0, 0.0);
}
`
)

// addPicture adds the pass that draws: one quad of pixels, or a quad for each sprite.
func (p *program) addPicture() {
	show := p.demo.Show
	if show == nil {
		return
	}
	shader, reader := pixelShader, "fragment"
	target := sjon.New("target").Set("format", "preferred-canvas-format")
	draw := sjon.New("draw").Set("vertex-count", 4)
	if show.Sprites {
		shader, reader = spriteShader, "vertex"
		target.Add(sjon.New("blend").Add(sum("color"), sum("alpha")))
		draw.Set("instance-count", show.Buffer.Words/raster.SpriteWords)
	}
	stem := p.stem("pipeline", "show")
	module := p.addModule(stem, fmt.Sprintf("const size = vec2<i32>(%d, %d);\n", show.Width, show.Height)+clipFunction+shader)
	pipeline := p.addPipeline("render-pipeline", stem, renderBytes, []slot{{reader, readSlot.access}},
		stage("vertex", module, "corner"),
		stage("fragment", module, "shade").Add(target),
		sjon.New("primitive").Set("topology", "triangle-strip"))
	p.perform = append(p.perform, p.addPass("render-pass", "show", pipeline, []string{p.buffers[show.Buffer]}, canvas(show.Background), draw))
}

// sum returns half of a blend that adds to what is there.
func sum(head string) *sjon.Form {
	return sjon.New(head).Set("src-factor", "one").Set("dst-factor", "one").Set("operation", "add")
}

func canvas(background int32) *sjon.Form {
	channel := func(shift int) float32 { return float32(uint8(background>>shift)) / 255 }
	return sjon.New("color-attachment").Set("view", "context-current-texture").
		Set("clear-value", sjon.Vector(channel(16), channel(8), channel(0), 1)).
		Set("load-op", "clear").Set("store-op", "store")
}

package emitwgsl

import (
	"maps"
	"slices"
	"strings"

	"github.com/codexgen/codexgen/internal/namer"
)

// keywords holds WGSL's keywords and reserved words, and its commonest types.
var keywords = strings.Fields(`
	alias break case const const_assert continue continuing default diagnostic discard else enable
	false fn for if let loop override requires return struct switch true var while

	NULL Self abstract active alignas alignof as asm asm_fragment async attribute auto await become
	binding_array cast catch class co_await co_return co_yield coherent column_major common compile
	compile_fragment concept const_cast consteval constexpr constinit crate debugger decltype delete
	demote demote_to_helper do dynamic_cast enum explicit export extends extern external fallthrough
	filter final finally friend from fxgroup get goto groupshared highp impl implements import inline
	instanceof interface layout lowp macro macro_rules match mediump meta mod module move mut mutable
	namespace new nil noexcept noinline nointerpolation non_coherent noncoherent noperspective null
	nullptr of operator package packoffset partition pass patch pixelfragment precise precision
	premerge priv protected pub public readonly ref regardless register reinterpret_cast require
	resource restrict self set shared sizeof smooth snorm static static_assert static_cast std
	subroutine super target template this thread_local throw trait try type typedef typeid typename
	typeof union unless unorm unsafe unsized use using varying virtual volatile wgsl where with
	writeonly yield

	f32 i32 u32 bool bitcast array ptr`)

// prefixed holds the names to which the plug gives the prefix cdx_: the keywords, and some of WGSL's functions.
var prefixed = slices.Sorted(slices.Values(slices.Concat(keywords, strings.Fields(`
	sin cos tan sqrt abs min max floor ceil select arrayLength`))))

// substituted holds the words that pngine replaces by numbers before it reads a shader.
var substituted = []string{"PI", "TAU", "E"}

// nagaTypes holds the names of types and the like that naga reserves, though WGSL lets them be hidden.
var nagaTypes = strings.Fields(`
	f16 f64 i64 u64 handle atomic vec2 vec3 vec4 sampler sampler_comparison
	vec2i vec2u vec2f vec2h vec3i vec3u vec3f vec3h vec4i vec4u vec4f vec4h
	mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 mat4x4
	mat2x2f mat2x3f mat2x4f mat3x2f mat3x3f mat3x4f mat4x2f mat4x3f mat4x4f
	mat2x2h mat2x3h mat2x4h mat3x2h mat3x3h mat3x4h mat4x2h mat4x3h mat4x4h
	texture_1d texture_2d texture_2d_array texture_3d texture_cube texture_cube_array texture_multisampled_2d
	texture_storage_1d texture_storage_2d texture_storage_2d_array texture_storage_3d texture_depth_2d
	texture_depth_2d_array texture_depth_cube texture_depth_cube_array texture_depth_multisampled_2d`)

// relied holds the other names that generated code needs to keep their meaning.
// The rest of what WGSL predeclares may be hidden, so a chapter can have its own dot or step.
var relied = strings.Fields(`
	atan atan2 clamp exp2 sign storageBarrier unpack2x16float workgroupBarrier
	atomicAdd atomicCompareExchangeWeak atomicExchange atomicLoad atomicStore
	read_write storage uniform workgroup
	cx_gid cx_id cx_lid cx_wid cx_groups`)

// The scopes around every module and function, around the uniforms of an entry, and around the fields of a record.
var (
	universe       = namer.New(slices.Concat(prefixed, substituted, nagaTypes, relied, slices.Collect(maps.Keys(supportFuncs)))...)
	memberUniverse = namer.New(slices.Concat(prefixed, substituted, nagaTypes)...)
	fieldUniverse  = namer.New(slices.Concat(keywords, substituted, nagaTypes)...)
)

// Whatever can be is worked out per vertex, because a software renderer pays dearly for each pixel.

struct Globals {
    view_projection: mat4x4<f32>,
    unproject: mat4x4<f32>,
    sun_projection: mat4x4<f32>,
    // w: the width of an outline for each centimetre of distance.
    eye: vec4<f32>,
    to_sun: vec4<f32>,
    light: vec4<f32>,
    shade: vec4<f32>,
    zenith: vec4<f32>,
    // w: the distance at which the fog is thickest.
    horizon: vec4<f32>,
    // A warm light at xyz that reaches as far as w.
    hearth: vec4<f32>,
}

override SHADOWS: bool = true;

@group(0) @binding(0) var<uniform> globals: Globals;
@group(1) @binding(0) var shadow_map: texture_depth_2d;
@group(1) @binding(1) var shadow_sampler: sampler_comparison;

struct Shape {
    @location(0) position: vec3<f32>,
    @location(1) alpha: f32,
    @location(2) normal: vec3<f32>,
    // The w of the axes says how much it is a figure, unlit (or additive, if translucent), and a bubble.
    @location(3) x: vec4<f32>,
    @location(4) y: vec4<f32>,
    @location(5) z: vec4<f32>,
    @location(6) origin: vec3<f32>,
    @location(7) colour: vec4<f32>,
}

fn axes(shape: Shape) -> mat3x3<f32> {
    return mat3x3(shape.x.xyz, shape.y.xyz, shape.z.xyz);
}

fn squared_sizes(shape: Shape) -> vec3<f32> {
    return vec3(dot(shape.x.xyz, shape.x.xyz), dot(shape.y.xyz, shape.y.xyz), dot(shape.z.xyz, shape.z.xyz));
}

fn place(shape: Shape) -> vec3<f32> {
    return axes(shape) * shape.position + shape.origin;
}

fn normal_of(shape: Shape) -> vec3<f32> {
    return normalize(axes(shape) * (shape.normal / squared_sizes(shape)));
}

fn project(world: vec3<f32>) -> vec4<f32> {
    return globals.view_projection * vec4(world, 1.0);
}

fn fog_at(world: vec3<f32>) -> f32 {
    let depth = saturate((distance(world, globals.eye.xyz) - 1000.0) / globals.horizon.w);
    return depth * (2.0 - depth);
}

fn warmth_at(world: vec3<f32>) -> vec3<f32> {
    let near = saturate(1.0 - distance(world, globals.hearth.xyz) / globals.hearth.w);
    return vec3(1.0, 0.55, 0.1) * near * near;
}

fn in_shadow_map(world: vec3<f32>) -> vec3<f32> {
    return (globals.sun_projection * vec4(world, 1.0)).xyz * vec3(0.5, -0.5, 1.0) + vec3(0.5, 0.5, 0.0);
}

// Shadows fade out towards the edge of the map rather than stop at it.
fn sunlight(at: vec3<f32>) -> f32 {
    if !SHADOWS {
        return 1.0;
    }
    let off_centre = abs(at.xy - 0.5);
    let lit = textureSampleCompareLevel(shadow_map, shadow_sampler, at.xy, at.z);
    return max(lit, saturate(max(off_centre.x, off_centre.y) * 16.0 - 7.0));
}

@vertex
fn shadow_vertex(shape: Shape) -> @builtin(position) vec4<f32> {
    return globals.sun_projection * vec4(place(shape), 1.0);
}

struct Solid {
    @builtin(position) clip: vec4<f32>,
    // w: how squarely it faces the sun.
    @location(0) lit: vec4<f32>,
    // w: how much it is seen edge-on, if it takes a rim light.
    @location(1) shaded: vec4<f32>,
    // w: opacity.
    @location(2) shadow: vec4<f32>,
}

@vertex
fn solid_vertex(shape: Shape) -> Solid {
    let world = place(shape);
    let normal = normal_of(shape);
    let figure = shape.x.w;
    let unlit = shape.y.w;
    let fog = fog_at(world) * (0.9 - 0.5 * max(unlit, figure));
    let ambient = warmth_at(world) * (1.0 - 0.65 * figure) + normal.y * 0.06;
    let lit = mix(mix(globals.light.rgb, vec3(1.0), figure * 0.6) + ambient, vec3(1.0), unlit);
    let shaded = mix(globals.shade.rgb + figure * 0.1 + ambient, vec3(1.0), unlit);
    let edge_on = 1.0 - dot(normal, normalize(globals.eye.xyz - world));
    // Lifted off the surface, which would otherwise shadow itself.
    let probe = world + normal * 7.0 + globals.to_sun.xyz * 5.0;
    return Solid(
        project(world),
        vec4(mix(shape.colour.rgb * lit, globals.horizon.rgb, fog), dot(normal, globals.to_sun.xyz) + figure * 0.15),
        vec4(mix(shape.colour.rgb * shaded, globals.horizon.rgb, fog), (edge_on + normal.y * 0.15) * figure),
        vec4(in_shadow_map(probe), shape.colour.a),
    );
}

fn toon(solid: Solid, sun: f32) -> vec4<f32> {
    let bands = 0.6 * saturate(solid.lit.w * 25.0 - 1.0) + 0.4 * saturate(solid.lit.w * 25.0 - 11.0);
    let rim = saturate(solid.shaded.w * 14.0 - 9.5) * 0.17;
    return vec4(mix(solid.shaded.rgb, solid.lit.rgb, bands * sun) + rim, 1.0);
}

@fragment
fn solid_fragment(solid: Solid) -> @location(0) vec4<f32> {
    return toon(solid, sunlight(solid.shadow.xyz));
}

// The shadow map is too coarse for a face, and a figure that is always lit stands out.
@fragment
fn figure_fragment(solid: Solid) -> @location(0) vec4<f32> {
    return toon(solid, 1.0);
}

// Apart from `solid_fragment`, because a shader that may discard loses the early depth test.
@fragment
fn dithered_fragment(solid: Solid) -> @location(0) vec4<f32> {
    let pixel = vec2<u32>(solid.clip.xy);
    let mixed = pixel.x ^ pixel.y;
    let bayer = (mixed & 1u) * 8u + (pixel.y & 1u) * 4u + (mixed & 2u) + ((pixel.y & 2u) >> 1u);
    if solid.shadow.w * 16.0 < f32(bayer) + 0.5 {
        discard;
    }
    return toon(solid, 1.0);
}

struct Plain {
    @builtin(position) clip: vec4<f32>,
    @location(0) colour: vec4<f32>,
}

// An outline is the inside of a slightly larger copy.
@vertex
fn outline_vertex(shape: Shape) -> Plain {
    let width = clamp(distance(shape.origin, globals.eye.xyz) * globals.eye.w, 0.9, 3.6);
    let world = axes(shape) * (shape.position * (1.0 + width * inverseSqrt(squared_sizes(shape)))) + shape.origin;
    let ink = shape.colour.rgb * 0.12 + vec3(0.07, 0.04, 0.1);
    return Plain(project(world), vec4(mix(ink, globals.horizon.rgb, fog_at(world) * 0.4), 1.0));
}

@vertex
fn translucent_vertex(shape: Shape) -> Plain {
    let world = place(shape);
    let edge_on = 1.0 - abs(dot(normal_of(shape), normalize(globals.eye.xyz - world)));
    let alpha = saturate(shape.colour.a * shape.alpha * mix(1.0, 0.1 + edge_on * edge_on, shape.z.w));
    // A glow still covers a little, or it would vanish against snow.
    return Plain(project(world), vec4(shape.colour.rgb, 1.0 - 0.55 * shape.y.w) * alpha);
}

@fragment
fn plain_fragment(plain: Plain) -> @location(0) vec4<f32> {
    return plain.colour;
}

struct Ground {
    @builtin(position) clip: vec4<f32>,
    // w: fog.
    @location(0) colour: vec4<f32>,
    @location(1) shadow: vec3<f32>,
    @location(2) from_hearth: vec2<f32>,
}

@vertex
fn ground_vertex(@location(0) world: vec3<f32>, @location(1) colour: vec3<f32>) -> Ground {
    let from_hearth = (world.xz - globals.hearth.xz) / globals.hearth.w;
    return Ground(project(world), vec4(colour, fog_at(world)), in_shadow_map(world), from_hearth);
}

@fragment
fn ground_fragment(ground: Ground) -> @location(0) vec4<f32> {
    let near = saturate(1.0 - dot(ground.from_hearth, ground.from_hearth));
    let warmth = vec3(0.6, 0.36, 0.0) * near * near * near;
    let light = mix(globals.shade.rgb, globals.light.rgb, sunlight(ground.shadow)) + warmth;
    return vec4(mix(ground.colour.rgb * light, globals.horizon.rgb, ground.colour.w), 1.0);
}

struct Sky {
    @builtin(position) clip: vec4<f32>,
    @location(0) ray: vec3<f32>,
}

@vertex
fn sky_vertex(@builtin(vertex_index) corner: u32) -> Sky {
    let clip = vec4(f32(corner & 1u) * 4.0 - 1.0, f32(corner & 2u) * 2.0 - 1.0, 1.0, 1.0);
    let far = globals.unproject * clip;
    return Sky(clip, far.xyz / far.w - globals.eye.xyz);
}

@fragment
fn sky_fragment(sky: Sky) -> @location(0) vec4<f32> {
    let low = 1.0 - saturate(normalize(sky.ray).y * 2.2);
    return vec4(mix(globals.zenith.rgb, globals.horizon.rgb, low * low), 1.0);
}

// Stretches the picture over `area` of the window, and does nothing else.
//
// A window pixel shows the picture's pixels that fall in it. When enlarging that is exactly one, so
// edges stay hard. When shrinking it is their average, so that a one-pixel wall cannot drop out.

struct Area {
    corner: vec2<u32>,
    size: vec2<u32>,
}

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var<uniform> area: Area;

// One triangle that covers the window.
@vertex
fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4<f32> {
    return vec4(f32(corner & 1u) * 4.0 - 1.0, f32(corner >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn show(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    // Left of or above the area this wraps round, and so is outside too.
    let pixel = vec2<u32>(position.xy) - area.corner;
    if any(pixel >= area.size) {
        return vec4(0.0, 0.0, 0.0, 1.0);
    }
    let size = textureDimensions(picture);
    let first = pixel * size / area.size;
    let end = max((pixel + 1u) * size / area.size, first + 1u);
    var sum = vec3(0.0);
    for (var y = first.y; y < end.y; y++) {
        for (var x = first.x; x < end.x; x++) {
            sum += textureLoad(picture, vec2(x, y), 0).rgb;
        }
    }
    return vec4(sum / f32((end.x - first.x) * (end.y - first.y)), 1.0);
}

// Stretches the picture over `area` of the window, and does nothing else.
//
// Each pixel of the window shows exactly one of the picture, so edges stay hard. A picture that is
// larger than its area has been shrunk on the CPU already.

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
    return vec4(textureLoad(picture, pixel * textureDimensions(picture) / area.size, 0).rgb, 1.0);
}

//! The rules, written as plainly as possible: one pixel and one step at a time, in exact integers.

use pixelprobe::*;

/// Coordinates in these tests are multiples of an eighth.
fn eighths(vector: Vec2) -> [i128; 2] {
    [vector.x, vector.y].map(|value| (value * 8.0) as i128)
}

fn center(pixel: Point) -> [i128; 2] {
    [pixel.x, pixel.y].map(|value| i128::from(value) * 8 + 4)
}

/// Whether `shape` covers `pixel`, or `None` where that hangs on an irrational tie.
pub fn covers(shape: &Shape, pixel: Point) -> Option<bool> {
    Some(match shape {
        Shape::Rect(rect) => (rect.left..rect.right).contains(&pixel.x) && (rect.top..rect.bottom).contains(&pixel.y),
        Shape::Circle(circle) => in_ellipse(circle.center, Vec2::new(circle.radius, circle.radius), pixel),
        Shape::Ellipse(ellipse) => in_ellipse(ellipse.center, ellipse.radii, pixel),
        Shape::Triangle(triangle) => in_polygon(&triangle.corners, pixel),
        Shape::Polygon(polygon) => in_polygon(&polygon.corners, pixel),
        Shape::Line(line) => return on_line(line, pixel),
        Shape::Silhouette(silhouette) => silhouette.contains(pixel),
        Shape::Union(parts) => parts.iter().any(|part| covers(part, pixel) == Some(true)),
        other => panic!("no reference for {other:?}"),
    })
}

fn in_ellipse(middle: Vec2, radii: Vec2, pixel: Point) -> bool {
    let ([cx, cy], [rx, ry], [x, y]) = (eighths(middle), eighths(radii), center(pixel));
    let outside = ((x - cx) * ry).pow(2) + ((y - cy) * rx).pow(2) - (rx * ry).pow(2);
    rx > 0 && ry > 0 && (outside < 0 || outside == 0 && x < cx)
}

fn in_polygon(corners: &[Vec2], pixel: Point) -> bool {
    let [x, y] = center(pixel);
    let winding = corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&from, &to)| {
        let (from, to) = (eighths(from), eighths(to));
        let ([x0, y0], [x1, y1], turn) = if from[1] < to[1] { (from, to, 1) } else { (to, from, -1) };
        if (y0..y1).contains(&y) && (x - x0) * (y1 - y0) >= (y - y0) * (x1 - x0) { turn } else { 0 }
    });
    winding.sum::<i32>() != 0
}

fn on_line(line: &Line, pixel: Point) -> Option<bool> {
    let (run, offset) = (line.to - line.from, pixel - line.from);
    let [dx, dy, x, y] = [run.x, run.y, offset.x, offset.y].map(f64::from);
    let length = dx.hypot(dy);
    let [dx, dy] = if length == 0.0 { [1.0, 0.0] } else { [dx, dy] };
    let (along, aside) = ((x * dx + y * dy) / dx.hypot(dy), (x * dy - y * dx).abs());
    let excess = if line.width > 1.0 {
        (aside / dx.hypot(dy)).max(-along).max(along - length) - f64::from(line.width) / 2.0
    } else if Rect::new(line.from, (1, 1)).union(Rect::new(line.to, (1, 1))).contains(pixel) {
        aside / dx.abs().max(dy.abs()) - 0.5
    } else {
        1.0
    };
    (excess.abs() > 1e-9).then_some(excess < 0.0)
}

pub fn blend(color: Color, under: Color) -> Color {
    if color.a == 0 {
        return under;
    }
    let (above, below) = (u64::from(color.a) * 255, u64::from(under.a) * (255 - u64::from(color.a)));
    let nearest = |dividend: u64, divisor: u64| ((2 * dividend + divisor) / (2 * divisor)) as u8;
    let mix = |a: u8, b: u8| nearest(u64::from(a) * above + u64::from(b) * below, above + below);
    Color {
        r: mix(color.r, under.r),
        g: mix(color.g, under.g),
        b: mix(color.b, under.b),
        a: nearest(above + below, 255),
    }
}

pub fn painted(paint: Paint, under: Color) -> Color {
    match paint {
        Paint::Over(color) => blend(color, under),
        Paint::Replace(color) => color,
        Paint::Erase => Color::TRANSPARENT,
    }
}

pub fn pixels(body: &Silhouette) -> impl Iterator<Item = Point> {
    body.bounds().points().filter(|&point| body.contains(point))
}

pub fn strip(body: &Silhouette, side: Side) -> Vec<Point> {
    pixels(body).map(|point| point + side.step()).filter(|&point| !body.contains(point)).collect()
}

/// The steps of a motion, in order. Step `n` along an axis is due once the share `(n - head_start) / steps`
/// of the time has gone, and the horizontal step wins a tie.
pub fn steps(motion: Point, head_start: f64) -> Vec<Side> {
    let axis = |count: i32, sides: [Side; 2]| {
        (1..=count.abs())
            .map(move |n| ((f64::from(n) - head_start) / f64::from(count.abs()), sides[usize::from(count > 0)]))
    };
    let mut steps: Vec<_> =
        axis(motion.x, [Side::Left, Side::Right]).chain(axis(motion.y, [Side::Up, Side::Down])).collect();
    steps.sort_by(|a, b| a.0.total_cmp(&b.0));
    steps.into_iter().map(|(_, side)| side).collect()
}

/// Where a sweep stops, and the pixel that stops it.
pub fn sweep(frame: Rect, blocks: impl Fn(Point) -> bool, start: &Silhouette, motion: Point) -> (Point, Option<Point>) {
    let mut body = start.clone();
    for side in steps(motion, 0.5) {
        let strip = strip(&body, side);
        let beyond = |point: &&Point| match side {
            Side::Left => point.x < frame.left,
            Side::Right => point.x >= frame.right,
            Side::Up => point.y < frame.top,
            Side::Down => point.y >= frame.bottom,
        };
        if let Some(&pixel) = strip.iter().find(|&&point| blocks(point)).or(strip.iter().find(beyond)) {
            return (body.position(), Some(pixel));
        }
        body = body.at(body.position() + side.step());
    }
    (body.position(), None)
}

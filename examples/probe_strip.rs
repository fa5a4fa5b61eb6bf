//! The bare technique: draw, read the strip at the leading edge, print it, move on.
//! Nothing acts on what is read, so the box goes straight through the wall.

use pixelprobe::{Canvas, Color, Rect, Result, Side, Silhouette};

fn main() -> Result<()> {
    let mut canvas = Canvas::new((40, 12))?;
    let body = Silhouette::new(Rect::new((0, 0), (6, 4)))?;

    for x in 10..18 {
        let body = body.at((x, 3));
        canvas.clear(Color::BLACK);
        canvas.draw(Rect::new((20, 5), (1, 7)), Color::YELLOW);
        canvas.draw(&body, Color::GREEN);

        let strip = canvas.strip(&body, Side::Right);
        let sees_wall = strip.pixels.iter().any(|&(_, color)| color == Color::YELLOW);
        println!("{strip}{}", if sees_wall { "  <- the wall" } else { "" });
    }
    Ok(())
}

//! A colour as a soft brush leaves it at its edge.

use super::Color;

impl Color {
    /// How much of this colour `pixel` holds, if to within `slack` a channel it is nothing but this colour
    /// thinned: over `paper`, or else by its alpha.
    pub(crate) fn share_in(self, pixel: Self, paper: Option<Self>, slack: u8) -> Option<f32> {
        let Some(paper) = paper.filter(|_| pixel.is_solid()) else {
            // Programs that keep colours premultiplied lose their precision as alpha falls.
            return (pixel.a > 0 && self.gap(pixel) <= slack.max(255 / pixel.a)).then(|| f32::from(pixel.a) / 255.0);
        };
        let apart = |color: Self| {
            color.channels().into_iter().zip(paper.channels()).map(|(own, under)| i32::from(own) - i32::from(under))
        };
        let along: i32 = apart(self).zip(apart(pixel)).map(|(a, b)| a * b).sum();
        let share = (along as f32 / self.distance_squared(paper).max(1) as f32).clamp(0.0, 1.0);
        let blend = self.with_alpha((share * 255.0 + 0.5) as u8).over(paper);
        (pixel.opaque() != paper && blend.gap(pixel) <= slack).then_some(share)
    }
}

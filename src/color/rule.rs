//! Which colours are obstacles.

use smallvec::SmallVec;

use super::Color;

/// A test on a pixel's R, G and B. No rule matches a pixel whose alpha is under 128.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Rule {
    /// This colour. [`Canvas::snap`](crate::Canvas::snap) turns soft edges into it.
    Color(Color),
    /// Colours within `tolerance` of `color` in each channel, and never any others.
    Near {
        /// The middle of the range.
        color: Color,
        /// The largest difference that still matches.
        tolerance: u8,
    },
    /// Any colour that no other rule matches.
    Any,
}

impl Rule {
    /// Whether `pixel` passes the test.
    #[inline(always)]
    pub fn matches(self, pixel: Color) -> bool {
        pixel.is_solid()
            && match self {
                Self::Color(color) => color.opaque().word() == pixel.opaque().word(),
                Self::Near { color, tolerance } => color.gap(pixel) <= tolerance,
                Self::Any => true,
            }
    }

    /// The colour that it names, if any.
    pub fn color(self) -> Option<Color> {
        match self {
            Self::Color(color) | Self::Near { color, .. } => Some(color.opaque()),
            Self::Any => None,
        }
    }

    fn tolerance(self) -> u8 {
        match self {
            Self::Color(_) => 0,
            Self::Near { tolerance, .. } => tolerance,
            Self::Any => 255,
        }
    }

    /// The lowest and highest matching value of each channel.
    #[inline]
    pub(crate) fn range(self) -> [Color; 2] {
        let (middle, tolerance) = (self.color().unwrap_or_default().channels(), self.tolerance());
        let [r, g, b] = middle.map(|channel| channel.saturating_sub(tolerance));
        let lowest = Color { r, g, b, a: Color::SOLID_ALPHA };
        let [r, g, b] = middle.map(|channel| channel.saturating_add(tolerance));
        [lowest, Color::rgb(r, g, b)]
    }
}

impl From<Color> for Rule {
    fn from(color: Color) -> Self {
        Self::Color(color)
    }
}

/// The rules that a probe looks for. Calls that take one also take a colour, a rule, or an array of either.
///
/// ```
/// use pixelprobe::{Color, Palette, Rule};
///
/// let palette = Palette::from([Rule::Any, Color::RED.into()]).with_paper(Color::WHITE);
/// assert_eq!(palette.classify(Color::RED), Some(1));
/// assert_eq!(palette.classify(Color::BLUE), Some(0));
/// assert_eq!(palette.classify(Color::WHITE), None);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Palette {
    pub(crate) rules: SmallVec<Rule, 4>,
    pub(crate) paper: Option<Color>,
}

impl Palette {
    /// With a background colour, which is empty whatever the rules say.
    pub fn with_paper(self, paper: Color) -> Self {
        Self { paper: Some(paper.opaque()), ..self }
    }

    /// Whether a pixel is transparent or paper, so that no rule need be tried.
    #[inline(always)]
    pub(crate) fn is_empty_pixel(&self, pixel: Color) -> bool {
        !pixel.is_solid() || self.paper == Some(pixel.opaque())
    }

    /// The index of the rule that `pixel` belongs to. Of several that match, the nearest in colour
    /// wins, then the first; [`Rule::Any`] comes last.
    #[inline(always)]
    pub fn classify(&self, pixel: Color) -> Option<usize> {
        match self.rules[..] {
            _ if self.is_empty_pixel(pixel) => None,
            [only] => only.matches(pixel).then_some(0),
            _ => self.nearest(pixel),
        }
    }

    fn nearest(&self, pixel: Color) -> Option<usize> {
        let mut matching = self.rules.iter().enumerate().filter(|(_, rule)| rule.matches(pixel));
        let distance = |rule: &Rule| rule.color().map_or(u32::MAX, |color| color.distance_squared(pixel));
        let first = matching.next()?;
        Some(matching.fold(first, |best, next| if distance(next.1) < distance(best.1) { next } else { best }).0)
    }

    /// [`Self::classify`] for pixels that come in runs of one colour.
    pub(crate) fn classifier(&self) -> impl FnMut(Color) -> Option<usize> {
        let mut last = (Color::TRANSPARENT, None);
        move |pixel| {
            if pixel.word() != last.0.word() {
                last = (pixel, self.classify(pixel));
            }
            last.1
        }
    }
}

impl<R: Into<Rule>> FromIterator<R> for Palette {
    fn from_iter<I: IntoIterator<Item = R>>(rules: I) -> Self {
        Self { rules: rules.into_iter().map(Into::into).collect(), paper: None }
    }
}

impl<R: Into<Rule>, const N: usize> From<[R; N]> for Palette {
    fn from(rules: [R; N]) -> Self {
        rules.into_iter().collect()
    }
}

impl From<Rule> for Palette {
    fn from(rule: Rule) -> Self {
        [rule].into()
    }
}

impl From<Color> for Palette {
    fn from(color: Color) -> Self {
        [color].into()
    }
}

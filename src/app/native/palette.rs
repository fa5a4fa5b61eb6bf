//! Bringing a frame of a GIF down to 256 colours.

use std::cmp::Reverse;
use std::collections::HashMap;

use color_quant::NeuQuant;

use crate::base::Random;
use crate::color::Color;

/// One index is kept for the pixels that have not changed, so that no colour can ever be mistaken for it.
pub(super) const TRANSPARENT: u8 = u8::MAX;
const COLORS: usize = TRANSPARENT as usize;
/// How many of the commonest colours stay exact in a frame that has too many.
const EXACT: usize = 63;
/// The quantizer learns from this many pixels.
const SAMPLES: usize = 20_000;

/// The R, G and B of each index, and the index of each pixel. Up to 255 colours are exact.
pub(super) fn indexed(pixels: &[Color]) -> (Vec<u8>, Vec<u8>) {
    let runs = || pixels.chunk_by(|a, b| a.word() == b.word());
    let mut counts = HashMap::<u32, usize>::new();
    runs().filter(|run| run[0].a > 0).for_each(|run| *counts.entry(run[0].word()).or_default() += run.len());
    let mut colors: Vec<u32> = counts.keys().copied().collect();
    // Outlines and text are mostly black or white, and are few pixels however much they show.
    let is_ink = |word: &u32| [Color::BLACK.word(), Color::WHITE.word()].contains(word);
    colors.sort_by_cached_key(|word| (!is_ink(word), Reverse(counts[word]), *word));

    let (exact, rest) = colors.split_at(if colors.len() <= COLORS { colors.len() } else { EXACT });
    let mut palette: Vec<u8> = exact.iter().flat_map(|&word| bytemuck::cast::<_, Color>(word).channels()).collect();
    let mut index_of: HashMap<u32, u8> = exact.iter().copied().zip(0..=u8::MAX).collect();
    if !rest.is_empty() {
        let others: Vec<Color> =
            pixels.iter().copied().filter(|pixel| pixel.a > 0 && !index_of.contains_key(&pixel.word())).collect();
        let mut random = Random::new(0);
        let samples: Vec<Color> = (0..SAMPLES).map(|_| others[random.int(0..others.len() as i32) as usize]).collect();
        let quantizer = NeuQuant::new(1, COLORS - EXACT, bytemuck::cast_slice(&samples));
        palette.extend(quantizer.color_map_rgb());
        index_of.extend(rest.iter().map(|&word| (word, (EXACT + quantizer.index_of(bytemuck::bytes_of(&word))) as u8)));
    }
    palette.resize(3 * (COLORS + 1), 0);

    let mut indices = Vec::with_capacity(pixels.len());
    for run in runs() {
        indices.resize(indices.len() + run.len(), index_of.get(&run[0].word()).copied().unwrap_or(TRANSPARENT));
    }
    (palette, indices)
}

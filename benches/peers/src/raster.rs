//! Frames of shapes: Blend2D, vello_cpu and tiny-skia.

use std::sync::Arc;

use pixelprobe::{Canvas, Point};
use vello_cpu::color::AlphaColor;
use vello_cpu::kurbo::{self, Affine, BezPath, Shape};
use vello_cpu::peniko::{ImageQuality, ImageSampler};
use vello_cpu::{Image, ImageSource, Pixmap, PixmapMut, RenderContext, RenderSettings, Resources};

use crate::blend2d::Blend2d;
use crate::shared::drawing::{FRAME, Figure, Item, Work};
use crate::shared::race::{Runner, race};
use crate::{Report, thread_counts};

pub fn run(report: &mut Report) {
    let (blend2d, blank) = (Blend2d::load(), || vec![0; FRAME.area() as usize * 4]);
    for work in &Work::all() {
        let (mask, sprite) = (blend2d.mask(&work.sprite), blend2d.picture(work.sprite.size(), work.sprite_bytes()));
        let (mut canvas, skia, mut skia_frame) = (Canvas::new(FRAME).unwrap(), work.tiny_skia(), blank());
        let counts = || [0].into_iter().chain(thread_counts());
        let mut contexts: Vec<_> = counts().map(|threads| blend2d.context(FRAME, threads)).collect();
        let mut vellos: Vec<_> = counts().map(|threads| (vello(work, threads), blank())).collect();

        let mut runners =
            vec![Runner::new("ours", || work.draw(&mut canvas)), Runner::new("tiny-skia", || skia(&mut skia_frame))];
        runners.extend(vellos.iter_mut().map(|(draw, frame)| Runner::new("vello_cpu", || draw(frame))));
        runners.extend(contexts.iter_mut().map(|context| {
            Runner::new("Blend2D", || {
                context.draw_frame(|context| {
                    for &Item { at, color, corners, circle } in &work.items {
                        match work.figure {
                            Figure::Rect => context.square(at, work.side, color),
                            Figure::Circle => context.stamp(at, &mask, color),
                            Figure::MixedCircle => context.circle(circle, color),
                            Figure::Triangle => context.triangle(corners, color),
                            Figure::Sprite => context.blit(at, &sprite),
                        }
                    }
                })
            })
        }));
        let times = race(runners);

        work.assert_agrees(&canvas, "tiny-skia", &skia_frame);
        vellos.iter().for_each(|(_, frame)| work.assert_agrees(&canvas, "vello_cpu", frame));
        contexts.iter().for_each(|context| work.assert_agrees(&canvas, "Blend2D", &context.frame.bytes));
        report(&work.name, times);
    }
}

/// Anti-aliasing is off, and paths are built before the timing starts.
fn vello(work: &Work, workers: usize) -> impl FnMut(&mut [u8]) {
    let (width, height, side) = (FRAME.width as u16, FRAME.height as u16, f64::from(work.side));
    let settings = RenderSettings { num_threads: workers as u16, ..Default::default() };
    let (mut context, mut resources) = (RenderContext::new_with(width, height, settings), Resources::new());

    let point = |at: Point| kurbo::Point::new(at.x.into(), at.y.into());
    let square = move |at| kurbo::Rect::from_origin_size(point(at), (side, side));
    let path = |item: &Item| match work.figure {
        Figure::Circle | Figure::MixedCircle => {
            let pixelprobe::Circle { center, radius } = item.circle;
            kurbo::Circle::new((center.x, center.y), radius.into()).to_path(0.1)
        }
        _ => kurbo::Triangle::new(point(item.corners[0]), point(item.corners[1]), point(item.corners[2])).to_path(0.1),
    };
    let paths: Vec<BezPath> = work.items.iter().map(path).collect();
    let mut pixmap = Pixmap::new(work.side as u16, work.side as u16);
    pixmap.data_as_u8_slice_mut().copy_from_slice(&work.sprite_bytes());
    let sampler = ImageSampler::default().with_quality(ImageQuality::Low);
    let sprite = Image { image: ImageSource::Pixmap(Arc::new(pixmap)), sampler };

    move |frame| {
        context.reset();
        context.set_paint(AlphaColor::from_rgb8(0, 0, 0));
        context.fill_rect(&kurbo::Rect::new(0.0, 0.0, width.into(), height.into()));
        context.set_aliasing_threshold((!matches!(work.figure, Figure::Rect | Figure::Sprite)).then_some(128));
        for (&Item { at, color, .. }, path) in work.items.iter().zip(&paths) {
            if work.figure == Figure::Sprite {
                context.set_paint(sprite.clone());
                context.set_paint_transform(Affine::translate(point(at).to_vec2()));
            } else {
                context.set_paint(AlphaColor::from_rgba8(color.r, color.g, color.b, color.a));
            }
            match work.figure {
                Figure::Rect | Figure::Sprite => context.fill_rect(&square(at)),
                _ => context.fill_path(path),
            }
        }
        context.flush();
        context.render_with(PixmapMut::new(width, height, frame).unwrap(), &mut resources, Default::default());
    }
}

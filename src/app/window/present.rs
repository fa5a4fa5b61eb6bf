//! Getting a picture onto the screen: through `pixels` and our shader, or without a GPU through `softbuffer`.

use std::num::NonZeroU32;
use std::sync::Arc;

use pixels::{Pixels, SurfaceTexture, wgpu};
use winit::window::Window;

use super::stretch::stretch;
use crate::app::screen::Projection;
use crate::{Canvas, Color, Error, Rect, Result, Size};

pub(super) enum Presenter {
    Gpu(Box<Gpu>),
    Software(softbuffer::Surface<Arc<Window>, Arc<Window>>),
}

pub(super) fn failure(cause: impl ToString) -> Error {
    Error::Window(cause.to_string())
}

impl Presenter {
    pub fn new(window: &Arc<Window>) -> Result<Self> {
        if let Ok(pixels) = Pixels::new(1, 1, SurfaceTexture::new(1, 1, window.clone())) {
            return Ok(Self::Gpu(Box::new(Gpu::new(pixels))));
        }
        let context = softbuffer::Context::new(window.clone()).map_err(failure)?;
        softbuffer::Surface::new(&context, window.clone()).map(Self::Software).map_err(failure)
    }

    /// Shows `picture` over `area` of a window that is `size` now, which must not be empty.
    pub fn present(&mut self, picture: &Canvas, area: Rect, size: Size) -> Result<()> {
        let surface = match self {
            Self::Gpu(gpu) => return gpu.present(picture, area, size).map_err(failure),
            Self::Software(surface) => surface,
        };
        let [width, height] =
            [size.width, size.height].map(|side| NonZeroU32::new(side as u32).unwrap_or(NonZeroU32::MIN));
        surface.resize(width, height).map_err(failure)?;
        let mut buffer = surface.buffer_mut().map_err(failure)?;
        let packed = |Color { r, g, b, .. }| u32::from_be_bytes([0, r, g, b]);
        stretch(picture, Projection { world: picture.bounds(), screen: area }, size, &mut buffer, packed);
        buffer.present().map_err(failure)
    }
}

pub(super) struct Gpu {
    pixels: Pixels<'static>,
    pipeline: wgpu::RenderPipeline,
    area: wgpu::Buffer,
    /// The sizes of the picture and the window that `pixels` was last told.
    sizes: [Size; 2],
}

impl Gpu {
    fn new(pixels: Pixels<'static>) -> Self {
        let device = pixels.device();
        let module = &device.create_shader_module(wgpu::include_wgsl!("../../../shaders/present.wgsl"));
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("present"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(pixels.render_texture_format().into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let area = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("area"),
            size: 16,
            usage,
            mapped_at_creation: false,
        });
        Self { pixels, pipeline, area, sizes: Default::default() }
    }

    fn present(&mut self, picture: &Canvas, area: Rect, window: Size) -> Result<(), pixels::Error> {
        if self.sizes[0] != picture.size() {
            self.pixels.resize_buffer(picture.size().width as u32, picture.size().height as u32)?;
        }
        // `pixels` retries for ever on a surface whose size is out of date.
        if self.sizes[1] != window {
            self.pixels.resize_surface(window.width as u32, window.height as u32)?;
        }
        self.sizes = [picture.size(), window];
        self.pixels.frame_mut().copy_from_slice(&picture.bytes());
        self.pixels.render_with(|encoder, view, context| {
            context.queue.write_buffer(
                &self.area,
                0,
                bytemuck::bytes_of(&[area.left, area.top, area.width(), area.height()]),
            );
            let texture = context.texture.create_view(&Default::default());
            let bindings = context.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &self.pipeline.get_bind_group_layout(0),
                entries: &[
                    wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&texture) },
                    wgpu::BindGroupEntry { binding: 1, resource: self.area.as_entire_binding() },
                ],
            });
            let target = wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            };
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(target)],
                ..Default::default()
            });
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(0, &bindings, &[]);
            pass.draw(0..3, 0..1);
            Ok(())
        })
    }
}

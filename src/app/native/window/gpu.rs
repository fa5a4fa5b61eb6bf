//! Showing a picture through `pixels` and our shader.

use std::sync::Arc;

use pixels::{Pixels, SurfaceTexture, wgpu};
use winit::window::Window;

use crate::base::{Rect, Size};
use crate::raster::Canvas;

pub(super) struct Gpu {
    pixels: Pixels<'static>,
    pipeline: wgpu::RenderPipeline,
    area: wgpu::Buffer,
    /// The sizes of the picture and the window that `pixels` was last told.
    sizes: [Size; 2],
}

impl Gpu {
    pub fn new(window: Arc<Window>) -> Result<Self, pixels::Error> {
        let pixels = Pixels::new(1, 1, SurfaceTexture::new(1, 1, window))?;
        let device = pixels.device();
        let module = &device.create_shader_module(wgpu::include_wgsl!("../../../../shaders/present.wgsl"));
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
        Ok(Self { pixels, pipeline, area, sizes: Default::default() })
    }

    /// The window must have that size until this returns, or `pixels` retries for ever.
    pub fn present(&mut self, picture: &Canvas, area: Rect, window: Size) -> Result<(), pixels::Error> {
        if self.sizes[0] != picture.size() {
            self.pixels.resize_buffer(picture.size().width as u32, picture.size().height as u32)?;
        }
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

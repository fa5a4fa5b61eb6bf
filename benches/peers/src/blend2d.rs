//! As much of Blend2D's C interface as the benchmarks need.

use std::ffi::c_void;
use std::ptr::null;

use libloading::Library;
use pixelprobe::{Circle, Color, Point, Rect, Size, Sprite};

/// Every Blend2D object is this much opaque memory.
#[derive(Default)]
#[repr(C, align(16))]
struct Object([u64; 2]);

pub struct Image {
    object: Object,
    /// The pixels that the object points into, in the order of bytes that the other renderers use.
    pub bytes: Vec<u8>,
}

const PREMULTIPLIED: u32 = 1;
const ALPHA_ONLY: u32 = 3;
const READ_WRITE: u32 = 3;
const CIRCLE: u32 = 5;
const TRIANGLE: u32 = 12;
const SYNC: u32 = 0x8000_0000;

type Target = *mut Object;

macro_rules! interface {
    ($($field:ident = $symbol:ident($($parameter:ty),*);)+) => {
        pub struct Blend2d {
            $($field: unsafe extern "C" fn($($parameter),*) -> u32,)+
            _library: Library,
        }

        impl Blend2d {
            pub fn load() -> Self {
                // SAFETY: the signatures are those in the headers of the version that `run` builds.
                unsafe {
                    let library = Library::new(crate::vendor().join("blend2d-build/libblend2d.so")).unwrap();
                    Self { $($field: *library.get(stringify!($symbol).as_bytes()).unwrap(),)+ _library: library }
                }
            }
        }
    };
}

interface! {
    image = blImageInitAsFromData(Target, i32, i32, u32, *mut u8, isize, u32, *const c_void, *const c_void);
    begin = blContextInitAs(Target, Target, &[u32; 8]);
    destroy = blContextDestroy(Target);
    flush = blContextFlush(Target, u32);
    fill_all = blContextFillAllRgba32(Target, u32);
    fill_rect = blContextFillRectIRgba32(Target, &[i32; 4], u32);
    fill_geometry = blContextFillGeometryRgba32(Target, u32, &[[f64; 2]; 3], u32);
    fill_mask = blContextFillMaskIRgba32(Target, &[i32; 2], &Object, *const c_void, u32);
    blit = blContextBlitImageI(Target, &[i32; 2], &Object, *const c_void);
}

/// Calls a function of the interface, which must succeed.
macro_rules! call {
    ($function:expr, $($argument:expr),+) => {
        // SAFETY: every object has been initialised, and lives until the frame is flushed.
        assert_eq!(unsafe { ($function)($($argument),+) }, 0)
    };
}

impl Blend2d {
    fn wrap(&self, size: Size, format: u32, mut bytes: Vec<u8>) -> Image {
        let (mut object, stride) = (Object::default(), bytes.len() as isize / size.height as isize);
        call!(
            self.image,
            &mut object,
            size.width,
            size.height,
            format,
            bytes.as_mut_ptr(),
            stride,
            READ_WRITE,
            null(),
            null()
        );
        Image { object, bytes }
    }

    pub fn picture(&self, size: Size, bytes: Vec<u8>) -> Image {
        self.wrap(size, PREMULTIPLIED, bytes)
    }

    pub fn mask(&self, sprite: &Sprite) -> Image {
        let alphas = Rect::from(sprite.size()).points().map(|at| sprite.pixel(at).a).collect();
        self.wrap(sprite.size(), ALPHA_ONLY, alphas)
    }

    /// With 0 threads it draws at once, and with more it queues the draws and shares them out.
    pub fn context(&self, size: Size, threads: usize) -> Context<'_> {
        let (mut object, mut frame) = (Object::default(), self.picture(size, vec![0; size.area() as usize * 4]));
        call!(self.begin, &mut object, &mut frame.object, &[0, threads as u32, 0, 0, 0, 0, 0, 0]);
        Context { api: self, object, frame }
    }
}

pub struct Context<'a> {
    api: &'a Blend2d,
    object: Object,
    pub frame: Image,
}

fn word(color: Color) -> u32 {
    u32::from_le_bytes(color.into())
}

impl Context<'_> {
    pub fn draw_frame(&mut self, draws: impl FnOnce(&mut Self)) {
        call!(self.api.fill_all, &mut self.object, word(Color::BLACK));
        draws(self);
        call!(self.api.flush, &mut self.object, SYNC);
    }

    pub fn square(&mut self, at: Point, side: i32, color: Color) {
        call!(self.api.fill_rect, &mut self.object, &[at.x, at.y, side, side], word(color));
    }

    pub fn triangle(&mut self, corners: [Point; 3], color: Color) {
        let corners = corners.map(|corner| [corner.x.into(), corner.y.into()]);
        call!(self.api.fill_geometry, &mut self.object, TRIANGLE, &corners, word(color));
    }

    pub fn circle(&mut self, Circle { center, radius }: Circle, color: Color) {
        let numbers = [[center.x.into(), center.y.into()], [radius.into(), 0.0], [0.0; 2]];
        call!(self.api.fill_geometry, &mut self.object, CIRCLE, &numbers, word(color));
    }

    pub fn stamp(&mut self, at: Point, mask: &Image, color: Color) {
        call!(self.api.fill_mask, &mut self.object, &[at.x, at.y], &mask.object, null(), word(color));
    }

    pub fn blit(&mut self, at: Point, picture: &Image) {
        call!(self.api.blit, &mut self.object, &[at.x, at.y], &picture.object, null());
    }
}

impl Drop for Context<'_> {
    fn drop(&mut self) {
        call!(self.api.destroy, &mut self.object);
    }
}

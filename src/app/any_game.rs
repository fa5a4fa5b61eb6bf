//! A game whose type is chosen at run time.

use std::any::Any;
use std::path::PathBuf;

use super::{Game, Tick};
use crate::base::Result;
use crate::raster::Canvas;
use crate::world::World;

/// Any [`Game`] behind one type, for a program that offers several.
pub struct AnyGame(Box<dyn Erased>);

/// A page has one thread, and must take any game that a window does.
#[cfg(target_family = "wasm")]
pub trait Shareable: Any {}
#[cfg(target_family = "wasm")]
impl<T: Any> Shareable for T {}
#[cfg(not(target_family = "wasm"))]
pub trait Shareable: Any + Send + Sync {}
#[cfg(not(target_family = "wasm"))]
impl<T: Any + Send + Sync> Shareable for T {}

impl AnyGame {
    /// Wraps a game. It must be `'static`, and except in a browser `Send` and `Sync`.
    pub fn new(game: impl Game + Shareable) -> Self {
        Self(Box::new(game))
    }

    /// The game inside, if it is a `G`.
    pub fn downcast_ref<G: Game + 'static>(&self) -> Option<&G> {
        (&*self.0 as &dyn Any).downcast_ref()
    }

    /// The same, to change it.
    pub fn downcast_mut<G: Game + 'static>(&mut self) -> Option<&mut G> {
        (&mut *self.0 as &mut dyn Any).downcast_mut()
    }
}

impl Clone for AnyGame {
    fn clone(&self) -> Self {
        Self(self.0.boxed_clone())
    }
}

impl std::fmt::Debug for AnyGame {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("AnyGame").field("world", Game::world(self)).finish_non_exhaustive()
    }
}

/// `Game` needs `Clone`, and so cannot be a trait object. This declares its twin that can, and joins the two.
macro_rules! forward {
    ($(fn $name:ident($this:ident: $receiver:ty $(, $argument:ident: $type:ty)?) -> $result:ty;)+) => {
        trait Erased: Shareable {
            fn boxed_clone(&self) -> Box<dyn Erased>;
            fn resume_any(&mut self, before: &AnyGame);
            $(fn $name($this: $receiver $(, $argument: $type)?) -> $result;)+
        }

        impl<G: Game + Shareable> Erased for G {
            fn boxed_clone(&self) -> Box<dyn Erased> {
                Box::new(self.clone())
            }

            fn resume_any(&mut self, before: &AnyGame) {
                before.downcast_ref().into_iter().for_each(|before| self.resume(before));
            }

            $(fn $name($this: $receiver $(, $argument: $type)?) -> $result { Game::$name($this $(, $argument)?) })+
        }

        impl Game for AnyGame {
            fn resume(&mut self, before: &Self) {
                self.0.resume_any(before);
            }

            $(fn $name($this: $receiver $(, $argument: $type)?) -> $result { $this.0.$name($($argument)?) })+
        }
    };
}

forward! {
    fn world(self: &Self) -> &World;
    fn world_mut(self: &mut Self) -> Option<&mut World>;
    fn update(self: &mut Self, tick: &mut Tick) -> Result<()>;
    fn draw(self: &Self, view: &mut Canvas) -> ();
    fn tick_rate(self: &Self) -> f64;
    fn is_idle(self: &Self) -> bool;
    fn files(self: &Self) -> &[PathBuf];
    fn notes(self: &Self) -> Vec<String>;
    fn report(self: &Self) -> Vec<(String, i64)>;
    fn inspect(self: &Self) -> Vec<String>;
}

//! Scenery, movers, and the tick that moves them.
//!
//! [`state`] is the data, [`rules`] says what blocks what, and [`tick`] moves things. Only [`api`] knows the [`World`].

mod api;
mod event;
mod input;
mod looks;
mod material;
mod movers;
mod response;
mod rules;
#[cfg(feature = "save")]
mod save;
mod scenery;
mod state;
mod thing;
mod tick;

pub use api::{Carved, MoverMut, MoverRef, Touch, World, WorldProbe};
pub use event::Event;
pub use input::{Input, Key};
pub use looks::{Backdrop, Camera};
pub use material::Material;
pub use movers::kind::Walk;
pub use movers::mover::Mover;
pub use response::{Group, Response, Target};
pub use thing::{MaterialId, MoverId, Thing};

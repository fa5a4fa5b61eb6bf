//! The playground's own parts. Everything that loads, moves or draws is the library's.
//!
//! A [`Project`] is the files of one game, and [`game_page`] makes one HTML file of it. In a browser, `studio` edits a
//! project while it plays, with the tools of `painting`.

#![forbid(unsafe_code)]

#[path = "../../src/builtin/mod.rs"]
mod builtin;
mod import;
mod page;
#[cfg(target_family = "wasm")]
mod painting;
mod project;
#[cfg(target_family = "wasm")]
mod studio;

pub use builtin::BUILT_IN;
pub use page::{Template, game_page};
pub use project::Project;

//! Everything that can be tested without a window, as one binary so that it links once.

mod architecture;
mod bad_input;
mod built_in;
mod bursts;
mod cases;
mod changes;
mod checking;
mod command_line;
mod crowds;
#[cfg(all(target_os = "linux", feature = "window"))]
mod desktop;
mod drawing;
mod games;
mod levels;
mod library;
mod maps;
mod model;
mod naive;
mod outputs;
mod paintings;
mod photographs;
mod picture_files;
mod platforming;
mod probing;
mod pushing;
mod rays;
mod recording;
mod responses;
mod rules;
mod saving;
mod scene_files;
mod shapes;
mod shipping;
mod starts;
mod support;
mod surfaces;
mod terrain;
mod walking;
#[cfg(all(target_os = "linux", feature = "window"))]
mod window;

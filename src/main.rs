//! The `pixelprobe` program.

mod builtin;
mod program;

fn main() -> std::process::ExitCode {
    program::run(std::env::args_os())
}

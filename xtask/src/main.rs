//! `cargo xtask web`: the playground, or one game, as a single HTML file.

#![forbid(unsafe_code)]

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use pixelprobe_web::{BUILT_IN, Project, Template, game_page};

const TARGET: &str = "wasm32-unknown-unknown";

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Make the playground, or one game, as an HTML file that needs no server
    Web {
        /// A built-in name, a scene file, a picture, a robot map, or the .wasm file of a game in Rust
        scene: Option<PathBuf>,
        /// The file to write
        #[arg(long, value_name = "FILE.html")]
        out: PathBuf,
    },
}

fn main() -> std::process::ExitCode {
    let Task::Web { scene, out } = Task::parse();
    let outcome = make_page(scene.as_deref(), &out).inspect_err(|error| eprintln!("error: {error:#}"));
    u8::from(outcome.is_err()).into()
}

fn make_page(scene: Option<&Path>, out: &Path) -> Result<()> {
    let is_page = out.extension().is_some_and(|extension| extension == "html" || extension == "htm");
    ensure!(is_page, "--out writes an .html file, not {}", out.display());
    let page = match scene {
        None => {
            let engine = bind(&build_engine()?, "engine")?;
            Template { html: &bundle("playground")?, engine: &engine }.fill("pixelprobe", bundle("game")?.as_bytes())
        }
        Some(module) if module.extension().is_some_and(|extension| extension == "wasm") => {
            let engine = bind(module, "program")?;
            Template { html: &bundle("program")?, engine: &engine }.fill("", &[])
        }
        Some(scene) => {
            let (built_in, names) = (Project::built_in(&scene.to_string_lossy()), BUILT_IN.map(|scene| scene.name));
            ensure!(
                built_in.is_some() || scene.exists(),
                "{scene:?} is neither a file nor one of {}",
                names.join(", ")
            );
            let project = built_in.map_or_else(|| Project::open(scene), Ok)?;
            let engine = bind(&build_engine()?, "engine")?;
            game_page(&Template { html: &bundle("game")?, engine: &engine }, &project)
        }
    };
    fs::write(out, &page).with_context(|| out.display().to_string())?;
    eprintln!("wrote {} ({:.1} MB)", out.display(), page.len() as f64 / 1e6);
    Ok(())
}

fn web_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("web")
}

/// Runs a program in the page's folder, and returns what it prints.
fn run(program: &str, arguments: &[&str]) -> Result<String> {
    let mut command = Command::new(program);
    let output = command.args(arguments).current_dir(web_folder()).stderr(std::process::Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot run {program}, which this needs"))?;
    ensure!(output.status.success(), "{program} {} failed", arguments.join(" "));
    Ok(String::from_utf8(output.stdout)?)
}

/// Compiles the playground's engine, and returns its file.
fn build_engine() -> Result<PathBuf> {
    let libraries = run("rustc", &["--print", "target-libdir", "--target", TARGET])?;
    ensure!(
        Path::new(libraries.trim()).is_dir(),
        "Rust's WebAssembly target is missing; add it with `rustup target add {TARGET}`"
    );
    run(
        "cargo",
        &["build", "--package", "pixelprobe-web", "--profile", "web", "--target", TARGET, "--target-dir", "../target"],
    )?;
    Ok(web_folder().with_file_name("target").join(TARGET).join("web/pixelprobe_web.wasm"))
}

/// Writes the JavaScript that a module needs to `web/build`, and returns the module as a page holds it.
fn bind(module: &Path, name: &str) -> Result<Vec<u8>> {
    let (folder, mut bindgen) = (web_folder().join("build"), wasm_bindgen_cli_support::Bindgen::new());
    bindgen.input_path(module).out_name(name).web(true)?.typescript(true).omit_default_module_path(true);
    bindgen.remove_name_section(true).generate(&folder).with_context(|| module.display().to_string())?;
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    packed.write_all(&fs::read(folder.join(format!("{name}_bg.wasm")))?)?;
    Ok(packed.finish()?)
}

/// One of the pages in `web/page`, with its script and its styles inside.
fn bundle(page: &str) -> Result<String> {
    if !web_folder().join("node_modules").is_dir() {
        run(if cfg!(windows) { "npm.cmd" } else { "npm" }, &["ci"])?;
    }
    run("node", &["bundle.ts", page])
}

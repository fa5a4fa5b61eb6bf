//! The command line. It uses the library's public API and nothing else, and the Python package builds it in too.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::error::{ContextKind, ContextValue};
use clap::{Parser, Subcommand};
use pixelprobe::{App, Color, Error, Options, Point, Result, SceneSource, View, printable};

use crate::builtin::{self, BUILT_IN, BuiltIn};

/// What you draw is what you hit. Without a command, it runs the `wall` scene.
#[derive(Parser)]
#[command(name = "pixelprobe", version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten, next_help_heading = "Run flags")]
    options: Options,
}

#[derive(Subcommand)]
enum Command {
    /// Play a scene, in a window or headless
    Run {
        #[command(flatten)]
        scene: SceneArguments,
        #[command(flatten)]
        options: Options,
    },
    /// List the built-in scenes
    List,
    /// Look for faults in a scene; the exit status is 1 if there are any
    Check {
        #[command(flatten)]
        scene: SceneArguments,
        /// Save a picture with the findings marked
        #[arg(long, value_name = "FILE")]
        png: Option<PathBuf>,
        /// Save a picture that is opaque where a material is, and transparent elsewhere
        #[arg(long, value_name = "FILE")]
        mask: Option<PathBuf>,
    },
    /// Write a commented scene file beside a picture or map
    New {
        /// A PNG, GIF, BMP, JPEG, WebP or PGM file, or a robot map's YAML file
        picture: PathBuf,
        #[command(flatten)]
        reading: Reading,
    },
}

#[derive(clap::Args)]
struct SceneArguments {
    /// A built-in name, a .toml file, a picture or a robot map's YAML file
    scene: PathBuf,
    #[command(flatten)]
    reading: Reading,
}

/// What settles how a picture is read.
#[derive(Default, clap::Args)]
struct Reading {
    /// The colour of the level that is empty
    #[arg(long, value_name = "COLOUR")]
    paper: Option<Color>,
    /// The pixel on which the player of a picture or map starts
    #[arg(long, value_name = "X,Y", value_parser = parse_point, allow_hyphen_values = true)]
    start: Option<Point>,
    /// Play a picture or map as seen from above
    #[arg(long, conflicts_with = "side_on")]
    top_down: bool,
    /// Play it as seen from the side
    #[arg(long)]
    side_on: bool,
}

fn parse_point(text: &str) -> std::result::Result<Point, &'static str> {
    let parts =
        text.split_once(',').and_then(|(x, y)| Some(Point::new(x.trim().parse().ok()?, y.trim().parse().ok()?)));
    parts.ok_or("write two whole numbers of pixels, such as 120,80")
}

impl Reading {
    fn apply(&self, source: SceneSource) -> SceneSource {
        let view = self.top_down.then_some(View::TopDown).or(self.side_on.then_some(View::SideOn));
        let source = self.paper.into_iter().fold(source, SceneSource::with_paper);
        let source = self.start.into_iter().fold(source, SceneSource::with_start);
        view.into_iter().fold(source, SceneSource::with_view)
    }
}

impl SceneArguments {
    fn find(&self) -> Result<(SceneSource, Option<&'static BuiltIn>)> {
        find_scene(&self.scene).map(|(source, built_in)| (self.reading.apply(source), built_in))
    }
}

/// The built-in scene of this name, or else the file.
pub fn find_scene(scene: &Path) -> Result<(SceneSource, Option<&'static BuiltIn>)> {
    let built_in = BUILT_IN.iter().find(|built_in| scene == Path::new(built_in.name));
    if built_in.is_none() && scene.extension().is_none() && !scene.is_file() {
        let name = scene.to_string_lossy();
        let nearest = BUILT_IN.iter().map(|scene| scene.name).min_by_key(|known| strsim::osa_distance(known, &name));
        let file = ["toml", "png", "jpg", "yaml"]
            .map(|kind| scene.with_extension(kind))
            .into_iter()
            .find(|file| file.is_file());
        let hint = match file {
            Some(file) => format!("did you mean {file:?}?"),
            None => format!("the nearest of those is {:?}", nearest.unwrap_or_default()),
        };
        return Err(Error::Invalid(format!("{name:?} is neither a file nor a built-in scene; {hint}")));
    }
    Ok((built_in.map_or_else(|| SceneSource::file(scene), embedded_source), built_in))
}

fn embedded_source(scene: &BuiltIn) -> SceneSource {
    let source = SceneSource::text(format!("{}.toml", scene.name), scene.text);
    scene.files.iter().fold(source, |source, &(name, bytes)| source.with_picture(name, bytes))
}

pub fn run(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let Arguments { command, options } =
        Arguments::try_parse_from(arguments).unwrap_or_else(|error| with_tip(error).exit());
    let wall = SceneArguments { scene: "wall".into(), reading: Reading::default() };
    execute(command.unwrap_or(Command::Run { scene: wall, options })).unwrap_or_else(|error| {
        writeln!(io::stderr(), "error: {}", printable(&error.to_string())).ok();
        ExitCode::FAILURE
    })
}

/// Adds how to play a scene that was given without a command.
fn with_tip(mut error: clap::Error) -> clap::Error {
    if let Some(ContextValue::String(scene)) = error.get(ContextKind::InvalidSubcommand)
        && find_scene(Path::new(scene)).is_ok()
    {
        let tip = format!("to play it, use `pixelprobe run {}`", printable(scene));
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}

fn execute(command: Command) -> Result<ExitCode> {
    match command {
        Command::Run { scene, options } => {
            let (source, built_in) = scene.find()?;
            Ok(App::new(scene.scene.to_string_lossy(), |random| builtin::start(built_in, &source, random))
                .main_with(&options))
        }
        Command::List => print(&BUILT_IN.map(|scene| format!("{:<10} {}\n", scene.name, scene.about())).concat())
            .map(|()| ExitCode::SUCCESS),
        Command::Check { scene, png, mask } => {
            let report = scene.find()?.0.check()?;
            for assumption in &report.scene.assumptions {
                writeln!(io::stderr(), "assuming that {}", printable(assumption)).ok();
            }
            print(&report.to_string())?;
            png.map(|path| report.save_png(path)).transpose()?;
            mask.map(|path| report.save_mask(path)).transpose()?;
            Ok(if report.has_faults() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
        }
        Command::New { picture, reading } => {
            let path = reading.apply(SceneSource::file(picture)).write_scene_file()?;
            writeln!(io::stderr(), "wrote {}; play it with `pixelprobe run`", printable(&path.to_string_lossy())).ok();
            Ok(ExitCode::SUCCESS)
        }
    }
}

/// A reader that has gone away is no error.
fn print(text: &str) -> Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(Error::File { path: "stdout".into(), cause }),
        _ => Ok(()),
    }
}

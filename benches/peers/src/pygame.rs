//! pygame-ce, in a Python process that does its own timing.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use pixelprobe::{Canvas, Color, Point, Silhouette, World};

use crate::terrain::{hole_at, steps_in};
use crate::vendor;

pub struct Pygame {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Pygame {
    pub fn start(group: &str, world: &World, moves: &[(Silhouette, Point)]) -> Self {
        world.scenery().save_png(vendor().join("terrain.png")).unwrap();
        for (name, shape) in [("body.png", &moves[0].0), ("hole.png", &Silhouette::new(hole_at(&moves[0].0)).unwrap())]
        {
            let mut picture = Canvas::new(shape.bounds().size()).unwrap();
            picture.draw(shape.at((0, 0)), Color::WHITE);
            picture.save_png(vendor().join(name)).unwrap();
        }
        let mut python = Command::new(vendor().join("venv/bin/python"));
        python.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/pygame_peer.py")).arg(vendor()).arg(group);
        python.env("PYGAME_HIDE_SUPPORT_PROMPT", "1").stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = python.spawn().unwrap();

        let numbers = |(body, motion): &(Silhouette, Point)| {
            let (at, hole) = (body.position(), pixelprobe::Shape::from(hole_at(body)).bounds());
            let steps = steps_in(*motion);
            [at.x, at.y, (motion.x << 16) / steps, (motion.y << 16) / steps, steps, hole.left, hole.top]
        };
        writeln!(process.stdin.as_ref().unwrap(), "{:?}", moves.iter().map(numbers).collect::<Vec<_>>()).unwrap();
        Self { answers: BufReader::new(process.stdout.take().unwrap()), process }
    }

    /// The milliseconds that all the moves took, and the steps that were free.
    pub fn run(&mut self) -> (f64, i32) {
        writeln!(self.process.stdin.as_ref().unwrap()).unwrap();
        let answer = (&mut self.answers).lines().next().expect("an answer from Python").unwrap();
        let (ms, steps) = answer.split_once(' ').unwrap();
        (ms.parse().unwrap(), steps.parse().unwrap())
    }
}

impl Drop for Pygame {
    fn drop(&mut self) {
        self.process.wait().unwrap();
    }
}

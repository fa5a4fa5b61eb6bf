//! The collider that one would write for equal circles alone: a uniform grid, neither swept nor pixel-exact.

use pixelprobe::Vec2;

use crate::crowd::{Ball, Engine};
use crate::shared::worlds::RADIUS;

const CELL: f32 = 4.0 * RADIUS;

pub struct Grid {
    /// In the order of their cells, so that neighbours are near in memory.
    pub balls: Vec<Ball>,
    moved: Vec<Ball>,
    /// Where each cell's balls begin. A border of empty cells saves the checks at the edges.
    starts: Vec<u32>,
    columns: usize,
    side: f32,
}

impl Grid {
    pub fn new(balls: Vec<Ball>, side: f32) -> Self {
        let columns = (side / CELL) as usize + 3;
        Self { moved: balls.clone(), balls, starts: vec![0; columns * columns + 2], columns, side }
    }

    fn cell(&self, ball: &Ball) -> usize {
        (ball.center.y * (1.0 / CELL)) as u32 as usize * self.columns
            + (ball.center.x * (1.0 / CELL)) as u32 as usize
            + 1
    }

    fn move_and_sort(&mut self) {
        let far = self.side - RADIUS;
        let travel = |at: f32, speed: f32| {
            let to = at + speed;
            (to.clamp(RADIUS, far), if (RADIUS..far).contains(&to) { speed } else { -speed })
        };
        self.starts.fill(0);
        for index in 0..self.balls.len() {
            let Ball { center, velocity } = self.balls[index];
            let (x, y) = (travel(center.x, velocity.x), travel(center.y, velocity.y));
            self.moved[index] = Ball { center: Vec2::new(x.0, y.0), velocity: Vec2::new(x.1, y.1) };
            let cell = self.cell(&self.moved[index]);
            self.starts[cell] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        for ball in &self.moved {
            let cell = self.cell(ball);
            self.starts[cell] -= 1;
            self.balls[self.starts[cell] as usize] = *ball;
        }
    }
}

impl Engine for Grid {
    fn step(&mut self) -> usize {
        self.move_and_sort();
        let mut contacts = 0;
        for index in 0..self.balls.len() {
            let cell = self.cell(&self.balls[index]);
            let start = |cell: usize| self.starts[cell] as usize;
            let below = cell + self.columns;
            for others in [index + 1..start(cell + 2), start(below - 1)..start(below + 2)] {
                for other in others {
                    let (a, b) = (self.balls[index], self.balls[other]);
                    let apart = b.center - a.center;
                    if apart.dot(apart) < 4.0 * RADIUS * RADIUS && (a.velocity - b.velocity).dot(apart) > 0.0 {
                        let change = apart * ((a.velocity - b.velocity).dot(apart) / apart.dot(apart));
                        self.balls[index].velocity -= change;
                        self.balls[other].velocity += change;
                        contacts += 1;
                    }
                }
            }
        }
        contacts
    }

    fn balls(&self) -> Vec<Ball> {
        self.balls.clone()
    }
}

//! rapier2d and Box2D at their fastest: one solver pass, and no friction, rotation, sleep or continuous collision.

use std::sync::mpsc::{Receiver, channel};

use boxdd_sys::ffi::*;
use pixelprobe::{Rect, Vec2, World};
use rapier2d::prelude::*;

use crate::crowd::{Ball, Engine};
use crate::shared::worlds::RADIUS;

const TICK_RATE: f32 = 60.0;

/// The centres of four squares that wall in a box as large as they are.
fn walls(side: f32) -> [Vec2; 4] {
    [(-0.5, 0.5), (1.5, 0.5), (0.5, -0.5), (0.5, 1.5)].map(|center| Vec2::from(center) * side)
}

/// What is in the box besides its balls.
#[derive(Default)]
pub struct Setting {
    /// The centre and radius of each.
    pub rocks: Vec<(Vec2, f32)>,
    pub water: Option<Rect>,
    /// A pile needs four solver passes to stand, and may sleep.
    pub piles_up: bool,
}

pub struct Rapier {
    world: PhysicsWorld,
    collector: ChannelEventCollector,
    events: Receiver<CollisionEvent>,
    pool: rayon::ThreadPool,
}

impl Rapier {
    pub fn new(start: &World, setting: &Setting, pixels_a_metre: f32, threads: usize) -> Self {
        let (mut world, side) = (PhysicsWorld::new(), start.bounds().width() as f32);
        world.gravity = Vector::new(0.0, start.gravity().y * TICK_RATE * TICK_RATE);
        let (passes, restitution) = if setting.piles_up { (4, 0.3) } else { (1, 1.0) };
        let parameters = &mut world.integration_parameters;
        (parameters.length_unit, parameters.num_solver_iterations, parameters.max_ccd_substeps) =
            (pixels_a_metre, passes, 0);

        let vector = |Vec2 { x, y }| Vector::new(x, y);
        let elastic = |collider: ColliderBuilder| collider.restitution(restitution).friction(0.0);
        for center in walls(side) {
            world.insert_collider(
                elastic(ColliderBuilder::cuboid(side / 2.0, side / 2.0)).translation(vector(center)),
                None,
            );
        }
        for &(center, radius) in &setting.rocks {
            world.insert_collider(elastic(ColliderBuilder::ball(radius)).translation(vector(center)), None);
        }
        if let Some(water) = setting.water {
            let sensor = ColliderBuilder::cuboid(water.width() as f32 / 2.0, water.height() as f32 / 2.0).sensor(true);
            world.insert_collider(sensor.translation(vector(water.center().into())), None);
        }
        for (ball, mover) in start.balls().into_iter().zip(start.movers()) {
            let body =
                RigidBodyBuilder::dynamic().translation(vector(ball.center)).linvel(vector(ball.velocity * TICK_RATE));
            let collider = elastic(ColliderBuilder::ball(mover.bounds().width() as f32 / 2.0))
                .active_events(ActiveEvents::COLLISION_EVENTS);
            world.insert(body.lock_rotations().can_sleep(setting.piles_up), collider);
        }
        let (sender, events) = channel();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        Self { world, collector: ChannelEventCollector::new(sender, channel().0, channel().0), events, pool }
    }
}

impl Engine for Rapier {
    fn step(&mut self) -> usize {
        self.pool.install(|| self.world.step_with_events(&(), &self.collector));
        self.events.try_iter().filter(|event| event.started()).count()
    }

    fn balls(&self) -> Vec<Ball> {
        let pixels = |vector: Vector| Vec2::new(vector.x, vector.y);
        let ball =
            |body: &RigidBody| Ball { center: pixels(body.translation()), velocity: pixels(body.linvel() / TICK_RATE) };
        self.world.bodies.iter().map(|(_, body)| ball(body)).collect()
    }
}

pub struct Box2d {
    world: b2WorldId,
    bodies: Vec<b2BodyId>,
    pixels_a_metre: f32,
}

impl Box2d {
    pub fn new(balls: &[Ball], side: f32, pixels_a_metre: f32, threads: usize) -> Self {
        let metres = |Vec2 { x, y }| b2Vec2 { x: x / pixels_a_metre, y: y / pixels_a_metre };
        // SAFETY: every definition starts from Box2D's default, and every id is this world's.
        unsafe {
            let world = b2CreateWorld(&b2WorldDef {
                gravity: metres(Vec2::ZERO),
                restitutionThreshold: 0.0,
                enableSleep: false,
                enableContinuous: false,
                workerCount: threads as i32,
                ..b2DefaultWorldDef()
            });
            let mut shape = b2ShapeDef { enableContactEvents: true, ..b2DefaultShapeDef() };
            (shape.material.friction, shape.material.restitution) = (0.0, 1.0);
            for center in walls(side) {
                let wall = b2CreateBody(world, &b2BodyDef { position: metres(center), ..b2DefaultBodyDef() });
                b2CreatePolygonShape(wall, &shape, &b2MakeSquare(side / 2.0 / pixels_a_metre));
            }
            let add = |ball: &Ball| {
                let mut body = b2DefaultBodyDef();
                (body.type_, body.motionLocks.angularZ) = (b2BodyType_b2_dynamicBody, true);
                (body.position, body.linearVelocity) = (metres(ball.center), metres(ball.velocity * TICK_RATE));
                let body = b2CreateBody(world, &body);
                b2CreateCircleShape(
                    body,
                    &shape,
                    &b2Circle { center: metres(Vec2::ZERO), radius: RADIUS / pixels_a_metre },
                );
                body
            };
            Self { world, bodies: balls.iter().map(add).collect(), pixels_a_metre }
        }
    }
}

impl Engine for Box2d {
    fn step(&mut self) -> usize {
        // SAFETY: the world lives as long as `self`.
        unsafe {
            b2World_Step(self.world, 1.0 / TICK_RATE, 1);
            b2World_GetContactEvents(self.world).beginCount as usize
        }
    }

    fn balls(&self) -> Vec<Ball> {
        let pixels = |b2Vec2 { x, y }| Vec2::new(x, y) * self.pixels_a_metre;
        // SAFETY: the bodies live as long as `self`.
        let read = |&body| unsafe { (b2Body_GetPosition(body), b2Body_GetLinearVelocity(body)) };
        let ball = |(center, velocity)| Ball { center: pixels(center), velocity: pixels(velocity) * (1.0 / TICK_RATE) };
        self.bodies.iter().map(read).map(ball).collect()
    }
}

impl Drop for Box2d {
    fn drop(&mut self) {
        // SAFETY: nothing uses the world after this.
        unsafe { b2DestroyWorld(self.world) }
    }
}

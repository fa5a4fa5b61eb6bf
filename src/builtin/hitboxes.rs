//! Blocks to drag about, and which of them touch.

use pixelprobe::{Canvas, Color, Game, Key, MoverId, Point, Random, Rect, Result, Scene, Text, Thing, Tick, World};

use super::FromScene;

const BUTTON: Rect = Rect { left: 1140, top: 660, right: 1260, bottom: 700 };
const SWITCHES: [Key; 3] = [Key::Digit1, Key::Digit2, Key::Digit3];

#[derive(Clone)]
pub struct Hitboxes {
    world: World,
    /// The block that is being dragged, and where it was taken hold of.
    held: Option<(MoverId, Point)>,
    /// The pairs as they were last printed.
    pairs: Option<Vec<[MoverId; 2]>>,
}

impl FromScene for Hitboxes {
    fn from_scene(scene: Scene, _: &mut Random) -> Result<Self> {
        Ok(Self { world: scene.world, held: None, pairs: None })
    }
}

impl Game for Hitboxes {
    fn world(&self) -> &World {
        &self.world
    }

    fn world_mut(&mut self) -> Option<&mut World> {
        Some(&mut self.world)
    }

    fn update(&mut self, tick: &mut Tick) -> Result<()> {
        let (world, mouse, clicked) = (&mut self.world, tick.input.mouse(), tick.input.pressed(Key::MouseLeft));
        let blocks: Vec<_> = world.movers().map(|block| (block.id(), block.is_enabled())).collect();
        for (key, (block, enabled)) in SWITCHES.into_iter().zip(blocks) {
            if tick.input.pressed(key) {
                world.mover_mut(block)?.set_enabled(!enabled);
            }
        }

        let checked = clicked && BUTTON.contains(mouse);
        if !tick.input.held(Key::MouseLeft) {
            self.held = None;
        } else if clicked
            && !checked
            && let Some(&Thing::Mover(block)) = world.things_at(mouse).last()
        {
            self.held = Some((block, mouse - world.mover(block)?.position()));
        }
        if let Some((block, grip)) = self.held {
            world.mover_mut(block)?.set_position(mouse - grip)?;
        }
        world.tick();

        let touches = world.touching_pairs();
        let pairs = Some(touches.iter().map(|touch| touch.movers).collect());
        if checked || self.pairs != pairs {
            let described = touches.iter().map(|touch| {
                let [first, second] = touch.movers.map(|block| world.name(block));
                format!("{first}-{second} ({} pixels shared)", touch.shared)
            });
            tick.say(format!(
                "touching: {}",
                described.reduce(|all, next| format!("{all}, {next}")).unwrap_or("nothing".into())
            ));
        }
        self.pairs = pairs;
        Ok(())
    }

    fn draw(&self, view: &mut Canvas) {
        view.draw(BUTTON, Color::hex(0xE8E8E8));
        view.draw(Text::new((0, 0), "Check").scale(3).centered(BUTTON.center()), Color::hex(0x202020));
    }

    fn is_idle(&self) -> bool {
        self.held.is_none()
    }

    fn notes(&self) -> Vec<String> {
        vec!["drag the blocks; 1, 2 and 3 switch them off and on".into()]
    }
}

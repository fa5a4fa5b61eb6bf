//! `pixelprobe check`.

use pixelprobe::*;

use crate::support::*;

#[test]
fn each_kind_of_fault_is_found_with_its_place() -> Result<()> {
    let sandbox = Sandbox::new();
    let mut level = Canvas::new((160, 100))?;
    level.clear(Color::WHITE);
    level.draw(Rect::new((0, 85), (160, 15)), Color::BLACK);
    level.draw(
        Polygon::new([(10, 20), (14, 20), (14, 30), (26, 30), (26, 20), (40, 20), (40, 40), (10, 40)]),
        Color::hex(0xFCFCFC),
    );
    level.draw(Rect::new((60, 30), (20, 12)), Color::hex(0x060606));
    level.draw(Rect::new((100, 25), (2, 1)), Color::BLACK);
    level.save_png(sandbox.path("level.png"))?;
    let materials = "[materials]\nrock = 'black'\nmist = '#FCFCFC'\nlava = 'red'";
    let rest = "[[draw]]\nrect = [120, 80, 10, 10]\ncolor = 'pink'\n[[mover]]\nname = 'hero'\nrect = [30, 80, 8, 8]\ncolor = 'blue'";
    sandbox.write("scene.toml", format!("level = 'level.png'\n{materials}\n{rest}"));

    let outcome = sandbox.run("check scene.toml --png marked.png");
    let expected = "\
1. fault: hero starts inside rock at (30, 85)
2. fault: material lava matches no pixel
3. fault: draw 1 turns rock into decoration at (120, 85); give it `art = true`, or `erase = true` if a hole is meant
4. fault: 240 pixels in 20×12 at (60, 30): #060606 looks like rock (#000000) but is decoration
5. fault: 480 pixels in 30×20 at (10, 20): mist that can hardly be seen
6. warning: 2 pixels in 2×1 at (100, 25): a stray speck of rock
";
    assert_eq!((&*outcome.stdout, outcome.status), (expected, 1));
    snapshot(&sandbox.picture("marked.png"), "check");
    Ok(())
}

#[test]
fn warnings_alone_are_no_failure() {
    let sandbox = Sandbox::new();
    sandbox
        .write("speck.toml", "size = [9, 9]\n[materials]\nwall = 'red'\n[[draw]]\nrect = [4, 4, 1, 1]\ncolor = 'red'");
    let outcome = sandbox.run("check speck.toml");
    assert_eq!((&*outcome.stdout, outcome.status), ("1. warning: 1 pixel at (4, 4): a stray speck of wall\n", 0));
}

#[test]
fn sound_levels_have_no_findings() -> Result<()> {
    let sandbox = Sandbox::new();
    for name in sandbox.run("list").stdout.lines().filter_map(|line| line.split(' ').next()) {
        assert_eq!(sandbox.run(&format!("check {name}")).stdout, "no faults found\n", "{name}");
    }
    for file in ["pen-on-black.png", "pen-on-black.jpg", "pen-on-clear.png"] {
        let scene =
            SceneSource::text(reference("canvas/pen.toml"), format!("level = '{file}'\n[materials]\nwall = 'yellow'"));
        assert_eq!(scene.check()?.findings, [], "{file}");
        assert!(!SceneSource::file(reference("canvas").join(file)).check()?.has_faults(), "{file}");
    }
    Ok(())
}

#[test]
fn water_that_is_drawn_into_the_ground_gets_a_hint_that_works() {
    let (sandbox, pond) = (Sandbox::new(), "[[draw]]\nrect = [20, 20, 9, 9]\n");
    let ground = "size = [64, 64]\nmaterials = { ground = 'green', water = 'blue' }\n[[draw]]\nrect = [0, 20, 64, 44]\ncolor = 'green'";
    sandbox.write("wrong.toml", format!("{ground}\n{pond}color = '#0000FF80'"));
    sandbox.write("right.toml", format!("{ground}\n{pond}erase = true\n{pond}color = '#0000FF80'"));
    assert!(sandbox.run("check wrong.toml").stdout.contains("water matches no pixel; a translucent draw"));
    assert_eq!(sandbox.run("check right.toml").stdout, "no faults found\n");
}

#[test]
fn a_colour_that_blocks_as_its_lookalike_does_is_no_finding() {
    let sandbox = Sandbox::new();
    let scene = "size = [64, 64]\n[[draw]]\nrect = [0, 40, 30, 9]\ncolor = '#FF0000'\n[[draw]]\nrect = [34, 40, 30, 9]\n\
                 color = '#F80000'\n[materials]\nsolid = 'any'\n";
    let (red, hero) = ("red = '#FF0000'", "[[mover]]\nrect = [0, 0, 4, 4]");
    let warning = "1. warning: 270 pixels in 30×9 at (34, 40): #F80000 looks like red (#FF0000) but is solid\n";
    for (rest, expected) in [
        (format!("{red}\n{hero}"), "no faults found\n"),
        (format!("{red}\n{hero}\non = {{ red = 'respawn' }}"), warning),
        (format!("red = {{ color = '#FF0000', bounce = 1 }}\n{hero}"), warning),
        (format!("{red}\n{hero}\n[[rule]]\nwhen = {{ every = 9 }}\ndo = {{ say = 'hi' }}"), warning),
        (red.into(), warning),
    ] {
        sandbox.write("scene.toml", format!("{scene}{rest}"));
        assert_eq!(sandbox.run("check scene.toml").stdout, expected, "{rest}");
    }
}

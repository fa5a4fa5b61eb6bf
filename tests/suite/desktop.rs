//! A display of a test's own, with the program's window on it. It needs `Xvfb` and `xdotool`.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use pixelprobe::*;

use crate::support::{Sandbox, eventually};

/// A process that ends with the test.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

pub struct Desktop {
    program: Process,
    _server: Process,
    screen: Sandbox,
    display: String,
    window: String,
}

impl Desktop {
    /// Starts the program, and gives its window the keyboard.
    pub fn open(program: &mut Command) -> Self {
        Self::with_depth(program, 24)
    }

    /// As [`Self::open`], on a display with so many bits a pixel.
    pub fn with_depth(program: &mut Command, depth: u32) -> Self {
        let screen = Sandbox::new();
        let mut server = Command::new("Xvfb");
        server
            .args(["-displayfd", "1", "-noreset", "-screen", "0", &format!("1400x1000x{depth}"), "-fbdir"])
            .arg(screen.path(""));
        let mut server = Process(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let display = format!(":{number}");
        let program = Process(program.env("DISPLAY", &display).spawn().unwrap());
        let mut desktop = Self { program, _server: server, screen, display, window: String::new() };
        let search = || Some(desktop.act("search --onlyvisible --name .")).filter(|id| !id.is_empty());
        desktop.window = eventually("a window", search);
        desktop.act("windowfocus --sync WINDOW");
        desktop
    }

    /// Runs `xdotool` commands, in which `WINDOW` stands for the program's.
    pub fn act(&self, commands: &str) -> String {
        let commands = commands.replace("WINDOW", &self.window);
        let output = Command::new("xdotool").args(commands.split(' ')).env("DISPLAY", &self.display).output();
        String::from_utf8(output.expect("xdotool").stdout).unwrap().trim().into()
    }

    /// The tick that the title shows.
    pub fn tick(&self) -> u64 {
        eventually("a tick in the title", || {
            self.act("getwindowname WINDOW").split(" | tick ").nth(1)?.split(' ').next()?.parse().ok()
        })
    }

    /// The top left of the screen, which is where the window is. Xvfb keeps it as an XWD file.
    pub fn screenshot(&self, (width, height): (u32, u32)) -> Canvas<'static> {
        let file = std::fs::read(self.screen.path("Xvfb_screen0")).unwrap();
        let field = |index: usize| u32::from_be_bytes(file[index * 4..][..4].try_into().unwrap());
        let (header, stride, colors) = (field(0), field(12), field(19));
        let (bytes, masks) = (field(11) / 8, [14, 15, 16].map(field));
        let image = image::RgbaImage::from_fn(width, height, |x, y| {
            let pixel = &file[(header + colors * 12 + y * stride + x * bytes) as usize..];
            let pixel = u32::from_le_bytes(pixel[..4].try_into().unwrap());
            let [r, g, b] = masks.map(|mask| (u64::from(pixel & mask) * 255 / u64::from(mask)) as u8);
            image::Rgba([r, g, b, 255])
        });
        Canvas::from_image(image).unwrap()
    }

    #[track_caller]
    pub fn wait_for(&self, what: &str, size: (u32, u32), holds: impl Fn(&Canvas) -> bool) -> Canvas<'static> {
        eventually(what, || Some(self.screenshot(size)).filter(|picture| holds(picture)))
    }

    /// Whether the program has loaded Mesa's software Vulkan driver.
    pub fn uses_vulkan(&self) -> bool {
        std::fs::read_to_string(format!("/proc/{}/maps", self.program.0.id())).unwrap().contains("libvulkan_lvp")
    }

    /// Presses Escape, and expects a clean exit.
    pub fn quit(mut self) {
        self.act("key Escape");
        self.join();
    }

    pub fn join(&mut self) {
        assert!(eventually("the program end", || self.program.0.try_wait().unwrap()).success());
    }
}

//! The order of the library's modules, as `docs/architecture.md` gives it.

use std::path::{Path, PathBuf};

use crate::support::in_project;

/// Each may use only those before it.
const LAYERS: [&str; 10] = ["base", "sound", "color", "shape", "raster", "probe", "world", "level", "scene", "app"];
/// The same for the parts of `world`. `state` holds the touches that are left over for the next tick.
const WORLD: [&[&str]; 7] = [
    &["thing", "input", "event", "material", "response"],
    &["scenery"],
    &["movers"],
    &["rules", "looks"],
    &["state", "tick"],
    &["save"],
    &["api"],
];

fn sources(path: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.with_extension("rs")],
    }
}

/// Each name that follows `prefix` in the code of a module, with its file. Comments and tests do not count.
fn names_after(prefix: &str, module: &str) -> Vec<(String, PathBuf)> {
    let mut names = Vec::new();
    for file in sources(&in_project("src").join(module)) {
        let text = std::fs::read_to_string(&file).unwrap();
        let code = text.split("#[cfg(test)]").next().unwrap();
        for line in code.lines().filter(|line| !line.trim_start().starts_with("//")) {
            let paths = line.split(prefix).skip(1);
            names.extend(
                paths.map(|path| {
                    (path.chars().take_while(|&c| c.is_alphanumeric() || c == '_').collect(), file.clone())
                }),
            );
        }
    }
    names
}

#[test]
fn a_module_uses_only_those_before_it_and_by_their_own_paths() {
    assert!(names_after("crate::", "app").iter().any(|(name, _)| name == "world"));
    for (index, layer) in LAYERS.iter().enumerate() {
        for (name, file) in names_after("crate::", layer) {
            assert!(LAYERS[..=index].contains(&&*name), "{} uses crate::{name}", file.display());
        }
    }
    for (index, parts) in WORLD.iter().enumerate() {
        for (name, file) in parts.iter().flat_map(|part| names_after("crate::world::", &format!("world/{part}"))) {
            assert!(WORLD[..=index].concat().contains(&&*name), "{} uses world::{name}", file.display());
        }
    }
}

#[test]
fn only_the_public_calls_have_the_whole_world() {
    for part in WORLD[..WORLD.len() - 1].concat() {
        assert_eq!(names_after("impl World", &format!("world/{part}")), []);
    }
}

//! Times pixelprobe beside its peers, on the same seeded work, and checks that the results agree.

mod blend2d;
mod crowd;
mod engines;
mod grid;
mod pygame;
mod raster;
mod rays;
mod scenery;
#[path = "../../shared/mod.rs"]
mod shared;
mod terrain;
mod walk;

use std::collections::BTreeMap;
use std::path::PathBuf;

use shared::race::readable;

/// Runs a group, and reports each piece of work with its times, ours first.
type Group = fn(&mut Report);
type Report<'a> = dyn FnMut(&str, Vec<(&'static str, f64)>) + 'a;

const GROUPS: [(&str, Group); 10] = [
    ("raster", raster::run),
    ("sweep", terrain::sweep),
    ("canvas", terrain::canvas),
    ("rays", rays::run),
    ("carve", terrain::carve),
    ("step", crowd::step),
    ("scenery", scenery::run),
    ("pile", scenery::pile),
    ("walk", walk::run),
    ("frame", crowd::frame),
];

/// The frames that are covered ten times or more, where pixelprobe gains by skipping what is hidden.
const OVERDRAWN: [&str; 3] = ["rect 256", "rect 256 alpha", "circle 30"];

/// Where `run` has put the peers that are not crates.
fn vendor() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("target/vendor")
}

/// The thread counts at which each peer is tried.
fn thread_counts() -> Vec<usize> {
    let cores = rayon::current_num_threads();
    let mut counts: Vec<_> = (0..).map(|power| 1 << power).take_while(|&count| count < cores).collect();
    counts.push(cores);
    counts
}

fn main() {
    let (flags, wanted): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|argument| argument == "--json");
    if let Some(unknown) = wanted.iter().find(|name| GROUPS.iter().all(|(group, _)| group != name)) {
        eprintln!("unknown argument {unknown:?}; give --json and any of {:?}", GROUPS.map(|(group, _)| group));
        std::process::exit(2);
    }
    let json = !flags.is_empty();
    if !json {
        println!("| Group | Work | pixelprobe | Fastest peer | Ratio | Other peers |\n|---|---|--:|---|--:|---|");
    }
    for (group, run) in
        GROUPS.into_iter().filter(|(group, _)| wanted.is_empty() || wanted.iter().any(|name| name == group))
    {
        let mut ratios = Vec::new();
        run(&mut |work, times| {
            let (ours, peers) = (times[0].1, at_their_best(&times[1..]));
            let (peer, theirs) = peers[0];
            ratios.push((OVERDRAWN.contains(&work), theirs / ours));
            if json {
                return println!(
                    r#"{{"group":"{group}","work":"{work}","ours_ms":{ours},"peer":"{peer}","peer_ms":{theirs}}}"#
                );
            }
            let named: Vec<_> = peers.iter().map(|&(name, ms)| format!("{name} {}", readable(ms))).collect();
            println!(
                "| {group} | {work} | {} | {} | {:.1}× | {} |",
                readable(ours),
                named[0],
                theirs / ours,
                named[1..].join(", ")
            );
        });
        if group == "raster" && !json {
            for (name, takes_all) in [("geometric mean", true), ("the same without heavy overdraw", false)] {
                let taken: Vec<f64> = ratios.iter().filter(|row| takes_all || !row.0).map(|row| row.1).collect();
                let mean = taken.iter().product::<f64>().powf(1.0 / taken.len() as f64);
                println!("| raster | {name} | | | {mean:.1}× | |");
            }
        }
    }
}

/// Each peer once, with the time of its best settings, the fastest first.
fn at_their_best(times: &[(&'static str, f64)]) -> Vec<(&'static str, f64)> {
    let mut best = BTreeMap::new();
    for &(name, ms) in times {
        best.entry(name).and_modify(|least| *least = ms.min(*least)).or_insert(ms);
    }
    let mut best: Vec<_> = best.into_iter().collect();
    best.sort_by(|a, b| a.1.total_cmp(&b.1));
    best
}

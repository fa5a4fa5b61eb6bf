//! The keys of a `[[rule]]`. `docs/rules.md` says what each means.

use serde::Deserialize;
use toml::Spanned;

use crate::scene::schema::Table;
use crate::scene::values::*;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::scene) struct RuleKeys {
    pub when: Spanned<WhenKeys>,
    #[serde(rename = "if", default)]
    pub conditions: OneOrMany<ConditionKeys>,
    #[serde(rename = "do")]
    pub actions: OneOrMany<ActionKeys>,
}

/// What an event was with, or `true` for anything.
pub(super) type Partner = Option<Spanned<Flexible<String, String>>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::scene) struct WhenKeys {
    pub mover: Option<Spanned<String>>,
    pub hit: Partner,
    pub enter: Partner,
    pub leave: Partner,
    pub collect: Partner,
    pub crushed: Partner,
    pub freed: Partner,
    pub merge: Partner,
    pub vanish: Partner,
    pub respawn: Partner,
    pub finish: Partner,
    pub side: Option<OneOrMany<BoxSide>>,
    pub key: Option<OneOrMany<KeyName>>,
    pub counter: Option<Spanned<String>>,
    pub at_least: Option<Whole>,
    pub at_most: Option<Whole>,
    pub none_left: Option<Spanned<String>>,
    pub every: Option<Count>,
    pub after: Option<Count>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::scene) struct ConditionKeys {
    pub counter: Spanned<String>,
    pub at_least: Option<Whole>,
    pub at_most: Option<Whole>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::scene) struct ActionKeys {
    pub add: Option<Table<Whole>>,
    pub set: Option<Table<NumberOrName>>,
    pub erase: Option<Spanned<String>>,
    pub respawn: Option<Spanned<String>>,
    pub checkpoint: Option<Spanned<String>>,

    pub spawn: Option<Spanned<String>>,
    pub at: Option<Place>,
    pub area: Option<Area>,
    pub from: Option<Spanned<String>>,

    pub mover: Option<Spanned<String>>,
    pub velocity: Option<Vector>,
    pub spread: Option<Number>,
    pub hop: Option<Number>,
    pub aim: Option<Number>,
    pub faster: Option<Number>,
    pub gravity: Option<Vector>,

    pub sound: Option<Spanned<String>>,
    pub say: Option<Spanned<String>>,
    pub end: Option<Spanned<String>>,
    pub scene: Option<Spanned<String>>,
    #[serde(default)]
    pub restart: bool,
}

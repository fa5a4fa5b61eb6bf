//! The values that scene and replay files hold. Each checks itself as it is read, so that the
//! parser can say on which line a bad one stands.

use std::fmt;
use std::marker::PhantomData;
use std::path::Path;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, DeserializeOwned, IntoDeserializer, Visitor};
use serde::{Deserialize, Deserializer};

use crate::base::text::lines_before;
use crate::base::{Error, Point, Rect, Result, Side, Size, Vec2};
use crate::color::Color;
use crate::world::{Key, Response};

pub(crate) fn from_toml<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T> {
    toml::from_str(text).map_err(|fault| {
        let cause = reworded(fault.message());
        let starts_cause = |words: &&str| cause.starts_with(words);
        match fault.span() {
            // These do not say which key they are about.
            Some(span) if span.start > 0 && ["found ", "missing key", "duplicate key"].iter().any(starts_cause) => {
                let line = text.lines().nth(lines_before(text, span.start));
                let line: String = line.unwrap_or_default().trim().chars().take(60).collect();
                let is_table_again = starts_cause(&"duplicate key") && line.starts_with('[');
                let hint = if is_table_again {
                    "; each of several movers, draws or rules has [[double]] brackets"
                } else {
                    ""
                };
                Error::in_text(path, text, span.start, format_args!("{cause}, in `{line}`{hint}"))
            }
            Some(span) => Error::in_text(path, text, span.start, cause),
            None => Error::content(path, cause),
        }
    })
}

const TOML_WORDS: [(&str, &str); 8] = [
    ("missing field", "missing key"),
    ("invalid type: sequence", "found an array"),
    ("invalid type: map", "found a table"),
    ("invalid type: floating point", "found the number"),
    ("invalid type:", "found the"),
    ("expected f64", "expected a number"),
    ("expected a sequence", "expected an array: [...] or [[...]]"),
    ("expected a map", "expected a table: { ... }"),
];

/// Serde speaks of fields and lists every one; a scene has keys, and the nearest is more use.
fn reworded(message: &str) -> String {
    match message.strip_prefix("unknown field `").and_then(|rest| rest.rsplit_once("`, expected")) {
        Some((key, known)) => unknown("key", key, known.split('`').skip(1).step_by(2)),
        None => TOML_WORDS.iter().fold(message.into(), |message: String, (serde, toml)| message.replace(serde, toml)),
    }
}

/// A message that a name is unknown, with the nearest that is known, and all of them if none is near and they are few.
pub(crate) fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let short: String = name.chars().take(60).collect();
    let known: Vec<&str> = known.into_iter().collect();
    let distance = |known: &&str| strsim::osa_distance(&short.to_lowercase(), &known.to_lowercase());
    let Some(nearest) = known.iter().copied().min_by_key(distance) else { return format!("unknown {what} {short:?}") };
    let is_far = distance(&nearest) > nearest.len().min(short.len()).div_ceil(3);
    let all =
        if is_far && (2..=50).contains(&known.len()) { format!(", of {}", known.join(", ")) } else { String::new() };
    format!("unknown {what} {short:?}; the nearest is {nearest:?}{all}")
}

/// One of a list of names, in any letter case.
pub(crate) fn named<T: Copy>(what: &str, name: &str, names: &[(&str, T)]) -> Result<T, String> {
    let found = names.iter().find(|(known, _)| known.eq_ignore_ascii_case(name.trim()));
    found.map(|&(_, value)| value).ok_or_else(|| unknown(what, name, names.iter().map(|&(name, _)| name)))
}

pub(super) const BOX_SIDES: [(&str, Side); 6] = [
    ("left", Side::Left),
    ("right", Side::Right),
    ("top", Side::Up),
    ("bottom", Side::Down),
    ("up", Side::Up),
    ("down", Side::Down),
];

/// Declares a wrapper that is read as one type and then converted, or refused with a message.
macro_rules! checked {
    ($(#[$doc:meta])* $name:ident($inner:ty), |$raw:ident: $from:ty| $convert:expr) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub(crate) struct $name(pub $inner);

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let $raw = <$from>::deserialize(deserializer)?;
                let converted: Result<$inner, String> = $convert;
                converted.map(Self).map_err(de::Error::custom)
            }
        }
    };
}

checked!(Number(f32), |number: f64| {
    Some(number as f32).filter(|number| number.is_finite()).ok_or_else(|| format!("{number:e} is not a usable number"))
});
checked!(
    /// Written `1` or `1.0`.
    Whole(i32),
    |number: f64| match number as i32 {
        whole if f64::from(whole) == number => Ok(whole),
        _ if number.fract() == 0.0 => Err(format!("{number:e} is too large")),
        _ => Err(format!("expected a whole number, not {number}")),
    }
);
checked!(Count(u32), |whole: Whole| u32::try_from(whole.0).map_err(|_| format!("expected 0 or more, not {}", whole.0)));
checked!(Byte(u8), |whole: Whole| u8::try_from(whole.0).map_err(|_| format!("expected 0 to 255, not {}", whole.0)));
checked!(Css(Color), |text: String| text.parse().map_err(|fault: Error| fault.to_string()));
checked!(ResponseName(Response), |name: String| named("response", &name, &Response::NAMES));
checked!(SideName(Side), |name: String| named("side", &name, &Side::ALL.map(|side| (side.name(), side))));
checked!(
    /// A side of a box, which may be called by its place or by the way to it.
    BoxSide(Side),
    |name: String| named("side", &name, &BOX_SIDES)
);
checked!(KeyName(Key), |name: String| named("key", &name, Key::NAMES));
checked!(Place(Point), |pair: List<Whole, 2>| Ok(Point::new(pair.0[0].0, pair.0[1].0)));
checked!(Vector(Vec2), |pair: List<Number, 2>| Ok(Vec2::new(pair.0[0].0, pair.0[1].0)));
checked!(Extent(Size), |pair: Place| {
    let size = Size::new(pair.0.x, pair.0.y);
    crate::base::limits::check_size(size).map(|()| size).map_err(|fault| fault.to_string())
});
checked!(Area(Rect), |list: List<Whole, 4>| match list.0.map(|whole| whole.0) {
    [x, y, width, height] if width > 0 && height > 0 => Ok(Rect::new((x, y), (width, height))),
    [.., width, height] =>
        Err(format!("a rectangle is [x, y, width, height] and must be at least 1×1, not {width}×{height}")),
});

/// An array of exactly `N`. A plain one would drop any more without a word.
pub(crate) struct List<T, const N: usize>(pub [T; N]);

impl<'de, T: Deserialize<'de>, const N: usize> Deserialize<'de> for List<T, N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let items = Vec::deserialize(deserializer)?.try_into();
        items.map(Self).map_err(|items: Vec<T>| de::Error::custom(format!("expected {N} values, not {}", items.len())))
    }
}

/// A key that takes a switch, a single value, or a table or array with more detail. Unlike an
/// untagged enum, it passes on what was wrong with the form that was used.
pub(super) enum Flexible<Short, Long> {
    Switch(bool),
    Short(Short),
    Long(Long),
}

impl<'de, Short: Deserialize<'de>, Long: Deserialize<'de>> Deserialize<'de> for Flexible<Short, Long> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Any<Short, Long>(PhantomData<(Short, Long)>);

        impl<'de, Short: Deserialize<'de>, Long: Deserialize<'de>> Visitor<'de> for Any<Short, Long> {
            type Value = Flexible<Short, Long>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a value or a table")
            }
            fn visit_bool<E: de::Error>(self, value: bool) -> Result<Self::Value, E> {
                Ok(Flexible::Switch(value))
            }
            fn visit_i64<E: de::Error>(self, value: i64) -> Result<Self::Value, E> {
                self.visit_f64(value as f64)
            }
            fn visit_f64<E: de::Error>(self, value: f64) -> Result<Self::Value, E> {
                Short::deserialize(value.into_deserializer()).map(Flexible::Short)
            }
            fn visit_str<E: de::Error>(self, value: &str) -> Result<Self::Value, E> {
                Short::deserialize(value.into_deserializer()).map(Flexible::Short)
            }
            fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
                Long::deserialize(MapAccessDeserializer::new(map)).map(Flexible::Long)
            }
            fn visit_seq<A: de::SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
                Short::deserialize(SeqAccessDeserializer::new(items)).map(Flexible::Short)
            }
        }
        deserializer.deserialize_any(Any(PhantomData))
    }
}

/// An array, whose brackets may be left off one string or table.
pub(super) struct OneOrMany<T>(pub Vec<T>);

impl<T> Default for OneOrMany<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for OneOrMany<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Any<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Any<T> {
            type Value = Vec<T>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a name or a table, or an array of them")
            }
            fn visit_str<E: de::Error>(self, value: &str) -> Result<Vec<T>, E> {
                Ok(vec![T::deserialize(value.into_deserializer())?])
            }
            fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<Vec<T>, A::Error> {
                Ok(vec![T::deserialize(MapAccessDeserializer::new(map))?])
            }
            fn visit_seq<A: de::SeqAccess<'de>>(self, items: A) -> Result<Vec<T>, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(items))
            }
        }
        deserializer.deserialize_any(Any(PhantomData)).map(Self)
    }
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a whole number, or the name of a counter")]
pub(super) enum NumberOrName {
    Number(Whole),
    Name(String),
}

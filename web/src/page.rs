//! One HTML file that plays one game. The playground and `cargo xtask web` both make it here.

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::Project;

/// A page with places for its parts, which are marked as `<!--title-->`, `<!--engine-->` and `<!--game-->`.
pub struct Template<'a> {
    pub html: &'a str,
    /// The WebAssembly module, compressed with gzip.
    pub engine: &'a [u8],
}

impl Template<'_> {
    /// Users' text goes in escaped or encoded, so it cannot end a tag or be taken for a mark.
    pub fn fill(&self, title: &str, game: &[u8]) -> String {
        self.html
            .replacen("<!--title-->", &html_escape::encode_text(title), 1)
            .replacen("<!--engine-->", &BASE64_STANDARD.encode(self.engine), 1)
            .replacen("<!--game-->", &BASE64_STANDARD.encode(game), 1)
    }
}

pub fn game_page(template: &Template, project: &Project) -> String {
    template.fill(project.title(), &Project { drafts: Default::default(), ..project.clone() }.to_bytes())
}

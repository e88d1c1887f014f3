//! The overlay's font. Letters beyond Latin come from Windows' own fonts, as they turn up.
//!
//! imgui draws every letter of a font ahead of time. All of Japanese, Chinese and Korean would take over 100 MB.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::OnceLock;

use hudhook::RenderContext;
use hudhook::imgui::{FontAtlas, FontConfig, FontGlyphRanges, FontSource, TextureId};

pub(crate) const PIXELS: f32 = 26.0;
/// The first that has a letter gives it: European, Japanese, Chinese, Korean, and emoji.
const SYSTEM_FONTS: [&str; 6] =
    ["segoeui.ttf", "YuGothM.ttc", "msgothic.ttc", "msyh.ttc", "malgun.ttf", "seguiemj.ttf"];
/// Beyond this many, those that are no longer on screen are forgotten.
const MAX_LETTERS: usize = 2000;

#[derive(Default)]
pub(crate) struct Fonts {
    /// Those that the atlas has been asked for.
    letters: BTreeSet<char>,
    /// imgui points into it for as long as the atlas lives.
    ranges: Vec<u32>,
    /// Those of [`SYSTEM_FONTS`] that there are, once they have been needed.
    files: OnceLock<Vec<Vec<u8>>>,
    /// Each with its size. None can be freed, so they are used again.
    textures: Vec<([u32; 2], TextureId)>,
}

impl Fonts {
    pub(crate) fn add_latin(atlas: &mut FontAtlas) {
        atlas.add_font(&[latin()]);
    }

    /// Makes the atlas anew if `texts` have a letter that it lacks. Call it between two frames.
    pub(crate) fn cover<'a>(
        &mut self,
        texts: impl Iterator<Item = &'a str>,
        atlas: &mut FontAtlas,
        renderer: &mut dyn RenderContext,
    ) {
        let wanted = BTreeSet::from_iter(texts.flat_map(str::chars).filter(|&letter| letter > 'ÿ').take(MAX_LETTERS));
        if wanted.is_subset(&self.letters) {
            return;
        }
        if self.letters.len() > MAX_LETTERS {
            self.letters.clear();
        }
        self.letters.extend(wanted);
        self.rebuild(atlas);
        if let Err(error) = self.upload(atlas, renderer) {
            tracing::warn!("the overlay's font could not be loaded: {error}");
        }
    }

    fn rebuild(&mut self, atlas: &mut FontAtlas) {
        atlas.clear();
        self.ranges = self.letters.iter().flat_map(|&letter| [u32::from(letter); 2]).chain([0]).collect();
        // SAFETY: they are pairs that end in a 0, and the atlas is cleared before they next change.
        let glyph_ranges = unsafe { FontGlyphRanges::from_ptr(self.ranges.as_ptr()) };
        let config = FontConfig { glyph_ranges, oversample_h: 1, ..FontConfig::default() };
        let files = self.files.get_or_init(read_system_fonts);
        let others =
            files.iter().map(|data| FontSource::TtfData { data, size_pixels: PIXELS, config: Some(config.clone()) });
        atlas.add_font(&Vec::from_iter([latin()].into_iter().chain(others)));
    }

    fn upload(&mut self, atlas: &mut FontAtlas, renderer: &mut dyn RenderContext) -> windows::core::Result<()> {
        let picture = atlas.build_rgba32_texture();
        let size = [picture.width, picture.height];
        let id = match self.textures.iter().find(|(known, _)| *known == size) {
            Some(&(_, id)) => renderer.replace_texture(id, picture.data, size[0], size[1]).map(|()| id)?,
            None => {
                let id = renderer.load_texture(picture.data, size[0], size[1])?;
                self.textures.push((size, id));
                id
            }
        };
        atlas.tex_id = id;
        Ok(())
    }
}

fn read_system_fonts() -> Vec<Vec<u8>> {
    let folder = PathBuf::from(std::env::var_os("WINDIR").unwrap_or_default()).join("Fonts");
    SYSTEM_FONTS.iter().filter_map(|name| std::fs::read(folder.join(name)).ok()).collect()
}

fn latin() -> FontSource<'static> {
    FontSource::DefaultFontData { config: Some(FontConfig { size_pixels: PIXELS, ..FontConfig::default() }) }
}

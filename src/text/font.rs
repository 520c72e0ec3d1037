//! A font's outlines and measures, and the work on it that is kept for the next step.

use std::borrow::Cow;
use std::fmt;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use harfrust::ShaperData;
use skrifa::instance::{LocationRef, Size};
use skrifa::string::StringId;
use skrifa::{FontRef, MetadataProvider};

use super::face::Face;
use super::line::{Line, ShapingCache, Style};
use crate::warning::warn;

/// What is kept is let go when its lines have this many bytes of text.
const MAX_CACHED_BYTES: usize = 1 << 16;

/// A typeface, from a font file. The default is the built-in one, Hack. Cloning one is cheap.
///
/// ```no_run
/// use flowfield::prelude::*;
///
/// let garamond = Font::open("EBGaramond.otf")?;
/// let title = Text::new("Affinity").font(&garamond).size(200.0).shape();
/// # Ok::<(), flowfield::Error>(())
/// ```
#[derive(Clone)]
pub struct Font {
    pub(super) face: Arc<Face>,
    cache: Arc<Mutex<ShapingCache>>,
}

impl Font {
    /// One of the fonts in a file, if it can be made out at all.
    pub(crate) fn new(bytes: Cow<'static, [u8]>, index: u32) -> Option<Self> {
        let font = FontRef::from_index(&bytes, index).ok()?;
        let metrics = font.metrics(Size::unscaled(), LocationRef::default());
        let em = Some(f64::from(metrics.units_per_em)).filter(|&em| em > 0.0)?;
        let name = name_of(&font);
        // Older fonts do not give the height of their capitals.
        let measured = || {
            let glyphs = font.glyph_metrics(Size::unscaled(), LocationRef::default());
            Some(glyphs.bounds(font.charmap().map('H')?)?.y_max)
        };
        let capitals = metrics.cap_height.filter(|&height| height > 0.0).or_else(measured);
        let (shaping, tails) = (ShaperData::new(&font), f64::from(metrics.descent.abs()) / em);
        let capitals = capitals.map_or(0.7, |height| f64::from(height) / em);
        let face = Arc::new(Face { bytes, index, name, shaping, em, capitals, tails });
        Some(Self { face, cache: Arc::default() })
    }

    /// The name that the font gives itself, such as `Hack Regular`.
    pub fn name(&self) -> &str {
        &self.face.name
    }

    /// Another font of the same `.ttc` or `.otc` collection: by its name, the end of that such as
    /// `Bold`, or its number from 1. For an empty name it is this font. So it is for one that the file
    /// lacks, with a warning that lists those that it has.
    #[must_use]
    pub fn select(&self, face: &str) -> Self {
        let (wanted, bytes) = (face.trim().to_lowercase(), &self.face.bytes);
        if wanted.is_empty() {
            return self.clone();
        }
        let fonts = (0..).map_while(|index| FontRef::from_index(bytes, index).ok());
        let names: Vec<_> = fonts.map(|font| name_of(&font)).collect();
        let fitting = (0..names.len()).filter(|&index| {
            (index + 1).to_string() == wanted || names[index].to_lowercase().ends_with(&wanted)
        });
        // "Italic" is not "Bold Italic".
        let index = fitting.min_by_key(|&index| names[index].len());
        index.and_then(|index| Self::new(bytes.clone(), index as u32)).unwrap_or_else(|| {
            warn(format_args!("the font has no face {face:?}; it has {}", names.join(", ")));
            self.clone()
        })
    }

    /// Its copyright and its licence, as it gives them itself.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn notice(&self) -> String {
        let tables = self.face.tables();
        let text = |id| Some(tables.localized_strings(id).english_or_first()?.to_string());
        let ids = [StringId::COPYRIGHT_NOTICE, StringId::LICENSE_DESCRIPTION];
        ids.into_iter().filter_map(text).collect::<Vec<_>>().join("\n\n")
    }

    pub(super) fn line(&self, text: &str, style: Style) -> Arc<Line> {
        let mut cache = self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(line) = cache.lines.get(&style).and_then(|lines| lines.get(text)) {
            return line.clone();
        }
        if cache.bytes > MAX_CACHED_BYTES {
            *cache = ShapingCache::default();
        }
        let line = Arc::new(Line::new(&self.face, &mut cache, text, style));
        cache.bytes += text.len();
        cache.lines.entry(style).or_default().insert(text.into(), line.clone());
        line
    }
}

fn name_of(font: &FontRef) -> String {
    let names = [StringId::FULL_NAME, StringId::FAMILY_NAME].into_iter();
    let name = names.filter_map(|id| font.localized_strings(id).english_or_first()).next();
    name.map_or("unnamed".into(), |name| name.chars().take(80).collect())
}

impl Default for Font {
    fn default() -> Self {
        static HACK: LazyLock<Font> = LazyLock::new(|| {
            Font::new(epaint_default_fonts::HACK_REGULAR.into(), 0)
                .expect("the built-in font is valid")
        });
        HACK.clone()
    }
}

impl PartialEq for Font {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.face, &other.face)
            || (self.face.index, &self.face.bytes) == (other.face.index, &other.face.bytes)
    }
}

impl fmt::Debug for Font {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Font").field(&self.name()).finish()
    }
}

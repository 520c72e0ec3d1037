//! From an SVG file to a shape, a graphic or pixels.
//!
//! `limits` refuses what would take too long, usvg turns the rest into paths, and `parts` makes
//! those into a list of painted areas. `ink`, `fills` and `pixels` start from that list, so a file
//! has the same outlines as a shape, a mask and an image. Only a picture that parts cannot stand
//! for, such as one with a translucent group or a shadow, is left to resvg.

mod css;
mod fills;
mod ink;
mod limits;
mod parts;
mod pixels;
mod rewrite;

use std::collections::BTreeSet;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use flate2::read::GzDecoder;
use image::{ImageFormat, RgbaImage};
use usvg::roxmltree::{self, Document, ParsingOptions};
use usvg::{ImageKind, Tree};

use self::limits::{Extras, Filters, Omission};
use self::parts::Artwork;
use self::rewrite::{Keep, StripPicture, rewrite};
use crate::canvas::Graphic;
use crate::error::{Error, Result, describe_panic};
use crate::math::Shape;
use crate::warning::warn;

const MAX_BYTES: usize = 16 << 20;
const GZIP: &[u8] = &[0x1f, 0x8b];

/// For a file whose markers and patterns could multiply it without end.
const LEFT_OUT: &str = "*{marker:none!important}pattern>*{display:none!important}";

impl Shape {
    /// Reads the outline of what an SVG file draws, in the pixels of its page. Use
    /// [`fit`](Self::fit) to put it on the canvas.
    ///
    /// Strokes become areas. A background is left out, and white that is painted over a darker
    /// colour makes a hole. Live text, patterns and pictures have no outline and get a warning, and links to other
    /// files are never followed.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is damaged, draws nothing, or is past a limit, such as 16 MiB
    /// or 20,000 elements.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let bytes = super::bundle::read(path, MAX_BYTES as u64)?;
        read(&bytes, path, |artwork, _, _, drawable| {
            // A shadow is no part of an outline.
            drawable.retain(|omission| *omission == Omission::Filter);
            artwork.drawn().map(ink::shape)
        })
        .map_err(|cause| Error::reading(path, cause))
    }
}

/// An SVG file as outlines in its own colours, unless only pixels can stand for it.
pub(super) fn svg_graphic(path: &Path) -> Result<Option<Graphic>> {
    let bytes = super::bundle::read(path, MAX_BYTES as u64)?;
    read(&bytes, path, |artwork, tree, _, drawable| {
        if pixels::needs_layers(tree.root()) {
            return Some(Ok(None));
        }
        drawable.clear();
        artwork
            .drawn()
            .map(|artwork| pixels::check_parts(&artwork).map(|()| fills::graphic(&artwork)))
    })
    .map_err(|cause| Error::reading(path, cause))
}

/// The text of an SVG file, if it has any.
pub(super) fn text_at(path: &Path) -> Option<String> {
    text_of(&super::bundle::read(path, MAX_BYTES as u64).ok()?).ok()
}

/// Whether a file starts as XML or gzip does, which no other kind of picture does.
pub(crate) fn is_svg(bytes: &[u8]) -> bool {
    let is_padding =
        |byte: &&u8| byte.is_ascii_whitespace() || b"\0\xef\xbb\xbf\xfe\xff".contains(byte);
    bytes.starts_with(GZIP) || bytes.iter().take(4096).find(|byte| !is_padding(byte)) == Some(&b'<')
}

/// An SVG's page with `longest` pixels on its longer side. The alpha is not premultiplied.
pub(crate) fn svg_pixels(bytes: &[u8], path: &Path, longest: u32) -> Result<RgbaImage, String> {
    read(bytes, path, |artwork, tree, filters, drawable| {
        let has_page = artwork.page.size.x.min(artwork.page.size.y) > 0.0;
        if has_page && pixels::needs_layers(tree.root()) {
            match pixels::composite(tree, filters, artwork.page, longest) {
                Err(_) if !drawable.is_empty() => {}
                image => return Some(image),
            }
        }
        drawable.clear();
        artwork.drawn().map(|artwork| pixels::paint(artwork, longest))
    })
}

/// An SVG with nothing in it but what is drawn. `picture` gives what to keep of one inside it.
pub(super) fn stripped(bytes: &[u8], picture: StripPicture) -> Result<String, String> {
    rewrite(&parse(&text_of(bytes)?)?.0, Keep::OnlyDrawn(picture))
}

/// A document that is within the limits, and what it has beyond plain shapes.
fn parse(text: &str) -> Result<(Document<'_>, Extras), String> {
    limits::check_text(text)?;
    let nodes_limit = 10 * limits::MAX_ELEMENTS as u32;
    let options = ParsingOptions { allow_dtd: true, nodes_limit, ..Default::default() };
    let document =
        Document::parse_with_options(text.trim(), options).map_err(|error| match error {
            roxmltree::Error::NodesLimitReached => limits::too_many_elements(),
            error => format!("it is damaged or cut short ({error})"),
        })?;
    limits::check(&document).map(|extras| (document, extras))
}

/// Makes something of a file's artwork, unless it draws nothing, and then warns of what that lacks.
/// `make` is told what the tree has beyond the artwork, and takes out of that what it does not draw.
fn read<T>(
    bytes: &[u8],
    path: &Path,
    make: impl FnOnce(Artwork, &Tree, Filters, &mut BTreeSet<Omission>) -> Option<Result<T, String>>,
) -> Result<T, String> {
    let mut text = text_of(bytes)?;
    if css::is_needed(&text) {
        text = rewrite(&parse(&text)?.0, Keep::All)?;
    }
    let (document, Extras { found: mut omissions, is_light, filters }) = parse(&text)?;
    let attempt = std::panic::AssertUnwindSafe(|| {
        let (tree, has_all_pictures) = tree_of(&document, is_light)?;
        omissions.retain(|omission| !(is_light && *omission == Omission::Marker));
        let is_drawable = |omission: &&Omission| match omission {
            Omission::Filter => true,
            Omission::Pattern => is_light,
            Omission::Picture => has_all_pictures,
            _ => false,
        };
        let mut drawable = omissions.iter().filter(is_drawable).copied().collect();
        let root = document.root_element();
        let is_set = |side| root.attribute(side).is_some_and(|length: &str| !length.ends_with('%'));
        let has_page = root.has_attribute("viewBox") || is_set("width") && is_set("height");
        let made = make(Artwork::new(&tree, has_page)?, &tree, filters, &mut drawable);
        omissions.retain(|omission| !drawable.contains(omission));
        made.unwrap_or_else(|| match omissions.first() {
            Some(omission) => Err(format!("it has only {omission}")),
            None => Err("it draws nothing on its page".into()),
        })
    });
    let made = std::panic::catch_unwind(attempt)
        .map_err(|panic| format!("it could not be worked out: {}", describe_panic(&*panic)))??;
    omissions.iter().for_each(|omission| warn(format_args!("{} has {omission}", path.display())));
    Ok(made)
}

fn text_of(bytes: &[u8]) -> Result<String, String> {
    let mut unpacked = Vec::new();
    let bytes = match bytes.starts_with(GZIP) {
        true => (GzDecoder::new(bytes).take(MAX_BYTES as u64 + 1).read_to_end(&mut unpacked))
            .map(|_| &unpacked[..])
            .map_err(|cause| format!("it is damaged or cut short ({cause})"))?,
        false => bytes,
    };
    if bytes.len() > MAX_BYTES {
        return Err(format!("it is past the limit of {} MiB", MAX_BYTES >> 20));
    }
    // Only names can be other than ASCII, so Illustrator's Latin-1 loses nothing that is drawn.
    let (text, _) = super::decode_text(bytes);
    match text.trim() {
        "" => Err("it is empty".into()),
        _ if !is_svg(bytes) => Err("it is not an SVG file".into()),
        _ if text.bytes().take(4).any(|byte| byte == 0) => {
            Err("it is not UTF-8 text; save it as UTF-8".into())
        }
        _ => Ok(text.into()),
    }
}

/// With whether every picture inside it is of a kind that can be drawn.
fn tree_of(document: &Document, is_light: bool) -> Result<(Tree, bool), String> {
    let style_sheet = (!is_light).then(|| LEFT_OUT.into());
    let options = usvg::Options { style_sheet, ..Default::default() };
    let has_all = AtomicBool::new(true);
    let picture = |bytes: Arc<Vec<u8>>| match image::guess_format(&bytes) {
        Ok(ImageFormat::Png) => Some(ImageKind::PNG(bytes)),
        Ok(ImageFormat::Jpeg) => Some(ImageKind::JPEG(bytes)),
        Ok(ImageFormat::Gif) => Some(ImageKind::GIF(bytes)),
        Ok(ImageFormat::WebP) => Some(ImageKind::WEBP(bytes)),
        _ => {
            has_all.store(false, Ordering::Relaxed);
            None
        }
    };
    // With these no link is followed, and no SVG inside it is opened.
    let image_href = usvg::ImageHrefResolver {
        resolve_data: Box::new(|_, bytes, _, _| picture(bytes)),
        resolve_string: Box::new(|_, _, _| None),
    };
    // A program that has usvg's `text` on gives this struct another field.
    #[allow(clippy::needless_update)]
    let resolvers = usvg::Resolvers { image_href, ..Default::default() };
    let tree = Tree::from_xmltree(document, &options, &resolvers).map_err(|error| match error {
        usvg::Error::InvalidSize => "its page has no width or no height".to_owned(),
        error => format!("it is damaged ({error})"),
    })?;
    Ok((tree, has_all.load(Ordering::Relaxed)))
}

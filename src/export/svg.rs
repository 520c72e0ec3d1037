//! SVG for pen plotters: polylines in millimetres, with one Inkscape layer for each pen.

use std::io::{Read, Write};
use std::path::Path;

use quick_xml::events::Event;
use quick_xml::name::QName;

use super::file;
use super::parts::{self, Tag};
use crate::canvas::Cap;
use crate::error::{Error, Result};
use crate::limits;
use crate::piece::Piece;
use crate::plotter::{PenLayer, Plan};
use crate::render::Progress;

const ELEMENT: &str = "flowfield:piece";
/// The element of each part of a longer piece than libxml2 reads as one text, 10 million bytes.
const PART: &str = "flowfield:part";
const LONGEST_TEXT: usize = 9_900_000;

pub(super) fn plot(
    piece: &Piece,
    out: &mut dyn Write,
    path: &Path,
    progress: &dyn Progress,
) -> Result<()> {
    let text = piece.to_export_toml(file::folder_of(path));
    file::check_length(&text, path)?;
    write(out, &Plan::of(piece, progress)?, &text).map_err(|cause| Error::writing(path, cause))
}

fn write(out: &mut dyn Write, plan: &Plan, piece: &str) -> std::io::Result<()> {
    let Plan { page, paper: background, layers } = plan;
    let short = |millimetres: f64| (millimetres * 1000.0).round() / 1000.0;
    let [width, height] = page.map(short);
    let element = |Tag { name, text }| match quick_xml::escape::partial_escape(text) {
        text if name == parts::WHOLE => format!("<{ELEMENT}>{text}</{ELEMENT}>"),
        text => format!(r#"<{PART} id="{name}">{text}</{PART}>"#),
    };
    let metadata: String = parts::split(piece, LONGEST_TEXT).into_iter().map(element).collect();
    // The background is a style and a page colour, which viewers show and plotters ignore.
    writeln!(
        out,
        r#"<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape" xmlns:sodipodi="http://sodipodi.sourceforge.net/DTD/sodipodi-0.dtd" xmlns:flowfield="urn:flowfield" width="{width}mm" height="{height}mm" viewBox="0 0 {width} {height}" style="background-color:{background}">
<metadata>{metadata}</metadata>
<sodipodi:namedview pagecolor="{background}" inkscape:document-units="mm"/>"#
    )?;
    let used = (1..).zip(layers).filter(|(_, layer)| !layer.toolpaths.is_empty());
    for (number, PenLayer { pen, toolpaths }) in used {
        let (label, color) = (quick_xml::escape::escape(pen.label()), pen.color);
        writeln!(
            out,
            r#"<g id="layer{number}" inkscape:groupmode="layer" inkscape:label="{number} {label}" fill="none" stroke="{color}" stroke-linejoin="round">"#
        )?;
        for toolpath in toolpaths {
            let pair = |point: &kurbo::Point| format!("{},{}", short(point.x), short(point.y));
            let points: Vec<_> = toolpath.points.iter().map(pair).collect();
            let (width, points) = (short(toolpath.width), points.join(" "));
            let cap = match toolpath.cap {
                Cap::Round => r#" stroke-linecap="round""#,
                Cap::Square => r#" stroke-linecap="square""#,
                Cap::Butt => "",
            };
            writeln!(out, r#"<polyline stroke-width="{width}"{cap} points="{points}"/>"#)?;
        }
        writeln!(out, "</g>")?;
    }
    writeln!(out, "</svg>")
}

/// The text of the piece in an SVG, if it has one.
pub(super) fn piece_in(path: &Path) -> Result<Option<String>> {
    let file = std::fs::File::open(path).map_err(|cause| Error::reading(path, cause))?;
    // The piece comes first, and escaping makes it at most five times as long.
    let mut bytes = Vec::new();
    let read = file.take(6 * limits::PIECE_BYTES as u64).read_to_end(&mut bytes);
    read.map_err(|cause| Error::reading(path, cause))?;
    let (text, _) = crate::import::decode_text(&bytes);
    let mut reader = quick_xml::Reader::from_reader(text.as_bytes());
    let failed =
        |cause: quick_xml::Error| Error::reading(path, format!("it is not a whole SVG ({cause})"));
    let (mut buffer, mut tags) = (Vec::new(), Vec::new());
    loop {
        buffer.clear();
        let (element, name) = match reader.read_event_into(&mut buffer).map_err(failed)? {
            Event::Start(start) if start.name() == QName(ELEMENT) => (ELEMENT, parts::WHOLE.into()),
            Event::Start(start) if start.name() == QName(PART) => {
                let id = start.try_get_attribute("id").map_err(|cause| failed(cause.into()))?;
                (PART, id.map(|id| id.value.into_owned()).unwrap_or_default())
            }
            Event::Start(_) | Event::Empty(_) if !tags.is_empty() => break,
            Event::Eof => break,
            _ => continue,
        };
        let escaped = reader.read_text_into(QName(element), &mut buffer).map_err(failed)?;
        let text = quick_xml::escape::unescape(&escaped).map_err(|cause| failed(cause.into()))?;
        tags.push(Tag { name, text: text.into_owned() });
        if element == ELEMENT {
            break;
        }
    }
    Ok(parts::join(tags))
}

#[cfg(test)]
mod tests {
    use resvg::{tiny_skia, usvg};

    use super::plot;
    use crate::prelude::*;
    use crate::{Piece, Player};

    struct Ends;

    impl Sketch for Ends {
        const NAME: &str = "ends";
        type Params = ();

        fn new(_: &Context, (): &()) -> Self {
            Self
        }

        fn draw(&self, _: &Context, (): &(), canvas: &mut Canvas) {
            let wide = || Stroke::new(60.0, WHITE);
            let strokes = [
                wide().cap(Cap::Square),
                wide().taper(0.5, 0.5),
                wide().cap(Cap::Square).taper(0.0, 0.8),
                wide().cap(Cap::Butt).taper(0.3, 0.0),
            ];
            for (y, stroke) in [70.0, 220.0, 370.0, 520.0].into_iter().zip(strokes) {
                canvas.line(Point::new(100.0, y), Point::new(700.0, y), stroke);
            }
        }

        fn memory((): &()) -> Memory {
            Memory::NONE
        }
    }

    #[test]
    fn tapers_and_caps_cover_what_they_do_in_pixels() {
        let (piece, mut svg) = (Piece::new::<Ends>(0), Vec::new());
        plot(&piece, &mut svg, "a.svg".as_ref(), &()).unwrap();
        let svg = String::from_utf8(svg).unwrap();
        let tree = usvg::Tree::from_str(&svg, &Default::default(), &Default::default()).unwrap();
        let mut shown = tiny_skia::Pixmap::new(800, 600).unwrap();
        resvg::render(&tree, tiny_skia::Transform::identity(), &mut shown.as_mut());
        let mut player = Player::new(&piece, [800, 600]).unwrap();
        player.seek(0).unwrap();
        let drawn = player.pixels();
        for (place, x) in (0..4).flat_map(|place| (0..800).map(move |x| (place, x))) {
            let [a, b] = [shown.data(), &drawn].map(|pixels| {
                (150 * place..150 * place + 150).filter(|y| pixels[4 * (800 * y + x)] > 160).count()
            });
            assert!(a.abs_diff(b) <= 6, "line {place} is {a} wide at {x}, and not {b}");
        }
    }
}

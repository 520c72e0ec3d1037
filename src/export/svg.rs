//! SVG for pen plotters: polylines in millimetres, with one Inkscape layer for each pen.

use std::io::{BufReader, Read, Write};
use std::path::Path;

use kurbo::{Point, Rect};
use quick_xml::events::Event;
use quick_xml::name::QName;

use super::page::{MILLIMETRES_PER_INCH, paper_of};
use super::parts::{self, Entry};
use super::plot::{pens, polyline};
use super::{Watcher, file, wind};
use crate::canvas::{Canvas, Cap, Color, Line};
use crate::error::{Error, Result};
use crate::sketch::{Pens, Piece, Player, limits};

const ELEMENT: &str = "flowfield:piece";
/// The element of each part of a longer piece than libxml2 reads as one text, 10 million bytes.
const PART: &str = "flowfield:part";
const LONGEST_TEXT: usize = 9_900_000;
/// In millimetres. With the rounding of coordinates, a line strays by less than 0.05.
const TOLERANCE: f64 = 0.049;
/// Without a paper, a canvas unit is a CSS pixel.
const MILLIMETRES_PER_UNIT: f64 = MILLIMETRES_PER_INCH / 96.0;

/// A line on the page, in millimetres.
struct Track {
    points: Vec<Point>,
    width: f64,
    cap: Cap,
    color: Color,
}

pub(super) fn render(still: Piece, path: &Path, watcher: &dyn Watcher) -> Result<()> {
    paper_of(&still)?;
    file::write_attended(path, watcher, move |out, path, watcher| plot(&still, out, path, watcher))
}

fn plot(piece: &Piece, out: &mut dyn Write, path: &Path, watcher: &dyn Watcher) -> Result<()> {
    let canvas = piece.canvas.map(f64::from);
    let [page, room] =
        paper_of(piece)?.unwrap_or([canvas.map(|side| side * MILLIMETRES_PER_UNIT); 2]);
    let text = piece.to_toml(file::folder_of(path));
    file::check_length(&text, path)?;
    let mut player = Player::on(piece, Canvas::vector(piece.canvas))?;
    wind(&mut player, piece.moment() as u32, watcher)?;
    let (lines, background) = player.canvas().plot();
    let tracks: Vec<Track> = lines.flat_map(|line| place(&line, canvas, page, room)).collect();
    if tracks.is_empty() {
        return Err(Error::failure(format!(
            "the sketch {:?} draws no lines here, and a pen cannot shade pixels; render it to .png instead",
            piece.sketch.name
        )));
    }
    let (pens, chosen) = pens::assign(
        piece.output.pens.as_ref().unwrap_or(&Pens::Count(4)),
        tracks.iter().map(|track| track.color),
    );
    let mut layers: Vec<_> = pens.into_iter().map(|pen| (pen, Vec::new())).collect();
    tracks.iter().zip(chosen).for_each(|(track, pen)| layers[pen].1.push(track));
    write(out, page, background, &text, &layers).map_err(|cause| Error::writing(path, cause))?;
    let metres = tracks.iter().map(|track| polyline::length(&track.points)).sum::<f64>() / 1000.0;
    let used = layers.iter().filter(|layer| !layer.1.is_empty()).count();
    watcher.note(&format!(
        "{} lines, {metres:.2} m drawn, {used} pen{}",
        tracks.len(),
        if used == 1 { "" } else { "s" }
    ));
    Ok(())
}

/// Clips a line to the canvas and puts it on the page.
fn place(line: &Line, canvas: [f64; 2], page: [f64; 2], room: [f64; 2]) -> Vec<Track> {
    let zoom = (room[0] / canvas[0]).min(room[1] / canvas[1]);
    let [left, top] = [0, 1].map(|axis| (page[axis] - canvas[axis] * zoom) / 2.0);
    let points: Vec<_> =
        line.points.iter().map(|point| Point::new(point.x.into(), point.y.into())).collect();
    let parts = polyline::clip(&points, Rect::new(0.0, 0.0, canvas[0], canvas[1])).into_iter().map(
        |part| {
            let part: Vec<_> = part
                .iter()
                .map(|point| Point::new(left + point.x * zoom, top + point.y * zoom))
                .collect();
            Track {
                points: polyline::simplify(&part, TOLERANCE),
                width: f64::from(line.width) * zoom,
                cap: line.cap,
                color: line.color,
            }
        },
    );
    parts.filter(|track| polyline::length(&track.points) > 0.0).collect()
}

fn write(
    out: &mut dyn Write,
    page: [f64; 2],
    background: Color,
    piece: &str,
    layers: &[(Color, Vec<&Track>)],
) -> std::io::Result<()> {
    let short = |millimetres: f64| (millimetres * 1000.0).round() / 1000.0;
    let [width, height] = page.map(short);
    let element = |Entry { name, text }| match quick_xml::escape::partial_escape(text) {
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
    for (number, (pen, tracks)) in (1..).zip(layers).filter(|(_, layer)| !layer.1.is_empty()) {
        writeln!(
            out,
            r#"<g id="layer{number}" inkscape:groupmode="layer" inkscape:label="{number} {pen}" fill="none" stroke="{pen}" stroke-linejoin="round">"#
        )?;
        let ends: Vec<_> = tracks
            .iter()
            .map(|track| [track.points[0], track.points[track.points.len() - 1]])
            .collect();
        for (index, backward) in polyline::order(&ends, page) {
            let track = tracks[index];
            let mut points: Vec<_> = track
                .points
                .iter()
                .map(|point| format!("{},{}", short(point.x), short(point.y)))
                .collect();
            if backward {
                points.reverse();
            }
            let (width, points) = (short(track.width), points.join(" "));
            let cap = match track.cap {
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
    let mut reader =
        quick_xml::Reader::from_reader(BufReader::new(file.take(6 * limits::PIECE_BYTES as u64)));
    let failed =
        |cause: quick_xml::Error| Error::reading(path, format!("it is not a whole SVG ({cause})"));
    let (mut buffer, mut entries) = (Vec::new(), Vec::new());
    loop {
        buffer.clear();
        let (element, name) = match reader.read_event_into(&mut buffer).map_err(failed)? {
            Event::Start(start) if start.name() == QName(ELEMENT) => (ELEMENT, parts::WHOLE.into()),
            Event::Start(start) if start.name() == QName(PART) => {
                let id = start.try_get_attribute("id").map_err(|cause| failed(cause.into()))?;
                (PART, id.map(|id| id.value.into_owned()).unwrap_or_default())
            }
            Event::Start(_) | Event::Empty(_) if !entries.is_empty() => break,
            Event::Eof => break,
            _ => continue,
        };
        let escaped = reader.read_text_into(QName(element), &mut buffer).map_err(failed)?;
        let text = quick_xml::escape::unescape(&escaped).map_err(|cause| failed(cause.into()))?;
        entries.push(Entry { name, text: text.into_owned() });
        if element == ELEMENT {
            break;
        }
    }
    Ok(parts::join(entries))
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

//! SVG files as shapes: as drawing programs save them, against resvg, and past each limit.

use flowfield::prelude::*;

use crate::support::*;

/// A frame, 60 by 60 with a hole of 20 by 20, in the middle of a page of 100 by 100.
const FRAME: &str = "M20 20H80V80H20ZM40 40V60H60V40Z";
const SQUARE: &str = r#"<rect x="20" y="20" width="60" height="60"/>"#;

fn page(body: &str) -> String {
    let spaces = r#"xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink""#;
    format!(r#"<svg {spaces} viewBox="0 0 100 100">{body}</svg>"#)
}

fn open(file: impl AsRef<[u8]>) -> Result<Shape, String> {
    let desk = Desk::new();
    desk.write("logo.svg", file);
    Shape::open(desk.path("logo.svg")).map_err(|error| error.to_string())
}

/// At four pixels to a unit.
fn by_resvg(file: &str) -> resvg::tiny_skia::Pixmap {
    let tree = usvg::Tree::from_str(file, &Default::default(), &Default::default()).unwrap();
    let mut pixmap = resvg::tiny_skia::Pixmap::new(400, 400).unwrap();
    resvg::render(&tree, usvg::Transform::from_scale(4.0, 4.0), &mut pixmap.as_mut());
    pixmap
}

fn assert_is_the_frame(file: impl AsRef<[u8]>) {
    let shown = text(file.as_ref());
    let shape = open(file).unwrap_or_else(|error| panic!("{error}\n{shown}"));
    let shape = shape.fit([0.0, 0.0], [60.0, 60.0]);
    let frame = Shape::rect([0.0, 0.0], [60.0, 60.0]).cut(&Shape::rect([20.0; 2], [20.0; 2]));
    let wrong = shape.cut(&frame).area() + frame.cut(&shape).area();
    assert!(wrong < 0.1 && shape.outlines().len() == 2, "{wrong} {shape:?}\n{shown}");
}

fn assert_refused(file: impl AsRef<[u8]>, cause: &str) {
    let said = open(file).expect_err(cause);
    assert!(said.contains("logo.svg") && said.contains(cause), "{cause}: {said}");
}

#[test]
fn every_way_to_draw_a_frame_gives_the_same_shape() {
    let hole = r#"x="40" y="40" width="20" height="20""#;
    let frame = format!(r#"<path d="{FRAME}"/>"#);
    for body in [
        frame.clone(),
        r#"<path fill-rule="evenodd" d="M20 20H80V80H20ZM40 40H60V60H40Z"/>"#.into(),
        r#"<path d="M30 30H70V70H30Z" fill="none" stroke="red" stroke-width="20"/>"#.into(),
        r#"<path d="M30 30H70V70H30Z" fill="white" stroke="navy" stroke-width="20"/>"#.into(),
        format!(r##"{SQUARE}<rect {hole} fill="#fff"/>"##),
        format!(r##"<g fill="#036">{SQUARE}</g><rect {hole} fill="#ffe"/>"##),
        format!(r##"<g fill="#300">{SQUARE}</g><rect {hole} fill="#f90"/>"##),
        format!(r#"<g fill="white">{frame}</g>"#),
        format!(r#"<circle cx="50" cy="50" r="48" fill="white"/>{frame}"#),
        format!(r#"<rect width="100%" height="100%"/><g fill="gold">{SQUARE}</g><rect {hole}/>"#),
        format!(r#"<ellipse cx="50" cy="90" rx="30" ry="5" opacity="0.2"/>{frame}"#),
        format!(r#"{frame}<circle cx="150" r="9"/><circle r="9" visibility="hidden"/>"#),
        format!(
            r#"<g transform="matrix(0 2 -2 0 100 0)"><g transform="scale(.5)">{frame}</g></g>"#
        ),
        format!(r#"<clipPath id="c">{frame}</clipPath><circle r="200" clip-path="url(#c)"/>"#),
        format!(
            r#"<mask id="m"><g fill="white">{SQUARE}</g><rect {hole}/></mask>
            <circle r="200" mask="url(#m)"/>"#
        ),
        (0..4).fold(r#"<defs><path id="a" d="M20 20H70V40H20Z"/></defs>"#.into(), |body, i| {
            body + &format!(r##"<use xlink:href="#a" transform="rotate({} 50 50)"/>"##, 90 * i)
        }),
        format!(r##"<g id="a">{frame}<use href="#a"/></g>"##),
    ] {
        assert_is_the_frame(page(&body));
    }
    assert_is_the_frame(format!(r#"<svg><g transform="translate(-50 300)">{frame}</g></svg>"#));
    assert_is_the_frame(format!(r#"<svg width="3cm" height="3cm">{frame}</svg>"#));
    assert_is_the_frame(format!("\u{feff}\r\n<?xml version='1.0'?>\r\n{}\r\n", page(&frame)));
}

#[test]
fn files_as_inkscape_illustrator_and_figma_save_them_are_read() {
    assert_is_the_frame(
        r##"<?xml version="1.0" encoding="UTF-8" standalone="no"?>
        <svg width="210mm" height="297mm" viewBox="0 0 210 297" xmlns="http://www.w3.org/2000/svg"
          xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"
          xmlns:sodipodi="http://sodipodi.sourceforge.net/DTD/sodipodi-0.dtd">
        <sodipodi:namedview pagecolor="#ffffff"><inkscape:grid type="xygrid"/></sodipodi:namedview>
        <g inkscape:groupmode="layer" style="display:none"><circle cx="50" cy="50" r="40"/></g>
        <g inkscape:groupmode="layer" transform="translate(12.5,-7.25)">
          <rect style="fill:none;stroke:#000000;stroke-width:2;stroke-dasharray:none"
            x="90" y="140" width="4" height="4"/></g></svg>"##,
    );
    let illustrator = format!(
        r##"<?xml version="1.0" encoding="iso-8859-1"?>
        <!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd" [
          <!ENTITY ns_ai "http://ns.adobe.com/AdobeIllustrator/10.0/">
          <!ENTITY ns_svg "http://www.w3.org/2000/svg">
          <!ENTITY st1 "fill:#FFFFFF;">
        ]>
        <svg id="Ebene_ä" xmlns="&ns_svg;" xmlns:i="&ns_ai;" x="0px" y="0px" viewBox="0 0 100 100"
          style="enable-background:new 0 0 100 100;" xml:space="preserve">
        <style type="text/css">.st0{{fill:#E30613;}} .st2,.st3{{display:none;}}</style>
        <switch><foreignObject requiredExtensions="&ns_ai;" width="1" height="1"><i:pgfRef/></foreignObject>
        <g i:extraneous="self"><g class="st0">{SQUARE}</g><circle class="st2" r="30"/>
        <polygon style="&st1;" points="40,40 60,40 60,60 40,60 "/></g></switch>
        <i:pgf><![CDATA[eJzsvWmP]]></i:pgf></svg>"##
    );
    assert_is_the_frame(illustrator.chars().map(|latin| latin as u8).collect::<Vec<_>>());
    assert_is_the_frame(format!(
        r##"<svg width="100" height="100" viewBox="0 0 100 100" fill="none" xmlns="http://www.w3.org/2000/svg">
        <rect width="100" height="100" fill="#1E1E1E"/>
        <g clip-path="url(#clip0)"><rect width="100" height="100" fill="white"/>
        <g filter="url(#filter0)"><path fill-rule="evenodd" d="{FRAME}" fill="url(#paint0)"/></g></g>
        <defs><filter id="filter0"><feGaussianBlur stdDeviation="2"/></filter>
        <linearGradient id="paint0" x2="100" gradientUnits="userSpaceOnUse">
          <stop stop-color="#7B61FF"/><stop offset="1" stop-color="#0ACF83"/></linearGradient>
        <clipPath id="clip0"><rect width="100" height="100" fill="white"/></clipPath></defs></svg>"##
    ));
}

#[test]
fn white_that_stands_alone_is_part_of_the_mark() {
    let sign = r#"<circle cx="20" cy="50" r="15" fill="crimson"/>"#;
    let white = r#"<path d="M50 40h40v20H50zM15 45h10v10H15z" fill="white"/>"#;
    let apart = white.replace("zM", r#"z" fill="white"/><path d="M"#);
    let shape = open(page(&format!("{sign}{apart}"))).unwrap();
    let inside = [[10.0, 50.0], [20.0, 50.0], [70.0, 50.0]].map(|point| shape.contains(point));
    assert_eq!(inside, [true, false, true]);
}

#[test]
fn black_and_white_drawings_have_the_shape_that_resvg_paints() {
    let mut random = Random::new(6, 0);
    for round in 0..12 {
        let mut body = String::from(
            r#"<rect width="100" height="100" fill="white"/>
            <clipPath id="c"><circle cx="50" cy="50" r="35"/></clipPath>"#,
        );
        for i in 0..9 {
            let curve: Vec<_> = (0..14).map(|_| random.index(100).to_string()).collect();
            let styles = [
                "fill='$'",
                "fill='$' fill-rule='evenodd' clip-path='url(#c)'",
                "fill='none' stroke='$' stroke-width='5' stroke-linecap='round'",
                "fill='none' stroke='$' stroke-width='3' stroke-dasharray='9 4' transform='skewX(20)'",
            ];
            let style = styles[random.index(4)].replace('$', ["black", "white"][i % 2]);
            body +=
                &format!("<path d='M{}C{}' {style}/>", curve[..2].join(" "), curve[2..].join(" "));
        }
        let (pixmap, shape) = (by_resvg(&page(&body)), open(page(&body)).unwrap());
        let wrong = (0..).zip(pixmap.pixels()).filter(|(i, pixel)| {
            let point = Point::new((i % 400) as f32 + 0.5, (i / 400) as f32 + 0.5) / 4.0;
            pixel.red() == if shape.contains(point) { 255 } else { 0 }
        });
        assert!(wrong.count() < 20 && shape.area() > 100.0, "{round}");
    }
}

#[test]
fn as_an_image_it_has_the_colours_that_resvg_paints() {
    let file = page(
        r##"<linearGradient id="a" gradientTransform="rotate(30)">
          <stop stop-color="teal"/><stop offset="1" stop-color="gold"/></linearGradient>
        <radialGradient id="b" href="#a" fx="0.3" spreadMethod="reflect" r="0.3"/>
        <clipPath id="c"><circle cx="20" cy="20" r="25"/></clipPath>
        <rect width="100" height="100" fill="url(#a)"/>
        <g transform="translate(50 10) rotate(20)" clip-path="url(#c)" opacity="0.6">
          <rect width="40" height="60" fill="url(#b)"/></g>
        <path d="M10 90Q30 20 90 80" fill="none" stroke="crimson" stroke-width="9"/>"##,
    );
    let (desk, cx) = (Desk::new(), Context::new(0, [400, 400], 0));
    desk.write("logo.svg", &file);
    let image = Image::open(desk.path("logo.svg")).unwrap().fit(&cx);
    let expected = by_resvg(&file);
    let wrong = (0..).zip(expected.data().chunks(4)).filter(|(i, pixel)| {
        let color = image.color(Point::new((i % 400) as f32 + 0.5, (i / 400) as f32 + 0.5));
        largest_change(&color.to_rgb8(), &pixel[..3]) > 4
    });
    // Those along the edges, which the two smooth in different ways.
    assert!(wrong.count() < 2500);
}

#[test]
fn what_is_left_out_gets_a_warning_and_no_link_is_followed() {
    let desk = Desk::new();
    let render = |body: &str| {
        desk.write("logo.svg", page(&format!(r#"<path d="{FRAME}"/>{body}"#)));
        let flags = "--seed 1 --set particles=300 --set logo=logo.svg --size 100";
        let output = desk.sh(&format!("flowfield render lettering {flags} --frames 300..301 -o -"));
        (output.stdout, text(&output.stderr))
    };
    desk.write("other.svg", page(r#"<circle id="a" r="99"/>"#));
    let (plain, _) = render("");
    for (body, advice) in [
        (
            "<text y='9'><tspan>Acme</tspan></text>",
            "live text, which is not read; convert it to outlines",
        ),
        ("<image href='other.svg' width='99' height='99'/>", "a link to another file"),
        ("<use href='other.svg#a'/>", "a link to another file"),
        ("<image href='data:image/png;base64,AAAA' width='9' height='9'/>", "a picture inside it"),
    ] {
        let (pixels, said) = render(body);
        assert!(pixels == plain && said.matches("warning").count() == 1, "{said}");
        assert!(said.contains(&format!("logo.svg has {advice}")), "{said}");
    }
    let unseen =
        "<g style='display: none'><text>Old</text></g><text/><defs><marker id='m'/></defs>";
    assert!(!render(unseen).1.contains("warning"));
    assert_refused(page("<text y='50'>Acme</text>"), "only live text, which is not read; convert");
    let outside =
        format!("<!DOCTYPE svg [<!ENTITY a SYSTEM '{}'>]>", desk.path("other.svg").display());
    assert_refused(outside + &page("&a;"), "damaged");
}

#[test]
fn a_bad_file_gets_a_message_that_names_it() {
    let whole = page(SQUARE);
    assert_refused("", "empty");
    assert_refused(b"\x89PNG\r\n", "not an SVG");
    assert_refused("<html><p/></html>", "not an SVG");
    assert_refused(b"\x1f\x8b\x08", "cut short");
    assert_refused(whole.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(), "UTF-8");
    assert_refused(&whole[..whole.len() - 9], "cut short");
    assert_refused(page(""), "draws nothing");
    assert_refused(
        page("<circle cx='500' r='9'/><path d='M0 0L9 9'/>"),
        "draws nothing on its page",
    );
    assert_refused(format!("<svg width='0' height='9'>{SQUARE}</svg>"), "no width");
    assert!(Shape::open("nowhere.svg").unwrap_err().to_string().contains("nowhere.svg"));
}

#[test]
fn a_file_past_a_limit_is_refused() {
    let many = |count, each: &dyn Fn(usize) -> String| (0..count).map(each).collect::<String>();
    let nested = |depth| page(&format!("{}{SQUARE}{}", "<g>".repeat(depth), "</g>".repeat(depth)));
    assert!(open(nested(60)).is_ok());
    assert_refused(nested(100_000), "nested past the limit of 64");
    assert_refused(page(&" ".repeat(17 << 20)), "16 MiB");
    assert_refused(page(&SQUARE.repeat(20_001)), "20000 elements");
    assert_refused(page(&format!("<path d='M0 0{}'/>", "l1.5.5".repeat(200_000))), "200000 points");
    assert_refused(
        page("<path d='M0 0H99' stroke='red' stroke-dasharray='1e-4'/>"),
        "200000 points",
    );
    assert_refused(page(&format!("<g {}/>", many(50_000, &|i| format!("a{i}='' ")))), "attributes");
    assert_refused(page(&format!("<g stroke-dasharray='{}'/>", "1 ".repeat(9999))), "4096 bytes");
    let stops = "<stop/>".repeat(9999);
    assert_refused(page(&format!("<linearGradient>{stops}</linearGradient>")), "1000 stops");

    let doubling = |i| format!("<g id='a{}'><use href='#a{i}'/><use href='#a{i}'/></g>", i + 1);
    assert_refused(
        page(&format!("<g id='a0'>{SQUARE}</g>{}", many(30, &doubling))),
        "20000 elements",
    );
    let chain = |i| format!("<clipPath id='c{i}' class='c{i}'>{SQUARE}</clipPath>");
    let links = |i| format!(".c{i}{{clip-path:url(#c{})}}", i + 1);
    assert_refused(
        page(&format!("<style>{}</style>{}", many(999, &links), many(999, &chain))),
        "nested",
    );
    assert_refused(
        nested(60).replacen("<g>", "<style>a g g g g g g g g{fill:red}</style><g>", 1),
        "styles",
    );

    let with_entities =
        |entities: &str, body: &str| format!("<!DOCTYPE svg [{entities}]>{}", page(body));
    assert_refused(with_entities("<!ENTITY a 'ha'><!ENTITY b '&a;&a;'>", "&b;"), "entities");
    let long = format!("<!ENTITY a '{}'>", "ha".repeat(50_000));
    assert_refused(with_entities(&long, &"&a;".repeat(50_000)), "entities expand");

    let mut random = Random::new(7, 0);
    let scribble: String = (0..40_000).map(|_| format!("{} ", random.range(0.0..100.0))).collect();
    assert_refused(page(&format!("<polygon points='{scribble}'/>")), "crossings");
}

//! Fonts, text laid out in them, and `lettering`. The second font comes with the built-in one.

use flowfield::prelude::*;

use crate::support::*;

/// Every character of the built-in font is this wide, in ems.
const ADVANCE: f32 = 1233.0 / 2048.0;

fn open(bytes: &[u8]) -> Result<Font, String> {
    let desk = Desk::new();
    desk.write("some.ttf", bytes);
    Font::open(desk.path("some.ttf")).map_err(|error| error.to_string())
}

fn ubuntu() -> Font {
    open(epaint_default_fonts::UBUNTU_LIGHT).unwrap()
}

fn shapes(text: Text) -> Vec<Shape> {
    text.letters().into_iter().map(|letter| letter.shape).collect()
}

#[test]
fn pairs_are_kerned_and_ligatures_formed() {
    let font = ubuntu();
    let text = |text: &str| Text::new(text).font(&font).size(1000.0);
    assert_eq!(font.name(), "Ubuntu Light");
    assert!(text("AV").width() < text("A").width() + text("V").width() - 20.0);
    assert_eq!(text("HH").width(), 2.0 * text("H").width());
    assert_eq!(text("fin").letters().len(), 2);
    assert_eq!(text("fin").tracking(0.1).letters().len(), 3);
    // An accent that is typed after its letter is the same letter.
    assert_eq!(text("cafe\u{301}").shape(), text("café").shape());
}

#[test]
fn each_direction_reads_its_own_way() {
    // Hack has no Hebrew or Arabic, so the marks that override a direction stand in for them.
    let order = |text: &str| shapes(Text::new(text));
    assert_eq!(order("ab \u{202e}cde\u{202c} fg"), order("ab edc fg"));
    // Brackets are mirrored, so that they still enclose.
    assert_eq!(order("\u{202e}(ab]"), order("[ba)"));
    // Its first letter makes a line read from the right, while each number still reads from the left.
    let (hebrew, numbers) = (order("א 12 34"), order("34 12"));
    assert_eq!((hebrew.len(), &hebrew[..4]), (5, &numbers[..]));
    assert_eq!(order("aβв"), [order("a"), order("β"), order("в")].concat());
}

#[test]
fn lines_are_aligned_and_anchored() {
    let text = Text::new("HHHH\r\nHH").size(100.0).leading(2.0);
    assert!((text.width() - 400.0 * ADVANCE).abs() < 1e-3);
    assert!((text.clone().tracking(0.1).width() - text.width() - 30.0).abs() < 1e-3);
    for (align, first, last) in
        [(Align::Left, 0.5, 1.5), (Align::Center, -1.5, 0.5), (Align::Right, -3.5, -0.5)]
    {
        let letters = text.clone().align(align).letters();
        let expected = [[first * ADVANCE, 0.0], [last * ADVANCE, 2.0]].map(Point::from);
        assert!(letters[0].place.distance(expected[0] * 100.0) < 1e-3, "{align:?}");
        assert!(letters[5].place.distance(expected[1] * 100.0) < 1e-3 && letters[5].line == 1);
    }
    let bounds = |anchor| text.clone().anchor(anchor).bounds();
    let bottom = |bounds: Bounds| bounds.corner.y + bounds.size.y;
    assert!((bottom(bounds(Anchor::Baseline)) - 200.0).abs() < 1e-3);
    assert!(bounds(Anchor::Top).corner.y.abs() < 0.5);
    assert!(bounds(Anchor::Middle).center().y.abs() < 0.5);
    assert!((-5.0..=0.0).contains(&bottom(Text::new("H\ngyp").anchor(Anchor::Bottom).bounds())));
}

#[test]
fn the_letters_in_their_places_are_the_text() {
    let text = Text::new("Waves of\nfine gräy").font(&ubuntu()).anchor(Anchor::Middle);
    let letters = text.letters();
    let placed = |letter: &Letter| letter.shape.transform(Transform::translate(letter.place));
    let (parts, whole) = (letters.iter().map(placed).collect::<Shape>(), text.shape());
    assert_eq!(letters.len(), 14);
    assert!(parts.cut(&whole).area() + whole.cut(&parts).area() < 1e-3 * whole.area());
    assert!(letters[0].shape.bounds().center().length() < 1.0);
    let o = &Text::new("O").size(100.0).anchor(Anchor::Middle).letters()[0].shape;
    assert!(!o.contains(Point::ZERO) && o.contains([20.0, 0.0]));
}

#[test]
fn text_comes_out_the_same_however_much_went_before() {
    let font = ubuntu();
    let first = Text::new("office 0").font(&font).shape();
    for line in 0..300 {
        assert!(Text::new(format!("{line:>300}")).font(&font).width() > 0.0);
    }
    assert_eq!(Text::new("office 0").font(&font).shape(), first);
    for blank in ["", " ", "\n\n", "\t\0\u{200b}\u{3000}"] {
        assert!(Text::new(blank).shape().is_empty() && Text::new(blank).letters().is_empty());
    }
    assert!(Text::new("a").size(f32::NAN).shape().is_empty());
}

#[test]
fn a_collection_gives_its_first_font() {
    let font = epaint_default_fonts::UBUNTU_LIGHT;
    // A header in front, which moves every table along by its 16 bytes.
    let mut collection = [b"ttcf\0\x01\0\0\0\0\0\x01\0\0\0\x10", font].concat();
    for table in 0..usize::from(font[5]) {
        let offset: &mut [u8; 4] = collection[36 + 16 * table..].first_chunk_mut().unwrap();
        *offset = (u32::from_be_bytes(*offset) + 16).to_be_bytes();
    }
    let shape = |font: Font| Text::new("First").font(&font).shape();
    assert_eq!(shape(open(&collection).unwrap()), shape(ubuntu()));
}

#[test]
fn a_bad_font_gets_a_message_that_names_it() {
    let font = epaint_default_fonts::UBUNTU_LIGHT;
    let cases: [(&[u8], &str); 6] = [
        (b"", "empty"),
        (b"<html>Not found</html>", "not a TTF, OTF or WOFF"),
        (b"wOF2\0\x01\0\0", "cut short"),
        (b"PK\x03\x04", "zip"),
        (&font[..40], "cut short"),
        (&font[..font.len() / 2], "cut short"),
    ];
    for (bytes, cause) in cases {
        let said = open(bytes).unwrap_err();
        assert!(said.contains("some.ttf") && said.contains(cause), "{said}");
    }
    assert!(Font::open("nowhere.otf").unwrap_err().to_string().contains("nowhere.otf"));
}

#[test]
fn no_damage_to_a_font_makes_it_panic() {
    let (mut random, mut drawn) = (Random::new(5, 0), 0);
    for round in 0..60 {
        let mut bytes = epaint_default_fonts::UBUNTU_LIGHT.to_vec();
        let (reach, hits) = if round % 2 == 0 { (600, 4) } else { (bytes.len(), 4000) };
        (0..hits).for_each(|_| bytes[random.index(reach)] = random.index(256) as u8);
        if let Ok(font) = open(&bytes) {
            drawn += u32::from(Text::new("Waffle ÅV").font(&font).shape().length() > 0.0);
        }
    }
    assert!(drawn > 10, "{drawn}");
}

#[test]
fn a_missing_glyph_gets_one_warning() {
    let desk = Desk::new();
    desk.write("u.ttf", epaint_default_fonts::UBUNTU_LIGHT);
    let said = |command: &str, words: &str| {
        let flags = format!("lettering --set particles=100 --size 60 --set 'text={words}'");
        text(&desk.sh(&format!("flowfield {command} {flags}")).stderr)
    };
    let frames = said("render --set font=u.ttf --frames 0..5 -o frames/", "a漢b\\n漢");
    assert_eq!(frames.matches("warning").count(), 1, "{frames}");
    assert!(frames.contains("\"Ubuntu Light\" has no '漢' (U+6F22)"), "{frames}");
    let sheet = said("sheet --seeds 0..4 -o sheet.png", "漢");
    assert_eq!(sheet.matches("\"Hack Regular\" has no '漢'").count(), 1, "{sheet}");
    let many = said("render -o a.png", "一二三四五六七八九十");
    assert!(many.matches("has no").count() == 7 && many.contains("and 3 more"), "{many}");
    assert!(!said("render -o a.png", "façade").contains("warning"));
    assert_eq!(said("render --quiet -o a.png", "漢"), "");
}

#[test]
fn a_child_sends_its_warnings_to_the_window() {
    let desk = Desk::new();
    let piece = "sketch = 'lettering'\n[params]\ntext = '漢'\nparticles = 10";
    let load = serde_json::json!({ "load": { "piece": piece, "size": [8, 8] } });
    desk.write("requests", format!("{load}\n{{\"approach\": 0}}\n{{\"approach\": 9}}\n"));
    let output = desk.sh("flowfield --renderer < requests");
    assert_eq!(text(&output.stdout).matches("U+6F22").count(), 1);
    assert_eq!(text(&output.stderr), "");
}

#[test]
fn lettering_gathers_into_its_words_or_logo_and_blows_away() {
    let desk = Desk::new();
    let logo = project("sketches/presets/files/gale.svg");
    let marks = [
        ("'text=sea\\nair'".to_owned(), Text::new("sea\nair").leading(1.05).shape()),
        (format!("'logo={}'", logo.display()), Shape::open(&logo).unwrap()),
    ];
    for (setting, mark) in marks {
        let mark = mark.fit([48.0, 27.0], [384.0, 216.0]);
        let inside = mark.points_inside(500, &mut Random::new(0, 0));
        let around = mark.widen(30.0).cut(&mark.join(&mark.widen(12.0)));
        let around = around.points_inside(500, &mut Random::new(0, 0));
        let contrast = |moment: &str| {
            let flags =
                format!("--seed 3 --size 480 --set span=0.8 --set bold=0 --set {setting} {moment}");
            let picture = desk.still(&format!("lettering {flags}"));
            let green = |at: &Point| f64::from(picture.at(at.x as usize, at.y as usize)[1]);
            mean(inside.iter().map(green)) - mean(around.iter().map(green))
        };
        for moment in ["", "--frame 900", "--loop 3", "--set period=4 --frame 540"] {
            assert!(contrast(moment) > 90.0, "{setting} {moment}: {}", contrast(moment));
        }
        for moment in ["--frame 0", "--frame 600", "--loop 3 --frame 90"] {
            assert!(contrast(moment) < 30.0, "{setting} {moment}: {}", contrast(moment));
        }
    }
}

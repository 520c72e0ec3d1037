//! Files that are dropped on the window.

use std::path::Path;

use super::bench::*;
use crate::drawing::*;
use crate::live::command::Command;
use crate::piece::carry;
use crate::prelude::*;
use crate::test_support::stateless_sketch;

params! {
    #[expect(dead_code, reason = "they are there to be set")]
    struct Params {
        mask: Option<Mask> = None;
        front: Option<Image> = None;
        back: Option<Image> = None;
        logo: Option<Shape> = None;
        font: Font = None;
    }
}

stateless_sketch! {
    /// All in the colour of its front image.
    Collage { name: "collage", canvas: [8, 6], params: Params, memory: Memory::UNKNOWN }

    fn draw(cx, p, canvas) {
        canvas.background(p.front.as_ref().map_or(BLACK, |image| image.fit(cx).color(cx.center())));
    }
}

fn paint(path: &Path, color: [u8; 3]) {
    image::RgbImage::from_pixel(8, 6, color.into()).save(path).unwrap();
}

fn drop_file(bench: &mut Bench, name: &str) -> String {
    bench.send([Command::Open(bench.path(name))]);
    bench.said.last().unwrap().clone()
}

#[test]
fn a_file_goes_to_the_parameter_that_fits_it_and_an_export_opens() {
    let mut bench = Bench::new(catalog::<Collage>(), |setup| setup.piece.step = Some(0.0));
    paint(&bench.path("red.PNG"), [255, 0, 0]);
    paint(&bench.path("blue.tiff"), [0, 0, 255]);
    assert_eq!(drop_file(&mut bench, "red.PNG"), "front is now red.PNG");
    assert_eq!(drop_file(&mut bench, "blue.tiff"), "back is now blue.tiff");
    let square = "<svg xmlns='http://www.w3.org/2000/svg'><path d='M0 0h4v4h-4z'/></svg>";
    std::fs::write(bench.path("square.svg"), square).unwrap();
    std::fs::write(bench.path("a.ttf"), epaint_default_fonts::UBUNTU_LIGHT).unwrap();
    assert_eq!(drop_file(&mut bench, "square.svg"), "logo is now square.svg");
    assert_eq!(drop_file(&mut bench, "a.ttf"), "font is now a.ttf");
    bench.send([Command::SavePicture]);
    bench.finish_files();
    assert_eq!(drop_file(&mut bench, "blue.tiff"), "front is now blue.tiff");
    assert_eq!(bench.pixels()[..4], [0, 0, 255, 255]);

    drop_file(&mut bench, "out/collage-0001.png");
    assert_eq!(bench.pixels()[..4], [255, 0, 0, 255]);
    bench.send([Command::Undo]);
    assert_eq!(bench.pixels()[..4], [0, 0, 255, 255]);

    std::fs::write(bench.path("broken.png"), "no picture").unwrap();
    assert!(drop_file(&mut bench, "broken.png").contains("broken.png: it is not a PNG"));
    paint(&bench.path("red.PNG"), [254, 0, 0]);
    drop_file(&mut bench, "out/collage-0001.png");
    let missing = &bench.status.document.missing[0];
    assert!(missing.has_changed && missing.path.ends_with("red.PNG"));
    assert_ne!(bench.pixels()[..4], [254, 0, 0, 255]);
}

#[test]
fn a_font_that_fits_no_parameter_says_so() {
    let mut bench = Bench::specks();
    std::fs::write(bench.path("a.ttf"), epaint_default_fonts::UBUNTU_LIGHT).unwrap();
    let said = drop_file(&mut bench, "a.ttf");
    let expected = "a.ttf has no piece inside, and the sketch specks takes no font";
    assert!(said.ends_with(expected), "{said}");
}

params! {
    #[expect(dead_code, reason = "they are there to be set")]
    struct Revised {
        back: Font = None;
        front: Option<Image> = None;
    }
}

stateless_sketch! { Later { name: "collage", params: Revised, memory: Memory::UNKNOWN } }

#[test]
fn new_code_keeps_a_file_unless_its_parameter_is_now_of_another_kind() {
    let mut piece = crate::Piece::new::<Collage>(1);
    piece.set("front", "a.png").and(piece.set("back", "b.png")).unwrap();
    let (carried, notes) = carry(&piece, &catalog::<Later>().sketches[0], 0);
    assert!(carried.to_string().contains("back = \"\"\nfront = \"a.png\""), "{carried}");
    assert!(notes.iter().any(|note| note.starts_with("back takes a TTF, OTF or WOFF file now")));
}

#[test]
fn a_table_goes_to_the_parameter_for_a_measured_field() {
    let lic = crate::sketch::Catalog::of(vec![crate::bundled::each::lic().0]);
    let mut bench = Bench::new(lic, |setup| setup.piece.canvas = [16, 12]);
    let background = [0x0c, 0x0e, 0x14, 0xff];
    assert_ne!(bench.pixels()[..4], background);
    std::fs::write(bench.path("a.CSV"), "x,y,u,v\n0,0,1,0\n1,0,1,0\n0,1,1,0\n1,1,1,0").unwrap();
    assert_eq!(drop_file(&mut bench, "a.CSV"), "data is now a.CSV");
    bench.play(2);
    assert_eq!(bench.pixels()[..4], background);
    std::fs::write(bench.path("b.csv"), "x,y,u\n").unwrap();
    assert!(drop_file(&mut bench, "b.csv").contains("row 1 has no column v"));
}

//! What an export and a page give away.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::support::*;

const LOGO: &str = "<svg viewBox='0 0 9 9'><rect x='1' y='1' width='3' height='3'/></svg>";

fn has(bytes: &[u8], word: &str) -> bool {
    bytes.windows(word.len()).any(|part| part == word.as_bytes())
}

#[test]
fn an_export_names_no_folder_and_still_opens_where_its_files_are() {
    let desk = Desk::new();
    desk.write("top/client/secret/logo.svg", LOGO);
    desk.sh("mkdir top/out; ffmpeg -v error -f lavfi -i sine=d=0.2 top/client/song.wav");
    let piece = "--seed 1 --canvas 30x30 --frame 5 --set mask=top/client/secret/logo.svg --sound top/client/song.wav";
    let expected = desk.still(piece);
    let outs = ["a.png", "a.toml", "a.svg", "a.gif", "a.mp4", "frames/"];
    for out in outs {
        desk.run(&format!("render {piece} --fps 30 --frame 2 -o top/out/{out}"));
    }
    let bytes = desk.sh("find top/out still.png -type f -exec cat {} +").stdout;
    assert!(has(&bytes, "logo.svg") && !has(&bytes, "client") && !has(&bytes, "secret"));
    // Among so many, some folders have the same byte as the one that is meant.
    for number in 0..600 {
        desk.write(&format!("top/client/{number}/logo.svg"), LOGO.replace('3', "4"));
    }
    desk.sh("mv top moved");
    for out in outs {
        assert!(desk.still(&format!("moved/out/{out} --fps 60 --frame 5")) == expected, "{out}");
    }
    assert!(text(&desk.run("info moved/out/a.png")).contains("moved/client/secret/logo.svg"));
}

#[test]
fn a_page_holds_only_pixels_and_samples_and_the_fonts_licence() {
    let desk = Desk::new();
    let photo = image::RgbImage::from_fn(40, 24, |x, y| image::Rgb([6 * x as u8, 9 * y as u8, 99]));
    photo.save(desk.path("plain.jpg")).unwrap();
    // It is to be turned by a quarter.
    let exif = b"Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0GPS secret";
    let plain = desk.read("plain.jpg");
    let parts =
        [&plain[..2], &[0xff, 0xe1, 0, exif.len() as u8 + 2], exif, &plain[2..], b"secret film"];
    desk.write("photo.jpg", parts.concat());
    let notes = "<!-- secret --><title>secret</title><g id='secret' style='display:none'><path d='M0 0H7.77V7Z'/></g></svg>";
    desk.write("logo.svg", LOGO.replace("</svg>", notes));
    desk.sh("ffmpeg -v error -i plain.jpg -metadata title=secret -pix_fmt rgb48 photo.tif");
    desk.sh("ffmpeg -v error -f lavfi -i testsrc=d=1 -f lavfi -i sine=d=1 -metadata title=secret film.mp4");
    let masks = "[looks.1]\nmask = 'logo.svg'\n[looks.2]\nmask = 'photo.tif'";
    desk.write("a.toml", format!("sketch = 'flowfield'\ncanvas = [40, 40]\nstep = 9\nsound = 'film.mp4'\nparams.mask = 'photo.jpg'\n{masks}"));
    desk.sh(&format!(
        "FLOWFIELD_WEB_TOOLCHAIN=$('{}') flowfield render a.toml -o page.html",
        project("scripts/web-tools").display()
    ));
    let page = text(&desk.read("page.html"));
    assert!(
        page.contains("Source Foundry Authors") && page.contains("Permission is hereby granted")
    );
    let bundle = &page[page.find(r#"{"flowfield":"#).unwrap()..];
    let bundle: serde_json::Value =
        serde_json::Deserializer::from_str(bundle).into_iter().next().unwrap().unwrap();
    let files = bundle["files"].as_object().unwrap();
    assert_eq!(files.len(), 4);
    for (name, contents) in files {
        let bytes = STANDARD.decode(contents.as_str().unwrap()).unwrap();
        assert!(!["secret", "7.77", "avc1"].iter().any(|word| has(&bytes, word)), "{name}");
    }
    for mask in ["photo.jpg", "logo.svg", "photo.tif"] {
        assert!(
            desk.still(&format!("page.html --set mask=page.html/{mask}"))
                == desk.still(&format!("a.toml --set mask={mask}")),
            "{mask}"
        );
    }
    assert!(desk.still("page.html") == desk.still("a.toml"));
}

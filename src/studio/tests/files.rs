//! The row of a parameter that names a file.

use egui::Key;

use super::bench::*;

#[test]
fn a_file_shows_its_name_gives_its_path_for_typing_and_can_be_cleared() {
    let (mut bench, folder) = (Bench::new(), tempfile::tempdir().unwrap());
    let [first, second] = ["first.ttf", "second.ttf"].map(|name| {
        std::fs::write(folder.path().join(name), epaint_default_fonts::UBUNTU_LIGHT).unwrap();
        folder.path().join(name).display().to_string()
    });
    bench.slowly(enter(bench.row("font", 30.0), &first));
    assert!(bench.setting("font") == first && bench.find("first.ttf").is_some());
    bench.slowly(click(bench.row("font", 30.0)));
    assert!(bench.find(&first).is_some());
    bench.slowly(key(Key::Enter));
    assert_eq!(bench.setting("font"), first);
    bench.quickly(enter(bench.row("font", 30.0), &second));
    assert_eq!(bench.setting("font"), second);
    bench.slowly(click(bench.find("×").unwrap()));
    assert!(bench.setting("font").is_empty() && bench.find("second.ttf").is_none());
}

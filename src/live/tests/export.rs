//! Exports in the background.

use super::bench::*;
use crate::export::{Export, Format, Settings};
use crate::live::command::Command;
use crate::piece::{Edit, Piece};
use crate::units::Rate;

fn export(format: Format) -> Command {
    let fps = format.moves().then_some(Rate::whole(2));
    let settings = Settings { size: Some([80, 60]), fps, ..Settings::default() };
    Command::Export(Export { settings, ..Export::new(format, "") }.into())
}

#[test]
fn a_still_is_the_moment_and_a_clip_is_the_range_or_else_the_values_as_they_stand() {
    let mut bench = Bench::specks();
    bench.play(40);
    bench.set("count", "90");
    bench.play(5);
    let (shown, performed) = (bench.pixels(), bench.engine.session.piece().clone());
    for format in [Format::Png, Format::Folder] {
        bench.send([export(format)]);
        bench.finish_files();
    }
    bench.edit(Edit::Range(Some([30, 90])));
    bench.send([export(Format::Folder)]);
    bench.finish_files();
    let mut settled = Piece::new::<Specks>(1);
    settled.set("count", "90").unwrap();
    let file = |name: &str| pixels_of(&bench.path(&format!("out/specks-{name}.png")));
    assert!(file("0001") == shown);
    assert!(
        file("0002/00001") == drawn(&settled, 30) && file("0002/00019") == drawn(&settled, 570)
    );
    assert!(
        file("0003/00001") == drawn(&performed, 30) && file("0003/00002") == drawn(&performed, 60)
    );
}

#[test]
fn an_export_shows_its_progress_while_the_piece_plays_and_can_be_cancelled() {
    let mut bench = Bench::specks();
    bench.edit(Edit::Range(Some([0, 500_000])));
    bench.send([export(Format::Gif), export(Format::Png)]);
    assert!(bench.said[0].contains("an export is running"));
    let start = std::time::Instant::now();
    while !bench.status.export.as_ref().is_some_and(|now| now.what == "frames" && now.done > 2) {
        assert!(start.elapsed().as_secs() < 120, "the export shows no progress");
        bench.play(1);
    }
    let before = bench.status.step;
    bench.play(3);
    assert!(bench.status.export.is_some() && bench.status.step >= before + 2);
    bench.send([Command::CancelExport]);
    bench.finish_files();
    bench.play(1);
    assert!(bench.status.export.is_none());
    assert!(bench.said[1].starts_with("the export was cancelled"), "{:?}", bench.said);
    let left: Vec<_> =
        bench.path("out").read_dir().unwrap().map(|entry| entry.unwrap().file_name()).collect();
    assert_eq!(left, ["specks-0001-partial.gif"]);
}

//! Exports in the background.

use super::bench::*;
use crate::export::{Form, Job};
use crate::live::ExportState;
use crate::live::command::Command;
use crate::piece::{Edit, ExportKind, Piece};
use crate::test_support::wait_for;

impl Bench {
    /// Makes these choices, and queues the export.
    fn export(&mut self, kind: ExportKind, choices: &[(&'static str, &str)], name: &str) {
        for &(key, text) in choices {
            self.edit(Edit::Export(kind, key, text.into()));
        }
        self.send([Command::Export(Job { kind, path: self.path(name), replaces: false })]);
    }
}

const SMALL: [(&str, &str); 2] = [("size", "80x60"), ("fps", "2")];

#[test]
fn a_still_is_the_moment_and_a_clip_is_the_range_or_else_the_values_as_they_stand() {
    let mut bench = Bench::specks();
    bench.play(40);
    bench.set("count", "90");
    bench.play(5);
    let (shown, performed) = (bench.pixels(), bench.engine.session.piece().clone());
    bench.export(ExportKind::Picture, &SMALL[..1], "still.png");
    bench.export(ExportKind::Frames, &SMALL, "settled");
    bench.edit(Edit::Range(Some([30, 90])));
    bench.export(ExportKind::Frames, &[], "range");
    bench.finish_exports();

    let mut settled = Piece::new::<Specks>(1);
    settled.set("count", "90").unwrap();
    let file = |name: &str| pixels_of(&bench.path(&format!("{name}.png")));
    assert!(file("still") == shown);
    assert!(
        file("settled/00001") == drawn(&settled, 30)
            && file("settled/00019") == drawn(&settled, 570)
    );
    assert!(
        file("range/00001") == drawn(&performed, 30)
            && file("range/00002") == drawn(&performed, 60)
    );
}

#[test]
fn exports_wait_their_turn_show_their_progress_while_the_piece_plays_and_can_be_cancelled() {
    let mut bench = Bench::specks();
    bench.edit(Edit::Range(Some([0, 500_000])));
    bench.export(ExportKind::Gif, &SMALL, "long.gif");
    bench.export(ExportKind::Picture, &[], "dropped.png");
    bench.export(ExportKind::Picture, &[], "next.png");
    wait_for("progress", || {
        bench.play(1);
        matches!(&bench.status.exports[0].state, ExportState::Running(now) if now.what == "frames" && now.done > 2)
    });
    let before = bench.status.position;
    bench.play(3);
    assert!(
        bench.status.exports[2].state == ExportState::Waiting
            && bench.status.position >= before + 2
    );

    bench.send([Command::CancelExport(2), Command::CancelExport(1)]);
    bench.finish_exports();
    assert!(bench.said[0].starts_with("the export was cancelled"), "{:?}", bench.said);
    let made = ["long-partial.gif", "long.gif", "dropped.png", "next.png"]
        .map(|name| bench.path(name).exists());
    assert_eq!(made, [true, false, false, true]);
}

#[test]
fn a_series_lists_its_traits_with_no_folder_of_the_artists_and_a_sheet_sweeps() {
    let mut bench = Bench::specks();
    bench.edit(Edit::VaryAround(1));
    bench.export(ExportKind::Picture, &[SMALL[0], ("seeds", "1..4")], "set");
    bench.export(
        ExportKind::Sheet,
        &[SMALL[0], ("seeds", "1..3"), ("across", "fade=0.1,0.5,0.9")],
        "sheet.png",
    );
    bench.finish_exports();
    let list = std::fs::read_to_string(bench.path("set/traits.csv")).unwrap();
    let count = bench.open("set/set-0003.png", &catalog::<Specks>()).value(1).to_string();
    assert_eq!(list.lines().last().unwrap(), format!("3,{count},set-0003.png"));
    assert!(
        image::load_from_memory(&std::fs::read(bench.path("sheet.png")).unwrap()).unwrap().width()
            > 240
    );
}

#[test]
fn the_choices_are_saved_with_the_piece_but_are_in_no_export_and_outlast_an_undo() {
    let mut bench = Bench::specks();
    bench.send([Command::Pause, Command::Seed(Some(5))]);
    bench.export(
        ExportKind::Plot,
        &[("paper", "A6"), ("pens", "my \"best\"=#111, #c33")],
        "plot.svg",
    );
    bench.send([Command::Undo]);
    bench.file(crate::live::FileCommand::SaveAs(bench.path("a.toml")));
    bench.finish_exports();
    let [saved, plot] = ["a.toml", "plot.svg"].map(|name| bench.open(name, &catalog::<Specks>()));
    let form = Form { piece: &saved, kind: ExportKind::Plot };
    assert!(form.command("a.toml", "p.svg".as_ref()).ends_with("render a.toml --paper A6 --margin 15mm --pens 'my \"best\"=#111, #c33' --nib 0.4mm -o p.svg"));
    assert!(
        saved.output.paper.is_none()
            && plot.output.paper.is_some()
            && plot.exports == Default::default()
    );
}

#[test]
fn a_wrong_setting_is_named_as_its_control_and_a_plot_has_a_preview() {
    let mut bench = Bench::specks();
    bench.export(ExportKind::Gif, &[("loop", "0.05")], "a.gif");
    let message = &bench.status.message.as_ref().unwrap().text;
    assert!(message.contains("another Frame rate") && bench.status.exports.is_empty(), "{message}");

    bench.play(20);
    bench.edit(Edit::Export(ExportKind::Plot, "paper", "A6".into()));
    bench.send([Command::PreviewExport(Some(ExportKind::Plot))]);
    wait_for("the preview", || {
        bench.play(1);
        bench.status.export_view.as_ref().unwrap().picture.is_some()
    });
    let [width, height] = bench.status.export_view.as_ref().unwrap().picture.as_ref().unwrap().size;
    assert!(!bench.status.playing && (width as f32 / height as f32 - 148.0 / 105.0).abs() < 0.01);
}

#[test]
fn a_series_of_plots_lists_every_files_warning_in_order_and_none_of_their_figures() {
    let mut bench = Bench::specks();
    bench.play(20);
    let choices = [("paper", "A6"), ("pens", "#000"), ("seeds", "1..7")];
    bench.export(ExportKind::Plot, &choices, "set");
    bench.finish_exports();
    let ExportState::Done(notes) = &bench.status.exports[0].state else {
        panic!("{:?}", bench.said)
    };
    assert_eq!(notes.lines().count(), 7, "{notes}");
    for (seed, line) in (1..).zip(notes.lines().skip(1)) {
        assert!(line.starts_with(&format!("set-000{seed}.svg: the pen #000000 will hardly show")));
    }
    assert!(bench.said[0].ends_with("and 2 more notes"), "{:?}", bench.said);
}

#[test]
fn a_print_makes_a_folder_of_plates_or_one_pdf_and_a_picture_has_none_of_that() {
    let mut bench = Bench::specks();
    bench.play(5);
    let print =
        [("format", "pdf"), ("paper", "A6"), ("dpi", "40"), ("marks", "true"), ("seeds", "1..3")];
    bench.export(ExportKind::Print, &print, "book.pdf");
    bench.export(ExportKind::Print, &[("inks", "red, blue"), ("seeds", "")], "job");
    bench.finish_exports();
    let plate = Piece::open::<Specks>(bench.path("job/job-red.pdf")).unwrap();
    assert!(plate.output.marks && bench.path("job/job-blue.pdf").is_file());
    assert_eq!(Piece::open::<Specks>(bench.path("book.pdf")).unwrap().seed, 1);

    let command = |kind, name: &str| Form { piece: &plate, kind }.command("a.pdf", name.as_ref());
    let (print, picture) =
        (command(ExportKind::Print, "job"), command(ExportKind::Picture, "a.png"));
    assert!(print.contains("--marks=true") && print.contains("job-{ink}.png"), "{print}");
    assert!(picture.contains("--inks none"), "{picture}");
    let export =
        Form { piece: &plate, kind: ExportKind::Picture }.export("a.png".as_ref()).unwrap();
    let output = export.settle(plate).unwrap().output;
    assert!(output.inks.is_none() && !output.marks);
}

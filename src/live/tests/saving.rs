//! Documents: saving, opening, missing files, collecting, and recovery.

use std::fs;
use std::time::Duration;

use super::bench::*;
use crate::live::command::Command;
use crate::live::{FileCommand, LayerCommand};
use crate::piece::{Edit, Piece};
use crate::sketch::Catalog;

const TYPED: &str = "# My piece.

Sketch = 'specks'
seed = 3 # lucky
step = 5

[params]
# Short trails.
fade = 0.50
count = 10  # not too many
finish.bloom = 0.1

# The build-up.
[[keyframes]]
at = 1
set.lifetime = 30
";
const DOT: &str = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 2 2'><circle cx='1' cy='1' r='1' fill='red'/></svg>";

fn sketches() -> Catalog {
    catalog::<Specks>().with_bundled_layers()
}

fn opened(text: &str) -> Bench {
    let mut bench = Bench::new(sketches(), |setup| {
        setup.latest = Some(setup.out.with_file_name("state/test.1.toml"))
    });
    fs::write(bench.path("a.toml"), text).unwrap();
    bench.file(FileCommand::Open(bench.path("a.toml")));
    bench
}

impl Bench {
    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Saves, checks that the file is the piece in the window, and returns its text.
    fn save(&mut self) -> String {
        self.file(FileCommand::Save);
        let mut saved = self.open("a.toml", &sketches());
        saved.load_files().unwrap();
        assert_eq!(
            saved.to_string(),
            self.engine.session.document().to_string(),
            "{:?}",
            self.said
        );
        assert!(!self.status.document.is_unsaved);
        self.read("a.toml")
    }

    fn let_the_file_be_noticed(&mut self) {
        (0..3).for_each(|_| self.wait(Duration::from_millis(100)));
    }

    /// Another window, with the same state folder.
    fn next_window(&self) -> Self {
        Self::new(sketches(), |setup| setup.latest = Some(self.path("state/test.2.toml")))
    }
}

#[test]
fn a_save_changes_only_the_lines_that_have_changed_whatever_their_ends() {
    for end in ["\n", "\r\n"] {
        let mut bench = opened(&TYPED.replace('\n', end));
        assert_eq!(bench.save(), TYPED.replace('\n', end));
        bench.set("count", "25");
        bench.set("finish.bloom", "0.4");
        bench.set("key", "2");
        assert!(bench.status.document.is_unsaved);
        let expected = TYPED
            .replace("count = 10", "count = 25")
            .replace("bloom = 0.1", "bloom = 0.4\nkey = 2");
        assert_eq!(bench.save(), expected.replace('\n', end));
        let said = bench.said.len();
        bench.let_the_file_be_noticed();
        assert_eq!(bench.said.len(), said, "its own save is not reloaded");
    }
}

#[test]
fn no_comment_is_lost_through_any_edit_of_the_layers() {
    let mut bench = opened(TYPED);
    for command in [
        LayerCommand::Add("shape".into()),
        LayerCommand::Rename("panel".into()),
        LayerCommand::Lower,
        LayerCommand::Duplicate,
        LayerCommand::Delete,
        LayerCommand::Delete,
    ] {
        bench.send([Command::Layer(command)]);
        let text = bench.save();
        assert!(text.starts_with("# My piece.\n") && text.contains("seed = 3 # lucky"), "{text}");
        assert!(
            ["# Short trails.", "# not too many", "# The build-up."]
                .iter()
                .all(|comment| text.matches(comment).count() == 1),
            "{text}"
        );
        assert!(
            text.contains("# Short trails.\nfade = 0.50\ncount = 10  # not too many"),
            "{text}"
        );
    }
}

#[test]
fn every_preset_keeps_its_comments_and_its_order_through_a_save() {
    let all = crate::bundled::catalog();
    for preset in &all.presets {
        let old = Piece::parse(preset.text, "a.toml".as_ref(), &all).unwrap();
        let mut new = Piece { step: Some(7.0), ..old.clone() };
        new.set("finish.vignette", "0.123").unwrap();
        let typed =
            crate::live::document::Typed { text: preset.text.into(), path: "a.toml".as_ref() };
        let text = crate::live::document::text_for(&new, "a.toml".as_ref(), Some(&typed), &all);
        let mut lines = text.lines();
        let mut kept = preset
            .text
            .lines()
            .filter(|line| !line.contains("vignette") && !line.starts_with("step"));
        assert!(kept.all(|line| lines.any(|own| own == line)) && text.contains("0.123"), "{text}");
    }
}

#[test]
fn a_file_that_another_program_changed_is_merged_or_else_neither_is_lost() {
    let mut bench = opened(TYPED);
    bench.set("count", "25");
    fs::write(bench.path("a.toml"), TYPED.replace("0.50", "0.25")).unwrap();
    bench.let_the_file_be_noticed();
    assert!(bench.save().contains("fade = 0.25\ncount = 25"));

    bench.send([Command::Layer(LayerCommand::Add("shape".into()))]);
    let theirs = TYPED.replace("seed = 3", "seed = 44");
    fs::write(bench.path("a.toml"), &theirs).unwrap();
    bench.let_the_file_be_noticed();
    bench.file(FileCommand::Save);
    assert!(
        bench.status.document.has_conflict
            && bench.status.sketch.has_layers()
            && bench.read("a.toml") == theirs
    );
    bench.file(FileCommand::SaveAs(bench.path("b.toml")));
    assert!(
        bench.open("b.toml", &sketches()).sketch.has_layers() && bench.read("a.toml") == theirs
    );
}

#[test]
fn a_save_or_an_opening_that_fails_leaves_the_file_and_the_work() {
    let mut bench = opened(TYPED);
    bench.set("count", "25");
    fs::write(bench.path("broken.toml"), "sketch = 'specks'\nseed = ").unwrap();
    let mut permissions = bench.path("a.toml").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(bench.path("a.toml"), permissions).unwrap();
    for command in [
        FileCommand::Save,
        FileCommand::SaveAs(bench.path("absent/b.toml")),
        FileCommand::Open(bench.path("broken.toml")),
    ] {
        bench.file(command);
        let (document, message) = (&bench.status.document, bench.status.message.as_ref().unwrap());
        assert!(
            message.is_error && document.is_unsaved && document.path == Some(bench.path("a.toml"))
        );
        assert_eq!((&*bench.setting("count"), &*bench.read("a.toml")), ("25", TYPED));
    }
}

#[test]
fn undoing_an_opening_goes_back_to_the_earlier_file_too() {
    let mut bench = opened(TYPED);
    fs::write(bench.path("b.toml"), "sketch = 'specks'\nseed = 9").unwrap();
    bench.set("count", "25");
    bench.file(FileCommand::Open(bench.path("b.toml")));
    assert_eq!(bench.status.document.recent, ["b.toml", "a.toml"].map(|name| bench.path(name)));
    bench.send([Command::Undo]);
    assert!(bench.status.message.as_ref().unwrap().text.contains("was open before"));
    assert!(bench.save().contains("count = 25") && bench.read("b.toml").ends_with("seed = 9"));
}

#[test]
fn a_piece_opens_without_a_missing_file_keeps_its_name_and_takes_it_from_a_new_place() {
    let layer = |name: &str| {
        format!("[[layers]]\nname = '{name}'\nsketch = 'picture'\nparams.image = '{name}.svg'\n")
    };
    let mut bench =
        opened(&format!("step = 0\ncanvas = [80, 60]\n{}{}", layer("one"), layer("two")));
    assert_eq!(bench.status.document.missing.len(), 2);
    bench.send([Command::SavePicture]);
    assert!(bench.said.last().unwrap().contains("lacks one.svg"));
    bench.file(FileCommand::Save);
    assert!(bench.read("a.toml").contains("'one.svg'"));

    fs::create_dir(bench.path("moved")).unwrap();
    ["moved/one.svg", "moved/two.svg"]
        .map(|name| fs::write(bench.path(name), DOT))
        .into_iter()
        .for_each(Result::unwrap);
    bench.edit(Edit::Relink(bench.path("one.svg"), bench.path("moved/one.svg")));
    assert!(bench.status.document.missing.is_empty() && bench.save().contains("moved/two.svg"));
    assert_eq!(bench.pixels()[4 * (30 * 80 + 40)..][..4], [255, 0, 0, 255]);

    fs::write(bench.path("moved/two.svg"), DOT.replace("red", "blue")).unwrap();
    bench.file(FileCommand::Revert);
    assert!(bench.status.document.missing[0].has_changed);
    bench.edit(Edit::Relink(bench.path("moved/two.svg"), bench.path("moved/two.svg")));
    assert_eq!(bench.pixels()[4 * (30 * 80 + 40)..][..4], [0, 0, 255, 255]);
}

#[test]
fn a_collected_piece_draws_the_same_when_only_its_folder_is_left() {
    let mut bench = opened(TYPED);
    for (folder, color) in [("x", "red"), ("y", "#00f8")] {
        fs::create_dir(bench.path(folder)).unwrap();
        fs::write(bench.path(folder).join("logo.svg"), DOT.replace("red", color)).unwrap();
        bench.send([Command::Layer(LayerCommand::AddPicture(bench.path(folder).join("logo.svg")))]);
    }
    bench.file(FileCommand::Collect(bench.path("job")));
    let elsewhere = tempfile::tempdir().unwrap();
    fs::rename(bench.path("job"), elsewhere.path().join("got")).unwrap();
    ["x", "y"]
        .map(|name| fs::remove_dir_all(bench.path(name)))
        .into_iter()
        .for_each(Result::unwrap);

    let file = elsewhere.path().join("got/job.toml");
    let mut piece = crate::export::open(&file, &sketches()).unwrap();
    piece.load_files().unwrap();
    assert!(
        drawn(&piece, 5) == bench.pixels() && fs::read_to_string(file).unwrap().contains("# lucky")
    );
}

#[test]
fn unsaved_work_is_offered_after_a_crash_but_not_while_its_window_is_open_or_after_it_was_left() {
    let mut bench = opened(TYPED);
    bench.set("count", "25");
    bench.wait(Duration::from_secs(1));
    assert!(bench.next_window().status.document.lost.is_none());

    // Dropping the engine tidies nothing up.
    bench.engine = Bench::specks().engine;
    let mut next = bench.next_window();
    next.file(FileCommand::Recover(true));
    assert!(next.status.document.is_unsaved && next.setting("count") == "25");
    next.file(FileCommand::Save);
    assert_eq!(bench.read("a.toml"), TYPED.replace("count = 10", "count = 25"));

    next.set("count", "26");
    next.file(FileCommand::Abandon);
    next.engine.finish();
    let third =
        Bench::new(sketches(), |setup| setup.latest = Some(bench.path("state/test.3.toml")));
    assert!(third.status.document.lost.is_none());
}

//! The panel beside the picture.

use egui::Ui;

use super::controls::{self, WIDGET, button, toggle};
use super::export_form::ExportForm;
use super::keys::{Action, spell};
use super::layers;
use super::parameters::List;
use crate::live::{Collection, Command, Learning, Medium, Status};
use crate::units::parse_whole;

/// In points.
pub(super) const WIDTH: f32 = 300.0;
const OWN_ASPECT: &str = "the sketch's own";
const SCREEN_ASPECT: &str = "the screen's";
const ASPECTS: [&str; 10] =
    [OWN_ASPECT, "1:1", "4:3", "3:2", "16:9", "21:9", "4:5", "2:3", "9:16", SCREEN_ASPECT];

/// Which of the parts that come and go are there.
#[derive(Clone, Copy)]
pub(super) struct Open {
    pub timeline: bool,
    pub layers: bool,
}

/// Shows the panel, and adds what the user asks for. Changes are marked with `gesture`.
pub(super) fn show(
    ui: &mut Ui,
    status: &Status,
    gesture: u64,
    Open { timeline: has_timeline, layers: has_list }: Open,
    export: &mut ExportForm,
    foot: impl FnOnce(&mut Ui) -> Vec<Action>,
    actions: &mut Vec<Action>,
) {
    egui::Panel::right("panel").exact_size(WIDTH).resizable(false).show_inside(ui, |ui| {
        ui.spacing_mut().slider_width = WIDGET;
        ui.spacing_mut().item_spacing = [6.0, 3.0].into();
        ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
        ui.add_space(6.0);
        actions.extend(piece(ui, status, has_list));
        ui.separator();
        buttons(ui, status, actions);
        ui.horizontal(|ui| actions.extend(switches(ui, status, has_timeline, export.is_open)));
        ui.separator();
        if export.is_open {
            actions.extend(export.show(ui, status).map(Action::Engine));
            ui.separator();
        }
        if has_list {
            actions.extend(layers::show(ui, status, gesture).into_iter().map(Action::Engine));
            ui.separator();
        }
        actions.extend(foot(ui));
        let list = List { status, gesture, has_timeline, actions };
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| list.show(ui));
    });
}

/// The selected layer's sketch, the aspect and the seed.
fn piece(ui: &mut Ui, status: &Status, has_list: bool) -> Option<Action> {
    let whole = controls::whole(ui);
    let sketch = ui.horizontal(|ui| {
        let own = status.sketch.stack().swap_remove(status.layer).sketch;
        controls::name(ui, "sketch", false).on_hover_text(own.description);
        let catalog =
            if status.sketch.has_layers() { &status.catalog.for_layers() } else { &status.catalog };
        let name =
            controls::choose(ui, own.name, WIDGET, catalog.sketches.iter().map(|entry| entry.name));
        let other =
            name.filter(|name| name != own.name).map(|name| Action::Engine(Command::Sketch(name)));
        let tip = "Stack sketches, type and pictures";
        let button = ui.add_sized(
            [controls::TYPED, controls::HEIGHT],
            egui::Button::new("Layers").selected(has_list),
        );
        button.on_hover_text(tip).clicked().then_some(Action::Layers).or(other)
    });
    let aspect = ui.horizontal(|ui| {
        let tip = "Reshapes the canvas and keeps its area.";
        controls::name(ui, "aspect", false).on_hover_text(tip);
        let canvas = format!("{} × {}", status.canvas[0], status.canvas[1]);
        let picked = controls::choose(ui, &canvas, whole, ASPECTS.into_iter())?;
        Some(match picked.as_str() {
            SCREEN_ASPECT => Action::ScreenAspect,
            OWN_ASPECT => Action::Engine(Command::Aspect(None)),
            _ => Action::Engine(Command::Aspect(Some(picked))),
        })
    });
    let seed = ui.horizontal(|ui| {
        controls::name(ui, "seed", false);
        let typed = controls::typed(ui, &status.seed.to_string(), 74.0, "");
        let typed = typed.map(|text| match parse_whole(&text, 0..=u32::MAX) {
            Ok(seed) => Command::Seed(Some(seed)),
            Err(error) => Command::Complain(error.at("seed")),
        });
        ui.spacing_mut().item_spacing.x = 3.0;
        let back = button(ui, "<", "Left").then_some(Command::Walk { forward: false });
        let on = button(ui, ">", "Right").then_some(Command::Walk { forward: true });
        let new = button(ui, "New seed", "Click the picture").then_some(Command::Seed(None));
        new.or(on).or(back).or(typed)
    });
    sketch.inner.or(seed.inner.map(Action::Engine)).or(aspect.inner)
}

/// The width of one of this many buttons on a line.
pub(super) fn share(ui: &Ui, count: usize) -> f32 {
    (ui.available_width() - (count - 1) as f32 * ui.spacing().item_spacing.x) / count as f32
}

/// The buttons that stay down.
fn switches(ui: &mut Ui, status: &Status, has_timeline: bool, has_form: bool) -> Vec<Action> {
    let is_learning = status.learning.is_some_and(|now| now != Learning::Off);
    let learn = Action::Engine(Command::Learn(!is_learning));
    let learn = ("Learn", "Touch a slider or a look, then a knob or a pad", is_learning, learn);
    let grid =
        |text, key, kind| (text, key, status.browsing() == Some(kind), Action::ThumbnailPage(kind));
    let all = [
        Some(("Timeline", "T", has_timeline, Action::Timeline)),
        Some(("Export", "Render at any size, in the background", has_form, Action::ExportForm)),
        status.learning.is_some().then_some(learn),
        Some(grid("Seeds", "G", Collection::Seeds)),
        (!status.catalog.presets.is_empty()).then(|| grid("Presets", "P", Collection::Presets)),
    ];
    let width = share(ui, all.iter().flatten().count().max(4));
    ui.spacing_mut().button_padding.x = 2.0;
    let switch = |(text, tip, is_on, action)| toggle(ui, width, text, tip, is_on).then_some(action);
    all.into_iter().flatten().filter_map(switch).collect()
}

fn buttons(ui: &mut Ui, status: &Status, actions: &mut Vec<Action>) {
    let width = share(ui, 4);
    let (engine, recording) = (Action::Engine, status.recorded.is_some());
    let all = [
        (if status.playing { "Pause" } else { "Play" }, "Space", true, engine(Command::Pause)),
        ("Step", "The . key, while paused", !status.playing, engine(Command::Step)),
        ("Restart", "Backspace", true, engine(Command::Restart)),
        ("Reset", "Every parameter of this sketch to its default", true, engine(Command::Reset)),
        ("Undo", "Ctrl+Z", status.can_undo, engine(Command::Undo)),
        ("Redo", "Ctrl+Shift+Z", status.can_redo, engine(Command::Redo)),
        ("Full screen", "F", true, Action::FullScreen),
        ("Keys", "?", true, Action::Help),
        ("Save PNG", "S", true, engine(Command::SavePicture)),
        ("Save piece", "Ctrl+S", true, engine(Command::SavePiece)),
        (if recording { "Stop" } else { "Record" }, "R", true, engine(Command::Record)),
    ];
    ui.spacing_mut().button_padding.x = 2.0;
    for line in all.chunks(4) {
        ui.horizontal(|ui| {
            for (text, key, enabled, action) in line {
                let add = |ui: &mut Ui| ui.add_sized([width, 20.0], egui::Button::new(*text));
                let button = ui.add_enabled_ui(*enabled, add).inner.on_hover_text(spell(ui, key));
                actions.extend(button.clicked().then(|| action.clone()));
            }
            if line.len() < 4 {
                let mut video = status.medium == Medium::Video;
                let can_choose = status.medium != Medium::OnlyFrames && !recording;
                let switch = ui.add_enabled(can_choose, egui::Checkbox::new(&mut video, "MP4"));
                let why_not = "Needs ffmpeg with libx264, and no recording in progress.";
                let switch =
                    switch.on_hover_text("Off records PNG frames.").on_disabled_hover_text(why_not);
                let medium = if video { Medium::Video } else { Medium::Frames };
                actions.extend(switch.changed().then_some(engine(Command::RecordAs(medium))));
            }
        });
    }
}

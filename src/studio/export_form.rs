//! Choosing what to export, and watching it render.

use egui::Ui;

use super::controls::{self, HEIGHT};
use crate::export::{Codec, Export, Format, Settings};
use crate::flow::STEPS_PER_SECOND;
use crate::live::{Command, Exporting, Status};
use crate::piece::{Edit, Nib, Output};
use crate::units::Rate;

const FORMATS: [(&str, Format); 7] = [
    ("PNG picture", Format::Png),
    ("SVG plot", Format::Svg),
    ("MP4 video", Format::Video(Codec::H264)),
    ("WebM video", Format::Video(Codec::Vp9)),
    ("ProRes video", Format::Video(Codec::ProRes)),
    ("GIF", Format::Gif),
    ("PNG frames", Format::Folder),
];
/// The sizes on offer, by their longer sides.
const SIDES: [u32; 7] = [480, 720, 1280, 1920, 2560, 3840, 7680];
const RATES: [&str; 6] = ["60", "50", "30", "29.97", "25", "24"];

pub(super) struct ExportForm {
    pub is_open: bool,
    /// Its position in [`FORMATS`].
    format: usize,
    /// In pixels. The shorter side follows the canvas.
    longer: u32,
    rate: Rate,
    /// A GIF has a size and a rate of its own. These are the ones that are not in use.
    other: (u32, Rate),
}

impl Default for ExportForm {
    fn default() -> Self {
        Self {
            is_open: false,
            format: 0,
            longer: 1920,
            rate: Rate::FULL,
            other: (720, Rate::whole(25)),
        }
    }
}

impl ExportForm {
    /// A canvas is only as near to a shape such as 16:9 as whole units allow, so a size is rounded to
    /// an even one, as videos have, where that fits it too.
    fn size(longer: u32, canvas: [u32; 2]) -> [u32; 2] {
        let size = Output::size_within([longer.into(); 2], canvas);
        let even = |way: i32| {
            size.map(|side| {
                if side == longer {
                    side
                } else {
                    side.saturating_add_signed(way * (side % 2) as i32)
                }
            })
        };
        let mut all = [even(-1), even(1)]
            .into_iter()
            .filter(|&even| !even.contains(&0) && Output::fits(even, canvas));
        all.next().unwrap_or(size)
    }

    pub fn show(&mut self, ui: &mut Ui, status: &Status) -> Option<Command> {
        if let Some(export) = &status.export {
            return ui.horizontal(|ui| progress(ui, export)).inner;
        }
        let (whole, format) = (controls::whole(ui), FORMATS[self.format].1);
        ui.horizontal(|ui| {
            controls::name(ui, "format", false);
            let names = FORMATS.map(|format| format.0);
            if let Some(picked) = controls::choose(ui, names[self.format], whole, names.into_iter())
            {
                self.format = names.iter().position(|name| *name == picked).unwrap_or(0);
                if (FORMATS[self.format].1 == Format::Gif) != (format == Format::Gif) {
                    (self.longer, self.rate) =
                        std::mem::replace(&mut self.other, (self.longer, self.rate));
                }
            }
        });
        let typed = ui.add_enabled_ui(format.uses("size"), |ui| {
            ui.horizontal(|ui| self.choose_size(ui, status.canvas)).inner
        });
        let start = ui.horizontal(|ui| {
            controls::name(ui, "fps", false);
            ui.add_enabled_ui(format.moves(), |ui| {
                let picked = controls::choose(
                    ui,
                    &self.rate.to_string(),
                    controls::WIDGET,
                    RATES.into_iter(),
                );
                self.rate = picked.and_then(|rate| Rate::parse(&rate).ok()).unwrap_or(self.rate);
            });
            ui.add_sized([controls::TYPED, HEIGHT], egui::Button::new("Render")).clicked()
        });
        ui.label(what(status, format));
        let left_out = status.performed.filter(|_| format.moves() && status.plan.steps.is_none());
        let kept = left_out.filter(|_| ui.button("Keep the live changes in it").clicked()).map(
            |[_, last]| {
                let range = [0, (status.plan.range()[1] as u32).max(last + 1)];
                Command::Edit {
                    sketch: status.sketch.clone(),
                    edit: Edit::Range(Some(range)),
                    gesture: None,
                }
            },
        );
        let export = || Command::Export(self.export(format, status.canvas).into());
        typed.inner.or(kept).or(start.inner.then(export))
    }

    /// What the form describes. It has no path, since the engine names each output.
    fn export(&self, format: Format, canvas: [u32; 2]) -> Export {
        let has_pixels = format.uses("size");
        let settings = Settings {
            size: has_pixels.then(|| Self::size(self.longer, canvas)),
            fps: Some(self.rate).filter(|&rate| format.moves() && format.can_play(rate)),
            // A PNG is the picture, also of a piece that was last exported as a plot.
            nib: has_pixels.then_some(Nib::Unset),
            ..Settings::default()
        };
        Export { settings, ..Export::new(format, "") }
    }

    /// Returns a complaint about what was typed.
    fn choose_size(&mut self, ui: &mut Ui, canvas: [u32; 2]) -> Option<Command> {
        controls::name(ui, "size", false).on_hover_text("In pixels. Choose one, or type a width.");
        let written = |longer| Self::size(longer, canvas).map(|side| side.to_string()).join(" × ");
        let (offers, now) = (SIDES.map(written), written(self.longer));
        let picked =
            controls::choose(ui, &now, controls::WIDGET, offers.iter().map(String::as_str));
        let text = picked.or(controls::typed(ui, "", controls::TYPED, "width"))?;
        let size = Output::parse_size(&text, canvas)
            .and_then(|size| Output::check_fit(size, canvas).map(|()| size));
        size.map(|[width, height]| self.longer = width.max(height))
            .err()
            .map(|error| Command::Complain(error.at("size")))
    }
}

/// What an export would show.
fn what(status: &Status, format: Format) -> String {
    let [first, end] = status
        .plan
        .range()
        .map(|step| (step / f64::from(STEPS_PER_SECOND) * 100.0).round() / 100.0);
    match status.plan.steps {
        _ if !format.moves() => "This moment.".into(),
        Some(_) => format!("The timeline's range, {first} to {end} seconds."),
        None => format!("{end} seconds, from the values as they stand."),
    }
}

fn progress(ui: &mut Ui, export: &Exporting) -> Option<Command> {
    let text = match export {
        Exporting { is_cancelled: true, .. } => "stopping".into(),
        Exporting { total: 0, .. } => "exporting".into(),
        Exporting { what, done, total, .. } => format!("{done} of {total} {what}"),
    };
    let width = controls::NAME + ui.spacing().item_spacing.x + controls::WIDGET;
    ui.add(egui::ProgressBar::new(export.share()).text(text).desired_width(width).corner_radius(2));
    ui.add_sized([controls::TYPED, HEIGHT], egui::Button::new("Cancel"))
        .clicked()
        .then_some(Command::CancelExport)
}

//! The list of exports, the newest first.

use egui::{Button, Label, ProgressBar, Ui};

use crate::live::{Command, ExportState, QueuedExport};
use crate::studio::controls::{HEIGHT, TYPED, WRONG};

pub(super) fn show(ui: &mut Ui, exports: &[QueuedExport]) -> Option<Command> {
    let mut asked = None;
    for export in exports.iter().rev() {
        ui.separator();
        ui.horizontal(|ui| {
            let name = export.path.file_name().unwrap_or_default().to_string_lossy();
            let room =
                egui::vec2(ui.available_width() - TYPED - ui.spacing().item_spacing.x, HEIGHT);
            ui.allocate_ui_with_layout(
                room,
                egui::Layout::left_to_right(egui::Align::Center),
                |ui| {
                    ui.set_min_size(room);
                    ui.add(Label::new(egui::RichText::new(name).strong()).truncate())
                        .on_hover_text(export.path.display().to_string());
                },
            );
            if ui
                .add_sized(
                    [TYPED, HEIGHT],
                    Button::new(if export.has_ended() { "Clear" } else { "Cancel" }),
                )
                .clicked()
            {
                asked = Some(Command::CancelExport(export.number));
            }
        });
        match &export.state {
            ExportState::Waiting => ui.weak("Waiting"),
            ExportState::Running(now) => {
                let text = match now.total {
                    _ if now.is_cancelled => "Stopping".into(),
                    0 => "Starting".into(),
                    total => format!("{} of {total} {}", now.done, now.what),
                };
                ui.add(ProgressBar::new(now.share()).text(text).corner_radius(2))
            }
            ExportState::Done(notes) => {
                ui.weak(format!("Done, in {}: {notes}", export.path.with_file_name("").display()))
            }
            ExportState::Stopped(why) => ui.colored_label(WRONG, why),
        };
    }
    asked
}

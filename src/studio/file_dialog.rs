//! Choosing a file or a place. The dialog is drawn by egui, so it is the same in both hosts and on every system.

use std::path::{Path, PathBuf};

use egui::{Align2, Context, Vec2};
use egui_file_dialog::{DialogState, FileDialog, Filter};

use super::action::Purpose;
use super::{controls, words};
use crate::export::{Form, file_stem};
use crate::import::footage::{VIDEOS, is_frame};
use crate::live::{FIELDS, PICTURES, SOUNDS, Status};
use crate::sketch::{FileKind, Kind};

#[derive(Default)]
pub(super) struct Chooser {
    open: Option<(Purpose, FileDialog)>,
    folders: Folders,
    /// Whether a folder's name has yet to be selected, for typing over.
    selects_name: bool,
    /// Whether the chosen picture stands for all the frames in its folder.
    takes_folder: bool,
}

/// Where the last piece was, where the last song, picture or font came from, and where the last export went.
#[derive(Default)]
struct Folders {
    piece: Option<PathBuf>,
    source: Option<PathBuf>,
    export: Option<PathBuf>,
}

impl Folders {
    fn remember(&mut self, purpose: &Purpose, folder: PathBuf) {
        match purpose {
            Purpose::Export(_) => self.export = Some(folder),
            Purpose::Open | Purpose::SaveAs(_) | Purpose::Collect => self.piece = Some(folder),
            _ => self.source = Some(folder),
        }
    }

    /// The folder that a dialog opens in. `own` is that of the piece's file.
    fn first_for(&self, purpose: &Purpose, own: Option<PathBuf>) -> Option<PathBuf> {
        let folders = match purpose {
            Purpose::Export(_) => [&self.export, &own, &self.piece],
            Purpose::SaveAs(_) | Purpose::Collect => [&own, &self.piece, &self.export],
            Purpose::Open => [&self.piece, &own, &self.export],
            _ => [&self.source, &own, &self.piece],
        };
        folders.into_iter().find_map(Option::clone)
    }
}

/// What a file of the piece is called, without its ending.
pub(super) fn stem(status: &Status) -> String {
    let own = status.document.path.as_deref().and_then(Path::file_stem);
    let lowest = || format!("{}-{}", file_stem(status.sketch.stack()[0].sketch.name), status.seed);
    own.map_or_else(lowest, |stem| stem.display().to_string())
}

/// The name that is offered for an export.
pub(super) fn export_name(status: &Status, form: Form) -> String {
    match form.extension() {
        Some(extension) if form.kind == crate::piece::ExportKind::Sheet => {
            format!("{}-sheet.{extension}", stem(status))
        }
        Some(extension) => format!("{}.{extension}", stem(status)),
        None if form.is_series() => {
            format!("{}-series", stem(status).trim_end_matches(&format!("-{}", status.seed)))
        }
        None if form.has_plates() => format!("{}-plates", stem(status)),
        None => format!("{}-frames", stem(status)),
    }
}

/// What such files are called, and their endings. None is a sound.
fn kind_of_file(kind: Option<FileKind>) -> (&'static str, String) {
    match kind {
        None => ("Sounds", SOUNDS.into()),
        Some(FileKind::Font) => ("Fonts", "ttf otf ttc otc woff woff2".into()),
        Some(FileKind::Shape) => ("SVG files", "svg svgz".into()),
        Some(FileKind::Field) => ("Measured fields", format!("{FIELDS} txt dat png")),
        Some(_) => ("Pictures and videos", format!("{PICTURES} svg svgz {VIDEOS}")),
    }
}

fn takes_footage(purpose: &Purpose) -> bool {
    match purpose {
        Purpose::Parameter(sketch, index) => {
            matches!(sketch.specs[*index].kind, Kind::File(kind) if kind.takes_footage())
        }
        Purpose::Missing(_, kind) => kind.is_some_and(FileKind::takes_footage),
        _ => matches!(purpose, Purpose::Picture),
    }
}

/// The ending of a file that is to be written for a purpose. A folder has none.
fn ending(purpose: &Purpose, status: &Status) -> Option<&'static str> {
    match *purpose {
        Purpose::SaveAs(_) => Some("toml"),
        Purpose::Export(kind) => Form { piece: &status.plan, kind }.extension(),
        _ => None,
    }
}

impl Chooser {
    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    pub fn open(&mut self, purpose: Purpose, status: &Status) {
        let reading = |title: &str, (name, endings): (&str, String)| {
            let fits = move |path: &Path| {
                endings.split(' ').any(|own| {
                    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(own))
                })
            };
            let mut dialog = self
                .dialog(title, &purpose, status)
                .add_file_filter(name, Filter::new(fits))
                .default_file_filter(name);
            dialog.pick_file();
            dialog
        };
        let writing = |title: &str, name: String| {
            let mut dialog = self.dialog(title, &purpose, status).default_file_name(&name);
            let labels = dialog.labels_mut();
            labels.save_button = match purpose {
                Purpose::Collect => "Collect",
                Purpose::Export(_) => "Export",
                _ => "Save",
            }
            .into();
            if ending(&purpose, status).is_none() {
                labels.file_name = "New folder:".into();
            }
            dialog.save_file();
            dialog
        };
        let dialog = match &purpose {
            Purpose::Open => reading(
                "Open a piece, or an export",
                ("Pieces", "toml png jpg jpeg tif tiff pdf svg gif mp4 webm mov html htm".into()),
            ),
            Purpose::SaveAs(_) => writing("Save the piece as", format!("{}.toml", stem(status))),
            Purpose::Collect => writing(
                "Collect the piece and its files in a new folder",
                format!("{}-collected", stem(status)),
            ),
            &Purpose::Export(kind) => {
                let form = Form { piece: &status.plan, kind };
                writing(
                    if form.extension().is_some() {
                        "Export as"
                    } else {
                        "Export into a new folder"
                    },
                    export_name(status, form),
                )
            }
            Purpose::Parameter(sketch, index) => {
                let kind = match sketch.specs[*index].kind {
                    Kind::File(kind) => kind_of_file(Some(kind)),
                    _ => ("Palettes and pictures", format!("gpl hex {PICTURES}")),
                };
                reading(&format!("Choose a file for {}", words::label(&sketch.specs[*index])), kind)
            }
            Purpose::Picture => {
                reading("Add a picture as a layer", kind_of_file(Some(FileKind::Graphic)))
            }
            Purpose::Obstacle => {
                reading("Choose what to flow round", kind_of_file(Some(FileKind::Shape)))
            }
            Purpose::Profile => {
                reading("Choose the profile of a press", ("ICC profiles", "icc icm".into()))
            }
            Purpose::Song => reading("Choose a song", kind_of_file(None)),
            Purpose::Missing(path, kind) => reading(
                &format!("Where is {}?", path.file_name().unwrap_or_default().display()),
                kind_of_file(*kind),
            ),
        };
        self.selects_name = matches!(purpose, Purpose::Collect | Purpose::Export(_))
            && ending(&purpose, status).is_none();
        (self.open, self.takes_folder) = (Some((purpose, dialog)), false);
    }

    fn dialog(&self, title: &str, purpose: &Purpose, status: &Status) -> FileDialog {
        let own = status.document.path.as_ref().map(|path| path.with_file_name(""));
        let folder = self.folders.first_for(purpose, own);
        let mut dialog = FileDialog::new()
            .title(title)
            .initial_directory(folder.or(std::env::current_dir().ok()).unwrap_or_default());
        let labels = dialog.labels_mut();
        (labels.open_button, labels.cancel_button) = ("Open".into(), "Cancel".into());
        dialog
            .anchor(Align2::CENTER_CENTER, Vec2::ZERO)
            .resizable(false)
            .load_via_thread(false)
            .allow_path_edit_to_save_file_without_extension(false)
    }

    /// Returns the path once it has been chosen. If a file is there already, the artist has agreed to replace it.
    pub fn show(&mut self, context: &Context, status: &Status) -> Option<(Purpose, PathBuf)> {
        let (purpose, dialog) = self.open.as_mut()?;
        let size =
            (context.content_rect().size() - Vec2::new(32.0, 64.0)).min(Vec2::new(720.0, 440.0));
        let settings = dialog.config_mut();
        (settings.default_size, settings.min_size, settings.max_size) = (size, size, Some(size));
        // The dialog itself would take the first Esc only to leave its text box.
        let is_dismissed = context.input(|input| input.key_pressed(egui::Key::Escape));
        if takes_footage(purpose) {
            dialog.set_right_panel_width(110.0);
            dialog.update_with_right_panel_ui(context, &mut |ui, _| {
                ui.checkbox(&mut self.takes_folder, "Whole folder");
                ui.weak("Plays all the pictures beside the chosen one, as frames.");
            });
        } else {
            dialog.update(context);
        }
        if *dialog.state() == DialogState::Open && !is_dismissed {
            // The dialog selects a name only if that has an ending.
            let name = context
                .memory(|memory| memory.focused())
                .filter(|_| context.text_edit_focused() && self.selects_name);
            if let Some(name) = name {
                controls::select_all(
                    context,
                    name,
                    dialog.config_mut().default_file_name.chars().count(),
                );
                self.selects_name = false;
            }
            return None;
        }
        context.request_repaint();
        let (purpose, mut dialog) = self.open.take()?;
        let mut path = dialog.take_picked()?;
        self.folders.remember(&purpose, path.with_file_name(""));
        if self.takes_folder && is_frame(&path) {
            path.pop();
        }

        let lacking = ending(&purpose, status)
            .filter(|ending| path.extension().is_none_or(|own| !own.eq_ignore_ascii_case(ending)));
        if let Some(ending) = lacking {
            path.add_extension(ending);
            // The dialog has asked about another name than the file's, so it has to ask again.
            if path.exists() {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                let mut again = dialog
                    .title("That file is there already")
                    .initial_directory(path.with_file_name(""))
                    .default_file_name(&name);
                again.save_file();
                self.open = Some((purpose, again));
                return None;
            }
        }
        Some((purpose, path))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::piece::ExportKind;

    #[test]
    fn work_is_offered_a_place_with_other_work_and_not_among_the_songs() {
        let (mut folders, export) = (Folders::default(), Purpose::Export(ExportKind::Video));
        folders.remember(&Purpose::Song, "music".into());
        assert_eq!(folders.first_for(&export, None), None);
        folders.remember(&export, "clips".into());
        assert_eq!(folders.first_for(&Purpose::Collect, None), Some("clips".into()));
        assert_eq!(folders.first_for(&Purpose::Collect, Some("own".into())), Some("own".into()));
        assert_eq!(folders.first_for(&Purpose::Song, Some("own".into())), Some("music".into()));
    }
}

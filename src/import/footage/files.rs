//! Which paths are footage, and the order of a folder's frames.

use std::io::BufReader;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::import::bundle;
use crate::sort;
use crate::units::Rate;

/// The endings of videos.
pub(crate) const VIDEOS: &str = "mp4 m4v mov webm mkv avi mts m2ts ts mpg mpeg mxf ogv wmv flv 3gp";
/// The endings of pictures.
pub(crate) const PICTURES: &str = "png jpg jpeg jfif webp gif tif tiff avif heic heif bmp psd";

/// How a piece plays a file that has several frames.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) enum FrameTiming {
    /// By the file's own times.
    #[default]
    Own,
    /// Each frame in turn, at this rate.
    Rate(Rate),
    /// It shows only the first.
    Still,
}

fn ends_in(path: &Path, endings: &str) -> bool {
    let own = path.extension().unwrap_or_default();
    endings.split(' ').any(|ending| own.eq_ignore_ascii_case(ending))
}

/// By its name.
pub(crate) fn is_video(path: &Path) -> bool {
    ends_in(path, VIDEOS)
}

pub(crate) fn is_gif(path: &Path) -> bool {
    ends_in(path, "gif")
}

/// Whether a file of this name counts among the frames of its folder.
pub(crate) fn is_frame(path: &Path) -> bool {
    let is_hidden = path.file_name().is_none_or(|name| name.as_encoded_bytes().starts_with(b"."));
    !is_hidden && ends_in(path, PICTURES)
}

/// It fails for an animated GIF that is cut short, which ffmpeg would play without a word.
pub(crate) fn is_footage(path: &Path, timing: FrameTiming) -> Result<bool> {
    // The first frame of a GIF is read as any picture is, with no ffmpeg.
    if !is_gif(path) || timing == FrameTiming::Still || !path.is_file() {
        return Ok(path.is_dir() || is_video(path));
    }
    let mut options = gif::DecodeOptions::new();
    options.skip_frame_decoding(true);
    let gif = bundle::open(path).ok().map(|(file, _)| options.read_info(BufReader::new(file)));
    // The reader of images says what is wrong with any other file.
    let (Some(Ok(mut gif)), mut count) = (gif, 0) else { return Ok(false) };
    loop {
        match gif.read_next_frame() {
            Ok(Some(_)) => count += 1,
            Err(_) if count > 1 => return Err(Error::reading(path, "it is damaged or cut short")),
            _ => return Ok(count > 1),
        }
    }
}

/// A folder's pictures, in the order of their names. There is at least one.
pub(crate) fn frames_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let listed = folder.read_dir().and_then(|entries| entries.map(|it| Ok(it?.path())).collect());
    let mut frames: Vec<PathBuf> = listed.map_err(|cause| Error::reading(folder, cause))?;
    frames.retain(|path| is_frame(path) && path.is_file());
    sort::by_key(&mut frames, |path| {
        (natural_key(&path.file_stem().unwrap_or_default().to_string_lossy()), path.clone())
    });
    if frames.is_empty() {
        let problem =
            "it is a folder with no pictures in it; frames may be PNG, JPEG, TIFF or WebP files";
        return Err(Error::reading(folder, problem));
    }
    Ok(frames)
}

/// Sorts names with no regard to letter case, and each run of digits by its value.
fn natural_key(name: &str) -> Vec<(usize, Vec<u8>)> {
    let name = name.to_lowercase().into_bytes();
    let key = |run: &[u8]| match run[0].is_ascii_digit() {
        true => {
            let digits: Vec<u8> = run.iter().copied().skip_while(|&digit| digit == b'0').collect();
            (digits.len(), digits)
        }
        false => (usize::MAX, run.to_vec()),
    };
    name.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(key).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_in_names_sort_by_their_values_however_they_are_padded() {
        let mut random = crate::Random::new(1, 0);
        for _ in 0..500 {
            let [a, b] = [(); 2].map(|()| [random.index(12), random.index(1200)]);
            let names = [format!("Take{}_{:05}", a[0], a[1]), format!("take{:02}_{}", b[0], b[1])];
            assert_eq!(natural_key(&names[0]).cmp(&natural_key(&names[1])), a.cmp(&b), "{names:?}");
        }
    }
}

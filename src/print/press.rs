//! CMYK by a press's ICC profile. The intent is relative colorimetric, with black point compensation, as
//! is usual in layout programs: colours that the press can print stay as they are, and shadows keep their detail.

use std::io::Read;
use std::sync::Arc;

use moxcms::{
    ColorProfile, DataColorSpace, Layout, ProfileText, RenderingIntent, TransformF32Executor,
    TransformOptions,
};

use crate::canvas::{Color, encode, srgb_lights};
use crate::error::{Error, Result};
use crate::piece::ProfileFile;

/// The largest profiles in use have about a tenth of this.
const MAX_BYTES: u64 = 128 << 20;

pub(crate) struct Press {
    /// The profile's file.
    pub icc: Vec<u8>,
    /// What the profile calls itself.
    pub name: String,
    to_cmyk: Arc<TransformF32Executor>,
    to_srgb: Arc<TransformF32Executor>,
    /// Each sRGB level, raised so that black is the darkest colour of the press.
    lifted: Vec<f32>,
}

impl Press {
    pub fn open(file: &ProfileFile) -> Result<Self> {
        let (path, mut icc) = (&file.path, Vec::new());
        let failed = |cause: &dyn std::fmt::Display| Error::reading(path, cause).at("--profile");
        // Opening a pipe would wait for ever.
        if path.metadata().is_ok_and(|found| !found.is_file() || found.len() > MAX_BYTES) {
            return Err(failed(&"it is not an ICC profile"));
        }
        let read = std::fs::File::open(path).and_then(|mut file| file.read_to_end(&mut icc));
        read.map_err(|cause| failed(&cause))?;
        if file.checksum.is_some_and(|saved| saved != crc32fast::hash(&icc)) {
            return Err(Error::failure(format!(
                "{} has changed since this piece was saved, so the colours would differ; \
                 restore it, or accept it with --profile",
                path.display()
            )));
        }
        Self::new(icc).map_err(|problem| failed(&problem))
    }

    fn new(icc: Vec<u8>) -> Result<Self, String> {
        if icc.get(36..40) != Some(b"acsp") {
            return Err("it is not an ICC profile".into());
        }
        let damaged =
            |cause| format!("the profile is damaged ({cause}); ask the printer for it again");
        if icc.first_chunk().is_some_and(|&size| u32::from_be_bytes(size) as usize > icc.len()) {
            return Err(damaged("it is cut short".into()));
        }
        let profile =
            ColorProfile::new_from_slice(&icc).map_err(|cause| damaged(cause.to_string()))?;
        if profile.color_space != DataColorSpace::Cmyk {
            let space = String::from_utf8_lossy(&icc[16..20]);
            return Err(format!(
                "it is a profile for {}, and not for CMYK; ask the printer for the press's own",
                space.trim()
            ));
        }
        if profile.lut_b_to_a_colorimetric.is_none() {
            return Err(
                "the profile has no table for making CMYK; ask the printer for an output profile"
                    .into(),
            );
        }
        let srgb = ColorProfile::new_srgb();
        let transform = |from: &ColorProfile, to: &ColorProfile, rendering_intent| {
            let layout = |own: &ColorProfile| match own.color_space {
                DataColorSpace::Cmyk => Layout::Rgba,
                _ => Layout::Rgb,
            };
            let options = TransformOptions {
                rendering_intent,
                prefer_fixed_point: false,
                ..Default::default()
            };
            let made = from.create_transform_f32(layout(from), to, layout(to), options);
            made.map_err(|cause| damaged(cause.to_string()))
        };
        let to_srgb = transform(&profile, &srgb, RenderingIntent::RelativeColorimetric)?;
        let to_cmyk = transform(&srgb, &profile, RenderingIntent::RelativeColorimetric)?;
        let mut press = Self { name: name_of(&profile), icc, to_cmyk, to_srgb, lifted: Vec::new() };
        press.lift(0.0);
        let ends = press.preview(&press.separate(&[[0; 3], [250; 3]]));
        let [darkest, lightest] = [0, 1].map(|end| {
            let [red, green, blue] = ends[end];
            Color::rgb8(red, green, blue).lightness()
        });
        if darkest > 0.6 || lightest < 0.85 {
            return Err(damaged("it prints neither black nor white as it should".into()));
        }
        press.lift(darkest * darkest * darkest);
        Ok(press)
    }

    /// Raises black to this share of the paper's light.
    fn lift(&mut self, black: f32) {
        let lifted = |light: f32| encode(black + (1.0 - black) * light).min(1.0);
        self.lifted = srgb_lights(255).into_iter().map(lifted).collect();
    }

    /// The four inks for each sRGB colour. White is bare paper.
    pub(super) fn separate(&self, colors: &[[u8; 3]]) -> Vec<[u8; 4]> {
        let levels = colors.as_flattened().iter().map(|&level| self.lifted[usize::from(level)]);
        let inks = convert::<3, 4>(&*self.to_cmyk, &levels.collect::<Vec<_>>());
        let bare =
            |(inks, color): ([u8; 4], &[u8; 3])| if *color == [255; 3] { [0; 4] } else { inks };
        inks.into_iter().zip(colors).map(bare).collect()
    }

    /// How each mixture of the four inks looks, in sRGB.
    pub(super) fn preview(&self, inks: &[[u8; 4]]) -> Vec<[u8; 3]> {
        let shares = inks.as_flattened().iter().map(|&level| f32::from(level) / 255.0);
        convert::<4, 3>(&*self.to_srgb, &shares.collect::<Vec<_>>())
    }
}

fn convert<const FROM: usize, const TO: usize>(
    transform: &TransformF32Executor,
    values: &[f32],
) -> Vec<[u8; TO]> {
    let mut out = vec![[0.0; TO]; values.len() / FROM];
    transform.transform(values, out.as_flattened_mut()).expect("both have as many colours");
    out.into_iter().map(|color| color.map(|share| (255.0 * share + 0.5) as u8)).collect()
}

fn name_of(profile: &ColorProfile) -> String {
    let name = match &profile.description {
        Some(ProfileText::PlainString(name)) => name,
        Some(ProfileText::Description(names)) => &names.ascii_string,
        Some(ProfileText::Localizable(names)) => names.first().map_or("", |name| &name.value),
        None => "",
    };
    name.replace(char::is_control, "")
}

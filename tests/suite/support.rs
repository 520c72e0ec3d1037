use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::sync::Once;
use std::time::{Duration, Instant};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_flowfield");
/// The sketches that follow noise.
pub const SKETCHES: [&str; 13] = [
    "flowfield",
    "warp",
    "ridged",
    "contours",
    "clouds",
    "terrain",
    "streamlines",
    "ribbons",
    "ridgelines",
    "lettering",
    "portrait",
    "lic",
    "tendrils",
];
/// The sketches whose past never stops mattering.
pub const SIMULATIONS: [&str; 3] = ["fluid", "slime", "growth"];
/// The rest, which are mostly used as layers.
pub const LAYER_SKETCHES: [&str; 4] = ["text", "picture", "shape", "gather"];
/// A profile for a press, from Ghostscript.
pub const CMYK_PROFILE: &str = "/usr/share/color/icc/ghostscript/default_cmyk.icc";
pub const BACKGROUND: [u8; 4] = [0x0c, 0x0e, 0x14, 0xff];

/// The SIMD levels that were built and that this processor has. A cap at any other would only repeat one.
pub fn levels() -> Vec<&'static str> {
    let best = fearless_simd::Level::new();
    #[cfg(target_arch = "x86_64")]
    let vectors = [
        ("sse2", best.as_sse2().is_some() && cfg!(not(simd_levels))),
        ("sse4.2", best.as_sse4_2().is_some() && cfg!(not(simd_levels))),
        ("avx2", best.as_avx2().is_some()),
        ("avx512", best.as_avx512().is_some()),
    ];
    #[cfg(target_arch = "aarch64")]
    let vectors = [("neon", best.as_neon().is_some())];
    let vectors = vectors.into_iter().filter_map(|(name, is_there)| is_there.then_some(name));
    let scalar = cfg!(feature = "scalar").then_some("scalar");
    let levels: Vec<_> = scalar.into_iter().chain(vectors).collect();
    assert!(levels.len() > 1, "there is nothing to compare; turn on the feature `scalar`");
    levels
}

/// Runs a test that prints `bits N.` again on each level.
pub fn assert_same_bits_on_every_level(test: &str) {
    let bits = levels().into_iter().map(|level| {
        let output = Command::new(std::env::current_exe().unwrap())
            .args(["--exact", test, "--nocapture"])
            .env("FLOWFIELD_SIMD", level)
            .output()
            .unwrap();
        assert!(output.status.success(), "{level}: {}", text(&output.stderr));
        text(&output.stdout).split("bits ").nth(1).unwrap().split('.').next().unwrap().to_owned()
    });
    let bits: Vec<_> = bits.collect();
    assert!(bits.iter().all(|other| *other == bits[0]), "{bits:?}");
}

/// A seeded sample of a long sweep, with one case in `stride`. `scripts/test --all` takes every case.
pub fn sample<T>(cases: impl IntoIterator<Item = T>, stride: usize) -> Vec<T> {
    let (mut cases, mut random) = (Vec::from_iter(cases), flowfield::Random::new(1, 0));
    assert!(!cases.is_empty());
    if std::env::var_os("FLOWFIELD_TEST_ALL").is_some() {
        return cases;
    }
    // One from each run of neighbours, so that the sample is spread over the whole sweep.
    let mut chosen = Vec::new();
    while !cases.is_empty() {
        let run = stride.min(cases.len());
        chosen.extend(cases.drain(..run).nth(random.index(run)));
    }
    chosen
}

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// An empty folder to run the program in.
pub struct Desk(tempfile::TempDir);

impl Desk {
    pub fn new() -> Self {
        static TRIMMED: Once = Once::new();
        let desk = || Self(tempfile::tempdir().unwrap());
        // Emptied in the middle of a run, the cache would keep the tests waiting for minutes. `scripts/test` starts this
        // program three times, so the limit is past all that one run leaves. Without cargo, a build goes no further than that.
        TRIMMED.call_once(|| {
            let trim = format!("FLOWFIELD_CACHE_MB=6000 PATH= '{PROGRAM}' list a.rs");
            desk().sh_fails(&format!("touch a.rs; {trim}"), 1, &["cargo"]);
        });
        desk()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    /// Replaces a part of a text file, which must be there.
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        let before = text(&self.read(name));
        assert!(before.contains(old), "{name} lacks {old}");
        self.write(name, before.replace(old, new));
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = self.path(folder).read_dir().into_iter().flatten();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// A shell line, in which `flowfield` is the program under test.
    pub fn shell(&self, line: &str) -> Command {
        let path = format!(
            "{}:{}",
            Path::new(PROGRAM).parent().unwrap().display(),
            std::env::var("PATH").unwrap()
        );
        let mut command = Command::new("env");
        // Tests that run in the background would otherwise pass on an ignored SIGINT.
        command
            .args(["--default-signal", "bash", "-eo", "pipefail", "-c", line])
            .current_dir(self.0.path())
            .stdin(Stdio::null());
        command
            .env("PATH", path)
            // One cache for all, so that the library is built once.
            .env("FLOWFIELD_CACHE", env!("CARGO_TARGET_TMPDIR"))
            .env("FLOWFIELD_CACHE_MB", "100000")
            .env("XDG_STATE_HOME", self.path("state"))
            .env_remove("RUST_BACKTRACE")
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY");
        command
    }

    pub fn sh(&self, line: &str) -> Output {
        let output = self.shell(line).output().unwrap();
        assert!(output.status.success(), "{line}\n{}", text(&output.stderr));
        output
    }

    /// Runs the program, and returns what it wrote to standard output.
    pub fn run(&self, arguments: &str) -> Vec<u8> {
        self.sh(&format!("flowfield {arguments}")).stdout
    }

    pub fn spawn(&self, arguments: &str) -> Child {
        self.shell(&format!("exec flowfield {arguments}")).stderr(Stdio::piped()).spawn().unwrap()
    }

    /// Checks that a line fails with this status and one message, which holds all of `parts`.
    pub fn sh_fails(&self, line: &str, status: i32, parts: &[&str]) {
        let output = self.shell(line).output().unwrap();
        let said = text(&output.stderr);
        assert_eq!(output.status.code(), Some(status), "{line}\n{said}");
        assert!(
            said.matches("error:").count() == 1
                && !said.contains("panick")
                && !said.contains("a bug"),
            "{line}\n{said}"
        );
        for part in parts {
            assert!(said.contains(part), "{line}\nlacks {part:?}: {said}");
        }
    }

    pub fn fails(&self, arguments: &str, status: i32, parts: &[&str]) {
        self.sh_fails(&format!("flowfield {arguments}"), status, parts);
    }

    pub fn still(&self, arguments: &str) -> Picture {
        self.run(&format!("render {arguments} -o still.png"));
        self.picture("still.png")
    }

    pub fn picture(&self, name: &str) -> Picture {
        Picture::open(&self.path(name))
    }

    /// How many frames ffprobe can decode from a file.
    pub fn count_frames(&self, name: &str) -> u32 {
        let probe =
            "ffprobe -v error -count_frames -show_entries stream=nb_read_frames -of csv=p=0";
        text(&self.sh(&format!("{probe} {name}")).stdout).trim().parse().unwrap()
    }

    pub fn piece(&self, name: &str) -> toml::Table {
        text(&self.run(&format!("info {name}"))).parse().unwrap()
    }
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into()
}

/// What the program said, less the notes that depend on which other tests have run or are running.
pub fn without_waiting(said: &[u8]) -> String {
    let is_waiting = |line: &&str| {
        *line == "waiting for another sketch's build\n"
            || line.starts_with("building the crates that the sketch needs;")
            || line.starts_with(|first: char| first.is_ascii_digit()) && line.ends_with(" crates\n")
    };
    text(said).split_inclusive('\n').filter(|line| !is_waiting(line)).collect()
}

pub fn wait_for<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = found() {
            return found;
        }
        // A command with a sketch first waits its turn at the cache, behind other tests' builds.
        assert!(start.elapsed() < Duration::from_secs(300), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

pub fn signal(child: &Child, name: &str) {
    assert!(
        Command::new("bash")
            .args(["-c", &format!("kill -{name} {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
}

/// 8-bit RGBA.
#[derive(PartialEq)]
pub struct Picture {
    pub size: [usize; 2],
    pub bytes: Vec<u8>,
}

impl Picture {
    pub fn open(path: &Path) -> Self {
        let image = image::load_from_memory(&std::fs::read(path).unwrap()).unwrap().into_rgba8();
        Self { size: [image.width() as usize, image.height() as usize], bytes: image.into_raw() }
    }

    pub fn at(&self, x: usize, y: usize) -> [u8; 4] {
        self.pixels()[y * self.size[0] + x]
    }

    pub fn pixels(&self) -> &[[u8; 4]] {
        self.bytes.as_chunks().0
    }

    /// The mean of each block of `factor` × `factor` pixels in linear light, as red, green, blue.
    pub fn shrunk(&self, factor: usize) -> Vec<f64> {
        let width = self.size[0] / factor;
        let lights: Vec<f64> = (0..=255).map(light).collect();
        let mut sums = vec![0.0; 3 * self.pixels().len() / factor / factor];
        for (i, pixel) in self.pixels().iter().enumerate() {
            let block = i / self.size[0] / factor * width + i % self.size[0] / factor;
            (0..3).for_each(|c| {
                sums[3 * block + c] += lights[usize::from(pixel[c])] / (factor * factor) as f64
            });
        }
        sums
    }
}

pub fn light(level: u8) -> f64 {
    let level = f64::from(level) / 255.0;
    if level <= 0.04045 { level / 12.92 } else { ((level + 0.055) / 1.055).powf(2.4) }
}

pub fn level(light: f64) -> f64 {
    255.0 * if light <= 0.0031308 { 12.92 * light } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

pub fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

pub fn mean_change(a: &[u8], b: &[u8]) -> f64 {
    assert_eq!(a.len(), b.len());
    mean(a.iter().zip(b).map(|(a, b)| a.abs_diff(*b).into()))
}

pub fn largest_change(a: &[u8], b: &[u8]) -> u8 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}

/// The fenced blocks of one language in a page of the manual.
pub fn code_blocks(page: &str, language: &str) -> Vec<String> {
    let page = std::fs::read_to_string(project(page)).unwrap();
    page.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(|block| block.strip_prefix(&format!("{language}\n")).map(String::from))
        .collect()
}

//! The `flowfield` program: the bundled sketches and their presets.

fn main() -> std::process::ExitCode {
    flowfield::__private::bundled_app().run()
}

//! Files in: images and palettes.

mod mask;

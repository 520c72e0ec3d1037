mod bench;
mod full_screen;
mod groups;
mod input;
mod keys;
mod labels;
mod rest;
mod size;

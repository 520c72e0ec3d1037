mod bench;
mod full_screen;
mod input;
mod keys;
mod labels;
mod rest;
mod size;

//! Footage: a video, an animated GIF or a folder of frames in the place of an image.

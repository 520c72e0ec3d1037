//! Videos, animated GIFs and folders of frames in the place of an image.

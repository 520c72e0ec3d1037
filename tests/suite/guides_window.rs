//! Drawing and dragging guides in a real window.

//! Curves, vortices, attractors and obstacles that direct the flow.

//! What the front end asks about floating-point pragmas.

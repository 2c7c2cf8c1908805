//! What the front end asks about target and optimization options.

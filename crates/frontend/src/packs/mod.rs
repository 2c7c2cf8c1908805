//! What the front end asks about builtin packs.

//! Keeps, for one file, what the pragmas say at each token.

use tailor_llvm::ffi::contain;
use tailor_model::fp::written::{Event, Scopes, Spans, Written};

use super::ModeNumber;

#[derive(Default)]
pub struct PragmaTable {
    scopes: Scopes,
    spans: Spans,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct PragmaState {
    mode: ModeNumber,
    states_contraction: bool,
}

impl From<Written> for PragmaState {
    fn from(Written { rounding, states_contraction }: Written) -> Self {
        Self { mode: ModeNumber::of(rounding), states_contraction }
    }
}

#[derive(Clone, Copy)]
#[repr(u8)]
#[allow(dead_code, reason = "C++ makes these")]
enum PragmaEvent {
    OpenBlock,
    OpenGroup,
    Close,
    Round,
    StateContraction,
    DefaultContraction,
    Push,
    Pop,
}

#[unsafe(no_mangle)]
extern "C" fn tailor_fp_table_new() -> *mut PragmaTable {
    contain(|| Box::into_raw(Box::default()))
}

#[unsafe(no_mangle)]
extern "C" fn tailor_fp_table_free(table: *mut PragmaTable) {
    // SAFETY: C++ hands back, once, what `tailor_fp_table_new` gave it.
    contain(|| drop(unsafe { Box::from_raw(table) }))
}

/// Returns what is in force after the event. Only `Round` reads `mode`.
#[unsafe(no_mangle)]
extern "C" fn tailor_fp_table_follow(
    table: &mut PragmaTable,
    event: PragmaEvent,
    mode: ModeNumber,
) -> PragmaState {
    contain(|| {
        table.scopes.follow(match event {
            PragmaEvent::OpenBlock => Event::OpenBlock,
            PragmaEvent::OpenGroup => Event::OpenGroup,
            PragmaEvent::Close => Event::Close,
            PragmaEvent::Round => Event::Round(mode.mode()),
            PragmaEvent::StateContraction => Event::Contract(true),
            PragmaEvent::DefaultContraction => Event::Contract(false),
            PragmaEvent::Push => Event::Push,
            PragmaEvent::Pop => Event::Pop,
        });
        table.scopes.current().into()
    })
}

#[unsafe(no_mangle)]
extern "C" fn tailor_fp_table_set(
    table: &mut PragmaTable,
    first: u32,
    last: u32,
    state: PragmaState,
) {
    contain(|| {
        let PragmaState { mode, states_contraction } = state;
        table.spans.set(first, last, Written { rounding: mode.mode(), states_contraction });
    })
}

/// Says whether a span holds the place.
#[unsafe(no_mangle)]
extern "C" fn tailor_fp_table_get(
    table: &PragmaTable,
    place: u32,
    state: &mut PragmaState,
) -> bool {
    contain(|| table.spans.at(place).map(|written| *state = written.into()).is_some())
}

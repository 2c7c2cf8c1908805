fn main() -> std::process::ExitCode {
    tailor_cc::conclude("tailor", tailor_cc::commands::run())
}

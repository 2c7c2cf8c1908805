fn main() -> std::process::ExitCode {
    tailor_cc::conclude("cargo tailor", tailor_cc::cargo::run())
}
